/* The search for harm in one world, guided by coverage.
 *
 * It goes in rounds. In each, a fixed number of lanes work from what the rounds before have found,
 * each with its own seed, and their results are merged in the lanes' order. Cores only decide how
 * many lanes run at once, so they do not change the result. */
#pragma once

#include "execution/search/aim.h"

struct search_plan {
    const struct world *world;
    const GPtrArray *aims; /* NULL to look for any harm that run-fuzz reports */
    guint64 effort;        /* in calls */
    guint32 seed;
    const char *label; /* of the progress bar */
};

struct search_result {
    GPtrArray *harms;      /* without aims; with them, each aim that is hit gets its own */
    GHashTable *succeeded; /* the struct function that ran to their end at least once */
    GHashTable *obstacles; /* of the others, where the call that got furthest failed, as text */
    guint64 calls;
};

/* It stops early when every aim is hit, or when up to a quarter of the effort has brought nothing
 * new. */
struct search_result search(const struct search_plan *plan);
void search_result_clear(struct search_result *result);
