/* The picture of a code base: its contracts, their entry points, roles and storage. */
#pragma once

#include "map/phrase.h"
#include "sys/error.h"
#include "sys/list.h"

/* The records of one contract. */
struct mapped {
    const char *name; /* its label */
    cJSON *record;
    GPtrArray *entries, *roles, *storage; /* of cJSON; empty where only heirs are deployed */
};

typedef struct map {
    char *title;          /* the names of its targets */
    char *folder;         /* that holds all its files, with its slash; or "" */
    GPtrArray *files;     /* of cJSON */
    GPtrArray *contracts; /* of struct mapped, by file and line */
    GPtrArray *statuses;  /* of cJSON: one for each target */
} Map;

/* Compiles a list of struct target. Unless `patterns` is NULL, only the contracts that one of those
 * globs names are mapped. */
struct map *map_new(const GPtrArray *targets, char **patterns);
void map_free(struct map *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

/* NULL if the map has no contract of that label. */
const struct mapped *map_find(const struct map *map, const char *name);

/* Whether the glob names one of its contracts. */
bool map_matches(const struct map *map, const char *pattern);

bool entry_changes_state(const cJSON *entry);
