/* A target's code cut into the smallest runs of lines that are shown or left out as a whole, and
 * the names that lead from one piece to others. */
#pragma once

#include "solidity/target.h"

/* A function or another declaration, with the comments above it. */
struct piece {
    const struct source *source;
    const struct span *contract; /* NULL at file level */
    const struct span *function; /* NULL for other code */
    const struct piece *header;  /* the first piece of its contract; NULL at file level */
    int line, end_line;
    char *text, *code;       /* its numbered lines: all of them, and only those with code */
    int tokens, code_tokens; /* of those two */
    int mutators;            /* its functions that may change state; several if they share a line */
    guint order;             /* its index among all pieces */
    GPtrArray *names;        /* that it uses, interned */

    /* What the program's model knows of it; see links.h. */
    bool is_linked;
    GPtrArray *callees, *callers, *declarations; /* of struct piece */
    GPtrArray *reads, *writes;                   /* of struct variable */
    GPtrArray *access;                           /* sentences on who may call it, interned */
};

/* A part of a contract's storage. */
struct variable {
    char *name;         /* "Vault.debts[].amount" */
    GPtrArray *writers; /* of struct piece */
};

/* A piece matters to code that uses the name under which this is filed, and `also` if it is set. */
struct lead {
    const struct piece *piece;
    const char *also;
};

struct pieces {
    GPtrArray *all;    /* of struct piece, in the order of the text, audited files first */
    GHashTable *leads; /* from an interned name to a GArray of struct lead */
    GHashTable *lines; /* from a source's name to what is known of its lines */
    GPtrArray *variables;
};

typedef struct pieces Pieces;

struct pieces *pieces_of(const struct target *target);
void pieces_free(struct pieces *pieces);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pieces, pieces_free)

/* The piece that holds a line. A source that is new is added, and must outlive the pieces. */
struct piece *piece_at(struct pieces *pieces, const struct source *source, int line);

bool piece_has_body(const struct piece *piece);

/* "Vault.withdraw", for the caller to free. */
char *piece_name(const struct piece *piece);
