/* A choice of pieces that fits a number of tokens, and its text. Audited pieces are shown whole,
 * and those that only explain them without their comments. */
#pragma once

#include "llm/prompt/pieces.h"

typedef struct excerpt Excerpt;

struct excerpt {
    int room, used;
    GPtrArray *own, *context; /* of struct piece, in the order taken */
    GHashTable *taken;        /* all of those */
    GHashTable *headings[2];  /* the sources of each list */
};

struct excerpt *excerpt_new(int room);
void excerpt_free(struct excerpt *excerpt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Excerpt, excerpt_free)

/* Each is false if there is no room. A piece of context brings its contract's header and the
 * declarations that it names. */
bool excerpt_take_own(struct excerpt *excerpt, const struct piece *piece);
bool excerpt_take_context(struct excerpt *excerpt, const struct piece *piece);

char *excerpt_print(const struct excerpt *excerpt);
