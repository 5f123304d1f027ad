/* How alike two texts are, by the words and identifiers that they share. */
#pragma once

#include <glib.h>

/* The hashes of the text's telling words, sorted and each once. */
GArray *terms_of(const char *text);

/* From 0 to 1: the cosine of the two sets. A term or two in common is chance, and gives 0. */
double likeness(const GArray *terms, const GArray *others);
