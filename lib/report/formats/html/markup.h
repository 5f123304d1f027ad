/* Appending text to a page so that it stays text. */
#pragma once

#include <glib.h>

/* Appends markup, in which %s stands for text to be escaped, and %d or %u for a number. */
void html_put(GString *out, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* Text in which `names in backquotes` are code. */
void html_prose(GString *out, const char *text);

/* A term and its prose, in a list of them. Nothing if there is no text. */
void html_field(GString *out, const char *label, const char *text);
