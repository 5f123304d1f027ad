#include "consensus/group.h"

#include "consensus/claim.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

static int by_claim(const void *left, const void *right)
{
    return claim_compare(*(const cJSON *const *)left, *(const cJSON *const *)right);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* A later stage may have rejected a merged finding as a whole, so its own standing comes first. */
static bool outranks(const cJSON *a, const cJSON *b)
{
    int order = claim_compare_standing(a, b);
    if (!order)
        order = claim_compare(json_get(a, "sources")->child, json_get(b, "sources")->child);
    return (order ? order : json_compare(a, b)) < 0;
}

cJSON *group_pool_claims(cJSON **findings, size_t count)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        for (cJSON *own = json_get(findings[i], "sources"); own->child;)
            g_ptr_array_add(claims, cJSON_DetachItemFromArray(own, 0));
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

cJSON *group_voting_families(const cJSON *claims)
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
    const char *member = json_text(location, "member"), *parameters = strchr(member, '(');
    g_autofree char *inherited = parameters ? g_strndup(member, parameters - member) : NULL;
    fill_in(location, "function", inherited);
    const struct bug_type *type = taxonomy_type(identity->type);
    fill_in(finding, "swc", type ? type->swc : NULL);
    fill_in(finding, "cwe", type ? type->cwe : NULL);
}

static void set_affects(cJSON *finding, const cJSON *claims, const GPtrArray *heirs)
{
    g_autoptr(GPtrArray) contracts = g_ptr_array_new();
    bool is_stated = false;
    const cJSON *claim, *contract;
    cJSON_ArrayForEach (claim, claims) {
        const cJSON *stated = claim_votes(claim) ? json_get(claim, "affects") : NULL;
        is_stated |= cJSON_IsArray(stated);
        cJSON_ArrayForEach (contract, stated) {
            if (cJSON_IsString(contract))
                g_ptr_array_add(contracts, contract->valuestring);
        }
    }
    if (!is_stated && heirs)
        g_ptr_array_extend(contracts, (GPtrArray *)heirs, NULL, NULL);
    if (is_stated || heirs)
        finding_set_affects(finding, contracts);
}

void group_keep_reproduction(cJSON *finding, const cJSON *member)
{
    const cJSON *proof = finding_reproduction(member);

    if (proof && !json_is(json_get(finding, "proof"), "state", "reproduced"))
        json_set(finding, "proof", cJSON_Duplicate(proof, true));
}

cJSON *group_merge(cJSON **findings, size_t count, const struct identity *identity,
                   const GPtrArray *heirs)
{
    cJSON *winner = findings[0];
    /* Later stages may have rejected some of its sources, which is no reason to count again. */
    if (count == 1 && finding_is_merged(winner)) {
        json_set_string(winner, "id", identity->id);
        return winner;
    }

    for (size_t i = 0; i < count; i++) {
        if (!finding_is_merged(findings[i])) {
            cJSON *claim = claim_of(findings[i]);
            cJSON_AddItemToArray(json_set(findings[i], "sources", cJSON_CreateArray()), claim);
        }
        if (i > 0 && outranks(findings[i], winner))
            winner = findings[i];
    }

    for (size_t i = 0; i < count; i++)
        group_keep_reproduction(winner, findings[i]);

    int own_claims = cJSON_GetArraySize(json_get(winner, "sources"));
    const cJSON *claims = json_set(winner, "sources", group_pool_claims(findings, count));
    if (cJSON_GetArraySize(claims) != own_claims) {
        json_remove(winner, "confidence");
        json_remove(winner, "support");
    }
    complete(winner, identity);
    set_affects(winner, claims, heirs);
    json_set_string(winner, "id", identity->id);
    json_set(winner, "families", group_voting_families(claims));

    for (size_t i = 0; i < count; i++) {
        if (findings[i] != winner)
            cJSON_Delete(findings[i]);
    }
    return winner;
}
