/* Token counts without the model's tokenizer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* An estimate that errs on the high side. That of a text is at most the sum over its parts. */
int tokens_in(const char *text);
int tokens_in_bytes(const char *text, size_t length);

/* Whether a server that counted so few tokens must have dropped some of the prompt. */
bool tokens_too_few(const char *prompt, int counted);

/* Whether the count could be that of a prompt cut to fit a window. It may be so by chance. */
bool tokens_suggest_cut(const char *prompt, int counted);

/* The window of a server that cut the prompt to this count. */
int tokens_window_of_cut(const char *prompt, int counted);
