#include "solidity/imports/exports.h"

#include "solidity/path.h"

#include <string.h>

/* What a key's star stands for, or what follows a key that ends in a slash. NULL for no match. */
static char *matched_part(const char *key, const char *subpath)
{
    size_t fixed = strcspn(key, "*"), length = strlen(subpath);
    if (strncmp(key, subpath, fixed) != 0)
        return NULL;
    if (!key[fixed])
        return length == fixed || g_str_has_suffix(key, "/") ? g_strdup(subpath + fixed) : NULL;
    const char *ending = key + fixed + 1;
    bool matches = length >= strlen(key) && g_str_has_suffix(subpath, ending);
    return matches ? g_strndup(subpath + fixed, length - fixed - strlen(ending)) : NULL;
}

/* The key with more before its star wins, and then the longer one. */
static bool is_more_specific(const char *key, const char *other)
{
    size_t fixed = strcspn(key, "*"), other_fixed = strcspn(other, "*");
    return fixed != other_fixed ? fixed > other_fixed : strlen(key) > strlen(other);
}

static bool is_met(const char *condition)
{
    return g_strv_contains((const char *const[]){"default", "node", "import", "require", NULL},
                           condition);
}

/* A target is a path, a list of targets to try, an object of them by condition, or null. */
static void add_targets(GPtrArray *paths, const cJSON *target, const char *part)
{
    if (cJSON_IsString(target) && g_str_has_prefix(target->valuestring, "./")) {
        GString *path = g_string_new(target->valuestring);
        if (g_string_replace(path, "*", part, 0) == 0 && g_str_has_suffix(path->str, "/"))
            g_string_append(path, part);
        g_ptr_array_add(paths, g_string_free(path, false));
    }
    for (const cJSON *choice = target->child; choice; choice = choice->next) {
        if (!choice->string || is_met(choice->string))
            add_targets(paths, choice, part);
    }
}

GPtrArray *exports_resolve(const cJSON *exports, const char *subpath)
{
    GPtrArray *paths = paths_new();
    bool has_subpaths = cJSON_IsObject(exports) && exports->child && *exports->child->string == '.';
    if (!has_subpaths) {
        if (exports && g_str_equal(subpath, "."))
            add_targets(paths, exports, "");
        return paths;
    }

    const cJSON *best = NULL;
    for (const cJSON *entry = exports->child; entry; entry = entry->next) {
        g_autofree char *part = matched_part(entry->string, subpath);
        if (part && (!best || is_more_specific(entry->string, best->string)))
            best = entry;
    }
    g_autofree char *part = best ? matched_part(best->string, subpath) : NULL;
    if (best)
        add_targets(paths, best, part);
    return paths;
}
