/* What the model is shown of a target: all audited code, with line numbers, and the other code
 * that it uses. What exceeds the room is divided between contracts, or else between functions. */
#pragma once

#include "llm/prompt/pieces.h"

struct part {
    char *text;     /* fenced, ready for a prompt */
    char *extent;   /* "A.sol:1 to B.sol:80" */
    GPtrArray *own; /* of struct piece: each audited piece is the own of one part */
};

struct listing {
    struct pieces *pieces;
    GPtrArray *parts;     /* of struct part */
    GPtrArray *oversized; /* of struct piece: too large for any part, and so in none */
};

typedef struct listing Listing;

/* No part has more than `room` tokens. */
struct listing *listing_new(const struct target *target, int room);
void listing_free(struct listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* The part that owns this line, or NULL. */
const struct part *listing_part_at(const struct listing *listing, const struct source *source,
                                   int line);
