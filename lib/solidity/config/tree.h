/* Settings in TOML, YAML or JavaScript are all read into cJSON, with every scalar as a string. */
#pragma once

#include "stream/json.h"

/* Deeper values, and an object's further members, are dropped. No real configuration comes near
 * these limits, and they keep a hostile one cheap. */
enum { TREE_DEPTH_LIMIT = 32, TREE_MEMBER_LIMIT = 1024 };

/* Replaces the member of that name. Takes the value, and returns it; NULL if it was dropped. */
cJSON *tree_put(cJSON *object, const char *key, cJSON *value);

/* The member of that name if it is an object, or else a new one in its place. May be NULL. */
cJSON *tree_branch(cJSON *object, const char *key);

/* A string's own text, or the strings of an array. They stay the tree's. */
GPtrArray *tree_strings(const cJSON *value);
