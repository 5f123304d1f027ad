#include "solidity/config/preference.h"

#include "solidity/config/evm.h"
#include "solidity/config/tree.h"

#include <string.h>

/* Each is tried on each file. */
#define PREFERENCE_LIMIT 1024

static void preference_free(void *data)
{
    struct preference *preference = data;
    g_free(preference->glob);
    g_clear_pointer(&preference->names, g_tree_unref);
    range_free(preference->versions);
    g_free(preference);
}

GPtrArray *preferences_new(void)
{
    return g_ptr_array_new_with_free_func(preference_free);
}

/* Explorers add the commit to a version, and Foundry puts commas between the bounds of a range. */
static struct range *versions_in(const char *solc)
{
    if (!solc)
        return NULL;
    gint64 version = version_parse(solc);
    g_autofree char *text = version == NO_VERSION ? g_strdup(solc) : version_print(version);
    return range_parse(g_strdelimit(text, ",", ' '));
}

void preferences_add(GPtrArray *preferences, const char *glob, const char *solc,
                     const char *evm_version, bool binds_importers)
{
    if (preferences->len >= PREFERENCE_LIMIT)
        return;
    struct preference preference = {g_strdup(glob), NULL, versions_in(solc), evm_named(evm_version),
                                    binds_importers};
    g_ptr_array_add(preferences, g_memdup2(&preference, sizeof preference));
}

static int by_text(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return strcmp(a, b);
}

void preferences_adopt(GPtrArray *preferences, const struct preference *preference,
                       const GPtrArray *names)
{
    struct preference *copy = g_new(struct preference, 1);
    *copy =
        (struct preference){.names = names ? g_tree_new_full(by_text, NULL, g_free, NULL) : NULL,
                            .versions = preference->versions ? range_any() : NULL,
                            .evm_version = preference->evm_version,
                            .binds_importers = preference->binds_importers};
    if (preference->versions)
        range_narrow(copy->versions, preference->versions);
    for (guint i = 0; names && i < names->len; i++)
        g_tree_insert(copy->names, g_strdup(names->pdata[i]), NULL);
    g_ptr_array_add(preferences, copy);
}

static gboolean append_name(void *name, G_GNUC_UNUSED void *unused, void *array)
{
    json_append_string(array, name);
    return false;
}

cJSON *preferences_to_json(const GPtrArray *preferences)
{
    cJSON *array = cJSON_CreateArray();
    for (guint i = 0; preferences && i < preferences->len; i++) {
        const struct preference *preference = preferences->pdata[i];
        g_autofree char *solc = preference->versions ? range_print(preference->versions) : NULL;
        cJSON *item = cJSON_CreateObject();
        if (preference->names)
            g_tree_foreach(preference->names, append_name,
                           json_set(item, "names", cJSON_CreateArray()));
        json_set_string(item, "solc", solc);
        json_set_string(item, "evm_version", preference->evm_version);
        json_set_bool(item, "binds_importers", preference->binds_importers);
        cJSON_AddItemToArray(array, item);
    }
    return array;
}

GPtrArray *preferences_from_json(const cJSON *array)
{
    GPtrArray *preferences = preferences_new();
    const cJSON *item;
    cJSON_ArrayForEach (item, array) {
        g_autoptr(Range) versions = versions_in(json_string(item, "solc"));
        g_autoptr(GPtrArray) names = tree_strings(json_get(item, "names"));
        struct preference preference = {
            .versions = versions,
            .evm_version = evm_named(json_string(item, "evm_version")),
            .binds_importers = cJSON_IsTrue(json_get(item, "binds_importers")),
        };
        preferences_adopt(preferences, &preference, json_get(item, "names") ? names : NULL);
    }
    return preferences;
}
