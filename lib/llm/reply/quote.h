/* Looks a model's quote up in the source. Layout, comments and the text of strings do not count,
 * and the quote may leave code out between its lines or at an ellipsis. */
#pragma once

#include "solidity/source.h"

struct quote_match {
    size_t start, last; /* the offsets of its first and last tokens */
    bool contiguous;    /* nothing was left out */
};

typedef struct quote Quote;

/* NULL when the text holds no word of code. */
struct quote *quote_new(const char *text);
void quote_free(struct quote *quote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quote, quote_free)

/* Every place where it stands in the source, as struct quote_match. */
GArray *quote_find(const struct quote *quote, const struct source *source);
