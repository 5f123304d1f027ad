#include "consensus/context.h"

#include "sys/list.h"

enum { MOST_SOURCES = 3 };

static char *group_name(const char *target, const char *type)
{
    return g_strconcat(type, "\n", target, NULL);
}

static double score_of(const cJSON *context)
{
    const cJSON *score = json_get(context, "score");
    return cJSON_IsNumber(score) ? score->valuedouble : 0;
}

static int best_first(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = COMPARE(score_of(b), score_of(a));
    return order ? order : json_compare(a, b);
}

GHashTable *contexts_index(const GPtrArray *records)
{
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_CONTEXT)
            g_ptr_array_add(ranked, record);
    }
    g_ptr_array_sort(ranked, best_first);

    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (cJSON, context, ranked) {
        g_autofree char *name =
            group_name(json_text(context, "target"), json_text(context, "type"));
        GPtrArray *group = g_hash_table_lookup(groups, name);
        if (!group)
            g_hash_table_insert(groups, g_steal_pointer(&name), group = g_ptr_array_new());
        g_ptr_array_add(group, context);
    }
    return groups;
}

static bool lies_in_function(const cJSON *context, const cJSON *finding,
                             const struct span *function)
{
    struct location matched = finding_location(context);
    return matched.line >= function->line && matched.line <= function->end_line &&
           json_is(json_get(finding, "location"), "file", matched.file);
}

static void cite(cJSON *cited, const cJSON *context)
{
    const cJSON *earlier;
    cJSON_ArrayForEach (earlier, cited) {
        if (json_is(earlier, "id", json_text(context, "id")))
            return;
    }
    cJSON *citation = cJSON_CreateObject();
    json_set_string(citation, "id", json_text(context, "id"));
    json_set_string(citation, "title", json_string(context, "title"));
    cJSON_AddItemToArray(cited, citation);
}

/* Cites the contexts of one type: with a function, only those that matched it. */
static void cite_group(cJSON *cited, GHashTable *contexts, const cJSON *finding, const char *type,
                       const struct span *function)
{
    g_autofree char *name = group_name(json_text(finding, "target"), type);
    const GPtrArray *group = g_hash_table_lookup(contexts, name);
    for (guint i = 0; group && i < group->len && cJSON_GetArraySize(cited) < MOST_SOURCES; i++) {
        if (!function || lies_in_function(group->pdata[i], finding, function))
            cite(cited, group->pdata[i]);
    }
}

void contexts_attach(GHashTable *contexts, cJSON *finding, const struct identity *identity)
{
    cJSON *cited = json_get(finding, "rag_sources");
    if (!cJSON_IsArray(cited))
        cited = json_set(finding, "rag_sources", cJSON_CreateArray());
    if (!g_hash_table_size(contexts))
        return;

    if (identity->function) {
        cite_group(cited, contexts, finding, identity->type, identity->function);
        /* A user's report may have no type. */
        cite_group(cited, contexts, finding, "", identity->function);
    }
    if (!cited->child)
        cite_group(cited, contexts, finding, identity->type, NULL);
}
