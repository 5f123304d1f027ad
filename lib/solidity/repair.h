/* Turns a file as people save it into text that solc accepts, with every line in its place. */
#pragma once

#include <glib.h>

/* Valid UTF-8 without a byte-order mark, its lines ending in LF. */
GString *repair_encoding(const char *bytes, size_t length);

/* Undoes what flatteners, web pages and word processors do to code. */
void repair_code(GString *text);
