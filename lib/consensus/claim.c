#include "consensus/claim.h"

#include "consensus/family.h"
#include "sys/list.h"

cJSON *claim_of(const cJSON *finding)
{
    static const char *const in_key[] = {"kind", "target", "type", "swc", "cwe", NULL};
    cJSON *claim = cJSON_CreateObject();
    for (const cJSON *field = finding->child; field; field = field->next) {
        if (g_str_equal(field->string, "location")) {
            json_set(claim, "line", cJSON_Duplicate(json_get(field, "line"), false));
            json_set(claim, "column", cJSON_Duplicate(json_get(field, "column"), false));
            json_set(claim, "end_line", cJSON_Duplicate(json_get(field, "end_line"), false));
        } else if (!g_strv_contains(in_key, field->string)) {
            cJSON_AddItemToArray(claim, cJSON_Duplicate(field, true)); /* it keeps its key */
        }
    }
    return claim;
}

const cJSON *claim_origin(const cJSON *claim)
{
    const cJSON *origin = json_get(claim, "origin");
    bool is_ours =
        json_string(origin, "id") && json_string(origin, "type") && json_string(origin, "file");

    return is_ours ? origin : NULL; /* a user's engine may have a field of that name */
}

enum standing { VOTES, UNGROUNDED, REJECTED };

static int standing(const cJSON *claim)
{
    if (finding_is_rejected(claim))
        return REJECTED;
    return cJSON_IsFalse(json_get(claim, "grounded")) ? UNGROUNDED : VOTES;
}

bool claim_votes(const cJSON *claim)
{
    return standing(claim) == VOTES;
}

int claim_compare_standing(const cJSON *a, const cJSON *b)
{
    return standing(a) - standing(b);
}

static int is_from_llm(const cJSON *claim)
{
    return family_is_llm(json_text(claim, "family"));
}

static int has_evidence(const cJSON *claim)
{
    return json_get(claim, "evidence") != NULL;
}

/* Once the verifier has weighed the claims, their impacts are on one scale, and the worst speaks.
 */
static int weight_after_verdict(const cJSON *claim)
{
    if (!json_string(claim, "verdict") || !claim_votes(claim))
        return -1;
    return 2 * finding_impact(claim) + json_is(claim, "verdict", "true_positive");
}

int claim_compare(const cJSON *a, const cJSON *b)
{
    int order = claim_compare_standing(a, b);
    if (!order)
        order = weight_after_verdict(b) - weight_after_verdict(a);
    if (!order)
        order = !claim_origin(b) - !claim_origin(a);
    if (!order)
        order = is_from_llm(b) - is_from_llm(a);
    if (!order)
        order = finding_impact(b) - finding_impact(a);
    if (!order)
        order = has_evidence(b) - has_evidence(a);
    if (!order)
        order = COMPARE(json_int(a, "line"), json_int(b, "line"));
    if (!order)
        order = strcmp(json_text(a, "family"), json_text(b, "family"));
    return order ? order : json_compare(a, b);
}
