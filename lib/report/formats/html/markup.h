/* Untrusted prose in the page of a report. */
#pragma once

#include "sys/markup/page.h"

/* Text in which `names in backquotes` are code. */
void html_prose(GString *out, const char *text);

/* A term and its prose, in a list of them. Nothing if there is no text. */
void html_field(GString *out, const char *label, const char *text);
