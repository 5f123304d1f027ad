/* Small sets of names, written as one string. */
#pragma once

#include <stdbool.h>

/* word_among("send", "call send transfer") is true. */
bool word_among(const char *word, const char *words);
