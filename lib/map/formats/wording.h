/* The map's records in words. Each text lives as long as the process, and has one item a line. */
#pragma once

#include "map/map.h"

/* "12 contracts, 3 libraries; 1204 nSLOC in 15 files; ..." */
const char *describe_totals(const struct map *map);

/* Why the map is incomplete, or "". */
const char *describe_gaps(const struct map *map);

/* The signature of an entry, or the name of one that has none. */
const char *describe_entry(const cJSON *entry);

const char *describe_callers(const cJSON *entry);
const char *describe_funds(const cJSON *entry);
const char *describe_calls(const cJSON *entry);
const char *describe_grants(const cJSON *role);

/* What a call names, whoever receives it: a function, "new", "delegatecall". */
const char *describe_function_called(const cJSON *call);

/* "src/Vault.sol:12", without the map's folder. */
const char *describe_place(const struct map *map, const cJSON *record);
const char *describe_file(const struct map *map, const char *path);

/* Whether outsiders can call an entry that changes state, at any time. */
bool entry_is_open(const cJSON *entry);
unsigned entries_count(const struct mapped *mapped, bool (*counts)(const cJSON *entry));

/* Whether it is one of the functions that change state, as the totals count them. */
bool entry_is_counted(const cJSON *entry);
