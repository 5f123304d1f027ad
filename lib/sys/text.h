/* Untrusted text, as people save it and on its way to a person. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether it is all ASCII from the space up: a much quicker test than that for UTF-8. */
bool text_is_plain(const char *text, size_t length);

/* A valid UTF-8 copy in which control characters (but tab and newline) and the marks that reorder
 * text are spelled out, as in <U+001B>. */
char *text_printable(const char *text);

/* As text_printable, with each run of white space, newlines too, made one space. */
char *text_one_line(const char *text);

/* A UTF-8 copy of bytes in UTF-8, UTF-16 or Windows-1252. NULL if they are not text. */
char *text_decode(const char *bytes, size_t length);

/* Cuts `text` up in place, at any line ending and without a byte-order mark. Returns its lines,
 * followed by NULL, in an array for g_free. */
char **text_cut_lines(char *text);
