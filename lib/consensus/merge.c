#include "consensus/merge.h"

#include "consensus/claim.h"
#include "consensus/context.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <stdlib.h>

struct entry {
    struct identity identity;
    cJSON *finding;
    cJSON *claims; /* an array inside the finding, once it is merged */
};

static int compare_text(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

static int by_identity(const void *left, const void *right)
{
    const struct identity *a = left, *b = right;
    int order = compare_text(a->target, b->target);
    if (!order)
        order = compare_text(a->path, b->path);
    if (!order)
        order = COMPARE(a->line, b->line);
    if (!order)
        order = strcmp(a->id, b->id);
    return order ? order : strcmp(a->type, b->type);
}

static int by_claim(const void *left, const void *right)
{
    return claim_compare(*(const cJSON *const *)left, *(const cJSON *const *)right);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static int by_target(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = strcmp(json_text(a, "target"), json_text(b, "target"));
    return order ? order : json_compare(a, b);
}

/* A later stage may have rejected a merged finding as a whole, so its own standing comes first. */
static bool outranks(const struct entry *a, const struct entry *b)
{
    int order = claim_compare_standing(a->finding, b->finding);
    if (!order)
        order = claim_compare(a->claims->child, b->claims->child);
    return (order ? order : json_compare(a->finding, b->finding)) < 0;
}

/* Moves the claims of all the entries into one array, best first and each once. */
static cJSON *pool_claims(const struct entry *group, size_t count)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    for (const struct entry *entry = group; entry < group + count; entry++) {
        while (entry->claims->child)
            g_ptr_array_add(claims, cJSON_DetachItemFromArray(entry->claims, 0));
    }
    g_ptr_array_sort(claims, by_claim);

    cJSON *pooled = cJSON_CreateArray();
    const cJSON *last = NULL;
    FOR_EACH (cJSON, claim, claims) {
        if (last && json_compare(last, claim) == 0) {
            cJSON_Delete(claim);
        } else {
            cJSON_AddItemToArray(pooled, claim);
            last = claim;
        }
    }
    return pooled;
}

static cJSON *voting_families(const cJSON *claims)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const cJSON *claim;
    cJSON_ArrayForEach (claim, claims) {
        if (claim_votes(claim))
            g_ptr_array_add(names, (char *)json_text(claim, "family"));
    }
    g_ptr_array_sort(names, by_text);

    cJSON *distinct = cJSON_CreateArray();
    for (guint i = 0; i < names->len; i++) {
        if (i == 0 || !g_str_equal(names->pdata[i - 1], names->pdata[i]))
            json_append_string(distinct, names->pdata[i]);
    }
    return distinct;
}

static void fill_in(cJSON *object, const char *key, const char *text)
{
    if (text && !json_get(object, key))
        json_set_string(object, key, text);
}

/* A user's engine need not know these. */
static void complete(cJSON *finding, const struct identity *identity)
{
    cJSON *location = json_get(finding, "location");
    fill_in(location, "contract", identity->contract ? identity->contract->name : NULL);
    fill_in(location, "function", identity->function ? identity->function->name : NULL);
    const struct bug_type *type = taxonomy_type(identity->type);
    fill_in(finding, "swc", type ? type->swc : NULL);
    fill_in(finding, "cwe", type ? type->cwe : NULL);
}

/* Returns the winner's record, made to speak for the group, and frees the others. */
static cJSON *merge_group(struct entry *group, size_t count, GHashTable *contexts)
{
    struct entry *winner = group;
    for (struct entry *entry = group; entry < group + count; entry++) {
        if (finding_is_merged(entry->finding)) {
            entry->claims = json_get(entry->finding, "sources");
        } else {
            entry->claims = cJSON_CreateArray();
            cJSON_AddItemToArray(entry->claims, claim_of(entry->finding));
            json_set(entry->finding, "sources", entry->claims);
        }
        if (entry != winner && outranks(entry, winner))
            winner = entry;
    }

    cJSON *merged = winner->finding;
    int own_claims = cJSON_GetArraySize(winner->claims);
    const cJSON *claims = json_set(merged, "sources", pool_claims(group, count));
    if (cJSON_GetArraySize(claims) != own_claims) {
        json_remove(merged, "confidence");
        json_remove(merged, "support");
    }
    complete(merged, &winner->identity);
    json_set_string(merged, "id", winner->identity.id);
    json_set(merged, "families", voting_families(claims));
    contexts_attach(contexts, merged, &winner->identity);

    for (struct entry *entry = group; entry < group + count; entry++) {
        if (entry != winner)
            cJSON_Delete(entry->finding);
    }
    return merged;
}

static void merge_findings(GPtrArray *findings, const GPtrArray *context_records)
{
    size_t count = findings->len;
    g_autofree struct entry *entries = g_new(struct entry, count + 1);
    for (size_t i = 0; i < count; i++)
        entries[i] = (struct entry){finding_identity(findings->pdata[i]), findings->pdata[i]};
    qsort(entries, count, sizeof *entries, by_identity);

    g_autoptr(GHashTable) contexts = contexts_index(context_records);
    g_ptr_array_set_size(findings, 0);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && by_identity(&entries[first], &entries[end]) == 0;)
            end++;
        g_ptr_array_add(findings, merge_group(entries + first, end - first, contexts));
    }
}

static void drop_repeats(GPtrArray *sorted)
{
    guint kept = 0;
    FOR_EACH (cJSON, record, sorted) {
        if (kept && json_compare(sorted->pdata[kept - 1], record) == 0)
            cJSON_Delete(record);
        else
            sorted->pdata[kept++] = record;
    }
    g_ptr_array_set_size(sorted, (gint)kept);
}

void merge_records(GPtrArray *records)
{
    GPtrArray *of_kind[KIND_STATUS + 1];
    for (enum kind kind = 0; kind <= KIND_STATUS; kind++)
        of_kind[kind] = g_ptr_array_new();
    gsize count;
    g_autofree cJSON **taken = (cJSON **)g_ptr_array_steal(records, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(of_kind[record_kind(taken[i])], taken[i]);

    merge_findings(of_kind[KIND_FINDING], of_kind[KIND_CONTEXT]);
    for (enum kind kind = 0; kind <= KIND_STATUS; kind++) {
        if (kind != KIND_FINDING)
            g_ptr_array_sort(of_kind[kind], by_target);
        if (kind != KIND_FINDING && kind != KIND_OTHER)
            drop_repeats(of_kind[kind]);
        g_ptr_array_extend_and_steal(records, of_kind[kind]);
    }
}
