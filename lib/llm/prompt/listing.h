/* What the model is shown of a target: the audited code in units that belong together, each with
 * the project's own statement of intent, the code around it, and who may call it. */
#pragma once

#include "llm/prompt/excerpt.h"

struct part {
    char *text;            /* fenced, ready for a prompt */
    char *extent;          /* "A.sol:1 to B.sol:80" */
    GPtrArray *own;        /* of struct piece: each audited piece is the own of one part */
    struct excerpt *shown; /* those, and their context */
};

struct listing {
    struct pieces *pieces;
    GPtrArray *parts;     /* of struct part */
    GPtrArray *oversized; /* of struct piece: too large for any part, and so in none */
};

typedef struct listing Listing;

/* No part has more than `room` tokens. The pieces must outlive it, and `intent` may be empty. */
struct listing *listing_new(struct pieces *pieces, const char *intent, int room);
void listing_free(struct listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* The part that owns this line, or NULL. */
const struct part *listing_part_at(const struct listing *listing, const struct source *source,
                                   int line);
