/* A target's code cut into the smallest runs of lines that are shown or left out as a whole, and
 * the names that lead from one piece to others. */
#pragma once

#include "solidity/target.h"

/* A function, or one line of other code, with the comments above it. */
struct piece {
    const struct source *source;
    const struct span *contract; /* NULL at file level */
    const struct span *function; /* NULL for other code */
    int line, end_line;
    int tokens;       /* of its lines with their numbers */
    guint order;      /* its index among all pieces */
    GPtrArray *names; /* that it uses, interned */
};

/* A piece matters to code that uses the name under which this is filed, and `also` if it is set. */
struct lead {
    const struct piece *piece;
    const char *also;
};

struct pieces {
    GPtrArray *all;    /* of struct piece, in the order of the text, audited files first */
    GHashTable *leads; /* from an interned name to a GArray of struct lead */
};

typedef struct pieces Pieces;

struct pieces *pieces_of(const struct target *target);
void pieces_free(struct pieces *pieces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pieces, pieces_free)

/* Appends its lines, each after its number. */
void piece_print(const struct piece *piece, GString *text);
