/* Small sets of names, written as one string. */
#pragma once

#include <stdbool.h>

/* word_among("send", "call send transfer") is true. */
bool word_among(const char *word, const char *words);

/* Whether a name such as `_minAmountOut` or `min_dy` has one of these lower-case words in it. */
bool name_has_word(const char *name, const char *words);
