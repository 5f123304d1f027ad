/* How a project wants its files compiled. In a list of preferences, the earlier ones win. */
#pragma once

#include "solidity/pragma.h"
#include "stream/json.h"

/* Each part may be NULL, which leaves it open. */
struct preference {
    char *glob;              /* in a manifest: the files that it is for */
    GTree *names;            /* in a target: the set of their names */
    struct range *versions;  /* of solc */
    const char *evm_version; /* for those versions */
    bool binds_importers;    /* whether it also holds for what imports the files */
};

/* An empty list that owns its preferences. */
GPtrArray *preferences_new(void);

/* `solc` is a version or a range of them. Anything else, such as the path of a program, counts as
 * NULL, and so does an unknown EVM version. */
void preferences_add(GPtrArray *preferences, const char *glob, const char *solc,
                     const char *evm_version, bool binds_importers);

/* Adds a manifest's preference to a target's list, for a list of source names or else for all. */
void preferences_adopt(GPtrArray *preferences, const struct preference *preference,
                       const GPtrArray *names);

/* A target's list, to and from an array of {names, solc, evm_version, binds_importers}. */
cJSON *preferences_to_json(const GPtrArray *preferences);
GPtrArray *preferences_from_json(const cJSON *array);
