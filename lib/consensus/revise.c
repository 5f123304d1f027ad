#include "consensus/revise.h"

#include "consensus/claim.h"
#include "consensus/group.h"
#include "stream/taxonomy.h"

cJSON *finding_open(cJSON *finding)
{
    if (!cJSON_GetArraySize(json_get(finding, "sources"))) {
        struct identity identity = finding_identity(finding);
        group_merge(&finding, 1, &identity, NULL);
    }
    return json_get(finding, "sources")->child;
}

/* Whether a field of a claim is one that the finding repeats when the claim speaks for it. */
static bool is_spoken(const cJSON *field)
{
    static const char *const unspoken[] = {"line",        "column",     "end_line", "origin",
                                           "id",          "affects",    "families", "sources",
                                           "rag_sources", "confidence", "support",  NULL};

    /* A reproduction stays with the finding, whoever speaks. */
    return !g_strv_contains(unspoken, field->string) && !json_is(field, "state", "reproduced");
}

static void unsay(cJSON *finding, const cJSON *claim)
{
    for (const cJSON *field = claim->child; field; field = field->next)
        if (is_spoken(field))
            json_remove(finding, field->string);
}

static void copy_field(cJSON *to, const cJSON *from, const char *key)
{
    if (json_get(from, key))
        json_set(to, key, cJSON_Duplicate(json_get(from, key), true));
    else
        json_remove(to, key);
}

static void copy_place(cJSON *to, const cJSON *from)
{
    copy_field(to, from, "file");
    copy_field(to, from, "contract");
    copy_field(to, from, "function");
}

static void say(cJSON *finding, const cJSON *claim)
{
    cJSON *location = json_get(finding, "location");
    const cJSON *origin = claim_origin(claim);

    for (const cJSON *field = claim->child; field; field = field->next)
        if (is_spoken(field)) {
            json_remove(finding, field->string);
            cJSON_AddItemToArray(finding, cJSON_Duplicate(field, true)); /* it keeps its key */
        }
    if (json_int(claim, "line") > 0) {
        copy_field(location, claim, "line");
        copy_field(location, claim, "column");
        copy_field(location, claim, "end_line");
    }
    if (!origin)
        return;

    const struct bug_type *type = taxonomy_type(json_text(origin, "type"));
    copy_field(finding, origin, "id");
    copy_field(finding, origin, "type");
    copy_place(location, origin);
    json_set_string(finding, "swc", type ? type->swc : NULL);
    json_set_string(finding, "cwe", type ? type->cwe : NULL);
}

cJSON *finding_of_claim(const cJSON *finding, const cJSON *claim)
{
    static const char *const key[] = {"kind", "target", "id", "type", "location"};
    cJSON *own = cJSON_CreateObject();

    for (size_t i = 0; i < G_N_ELEMENTS(key); i++)
        copy_field(own, finding, key[i]);
    say(own, claim);
    return own;
}

static void note_origin(cJSON *claim, const cJSON *finding)
{
    if (claim_origin(claim))
        return;
    cJSON *origin = json_set(claim, "origin", cJSON_CreateObject());
    copy_field(origin, finding, "id");
    copy_field(origin, finding, "type");
    copy_place(origin, json_get(finding, "location"));
}

static void forget_origin_at_home(cJSON *claim, const cJSON *finding)
{
    const cJSON *origin = claim_origin(claim);

    if (json_is(origin, "id", json_text(finding, "id")) &&
        json_is(origin, "file", finding_location(finding).file))
        json_remove(claim, "origin");
}

void finding_move_claim(cJSON *from, cJSON *claim, cJSON *to)
{
    unsay(from, claim);
    note_origin(claim, from);
    forget_origin_at_home(claim, to);
    cJSON_DetachItemViaPointer(json_get(from, "sources"), claim);
    cJSON_AddItemToArray(json_get(to, "sources"), claim);
}

void finding_move_all_claims(cJSON *from, cJSON *to)
{
    group_keep_reproduction(to, from);
    for (const cJSON *claims = json_get(from, "sources"); claims->child;)
        finding_move_claim(from, claims->child, to);
}

void finding_elect(cJSON *finding)
{
    const cJSON *claims = json_set(finding, "sources", group_pool_claims(&finding, 1));
    bool moves = claim_origin(claims->child) != NULL;
    cJSON *claim;

    cJSON_ArrayForEach (claim, claims) {
        unsay(finding, claim);
        if (moves)
            note_origin(claim, finding);
    }
    say(finding, claims->child);
    cJSON_ArrayForEach (claim, claims)
        forget_origin_at_home(claim, finding);
    if (moves)
        copy_field(finding, claims->child, "affects");

    /* A finding that falls still tells who made it. */
    if (claim_votes(finding))
        json_set(finding, "families", group_voting_families(claims));
}

static void forget_verdict(cJSON *claim)
{
    json_remove(claim, "verified");
    json_remove(claim, "verdict");
    json_remove(claim, "verification_reason");
}

void finding_reinstate(cJSON *finding)
{
    const cJSON *claims = json_get(finding, "sources");

    if (!finding_is_rejected(finding))
        return;
    forget_verdict(finding);
    if (!finding_is_merged(finding))
        return;
    forget_verdict(claims->child);
    json_set(finding, "families", group_voting_families(claims));
}
