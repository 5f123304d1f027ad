#include "stream/record.h"

#include "stream/taxonomy.h"
#include "sys/error.h"

static const char *const kinds[] = {
    [KIND_TARGET] = "target",
    [KIND_CONTEXT] = "context",
    [KIND_FINDING] = "finding",
    [KIND_STATUS] = "status",
};
static const char *const impacts[] = {"informational", "low", "medium", "high", "critical"};
static const char *const states[] = {"ok", "skipped", "partial", "failed"};

static int position(const char *const *names, int count, const char *name)
{
    for (int i = 0; name && i < count; i++) {
        if (names[i] && strcmp(names[i], name) == 0)
            return i;
    }
    return -1;
}

enum kind record_kind(const cJSON *record)
{
    int kind = position(kinds, G_N_ELEMENTS(kinds), json_string(record, "kind"));
    return kind < 0 ? KIND_OTHER : (enum kind)kind;
}

static bool has_text(const cJSON *record, const char *key, GError **error)
{
    return json_string(record, key) ||
           fail(error, "a %s needs the string \"%s\"", json_text(record, "kind"), key);
}

static bool check_finding(const cJSON *finding, GError **error)
{
    if (!has_text(finding, "family", error) || !has_text(finding, "type", error) ||
        !has_text(finding, "description", error))
        return false;
    if (finding_impact(finding) == IMPACT_UNKNOWN)
        return fail(error, "\"impact\" must be critical, high, medium, low or informational");
    const cJSON *location = json_get(finding, "location");
    if (!json_string(location, "file") || json_int(location, "line") < 1)
        return fail(error, "a finding needs a \"location\" with a \"file\" and a \"line\" from 1");
    return true;
}

bool record_check(const cJSON *record, GError **error)
{
    if (!json_string(record, "kind"))
        return fail(error, "a record is an object with a \"kind\"");
    enum kind kind = record_kind(record);
    if (kind != KIND_OTHER && !has_text(record, "target", error))
        return false;
    switch (kind) {
    case KIND_FINDING:
        return check_finding(record, error);
    case KIND_CONTEXT:
        return has_text(record, "id", error);
    case KIND_STATUS:
        if (status_state(record) == STATE_UNKNOWN)
            return fail(error, "\"state\" must be ok, partial, failed or skipped");
        return has_text(record, "family", error);
    default:
        return true;
    }
}

const char *impact_name(enum impact impact)
{
    return impact == IMPACT_UNKNOWN ? "unknown" : impacts[impact];
}

enum impact impact_named(const char *name)
{
    return position(impacts, G_N_ELEMENTS(impacts), name);
}

cJSON *finding_new(const struct finding *finding)
{
    cJSON *record = cJSON_CreateObject();
    json_set_string(record, "kind", "finding");
    json_set_string(record, "target", finding->target);
    json_set_string(record, "family", finding->family);
    json_set_string(record, "check", finding->check);
    json_set_string(record, "type", finding->type);
    json_set_string(record, "impact", impact_name(finding->impact));

    cJSON *location = json_set(record, "location", cJSON_CreateObject());
    json_set_string(location, "file", finding->location.file);
    json_set_number(location, "line", finding->location.line);
    if (finding->location.column)
        json_set_number(location, "column", finding->location.column);
    if (finding->location.end_line)
        json_set_number(location, "end_line", finding->location.end_line);
    json_set_string(location, "contract", finding->location.contract);
    json_set_string(location, "function", finding->location.function);

    json_set_string(record, "description", finding->description);
    json_set_string(record, "recommendation", finding->recommendation);
    const struct bug_type *type = taxonomy_type(finding->type);
    if (type) {
        json_set_string(record, "swc", type->swc);
        json_set_string(record, "cwe", type->cwe);
    }
    return record;
}

enum impact finding_impact(const cJSON *finding)
{
    return impact_named(json_string(finding, "impact"));
}

struct location finding_location(const cJSON *finding)
{
    const cJSON *location = json_get(finding, "location");
    return (struct location){
        .file = json_text(location, "file"),
        .line = json_int(location, "line"),
        .end_line = json_int(location, "end_line"),
        .contract = json_string(location, "contract"),
        .function = json_string(location, "function"),
        .column = json_int(location, "column"),
    };
}

const char *affected_name(const char *item)
{
    const char *colon = strrchr(item, ':');
    return colon ? colon + 1 : item;
}

static int by_affected_name(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(affected_name(a), affected_name(b));
    return order ? order : strcmp(a, b);
}

static bool is_namesake(const GPtrArray *items, guint index, const char *item)
{
    return index < items->len &&
           g_str_equal(affected_name(items->pdata[index]), affected_name(item));
}

void finding_set_affects(cJSON *finding, GPtrArray *contracts)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    g_ptr_array_sort(contracts, by_affected_name);
    for (guint i = 0; i < contracts->len; i++) {
        if (i == 0 || !g_str_equal(contracts->pdata[i - 1], contracts->pdata[i]))
            g_ptr_array_add(distinct, contracts->pdata[i]);
    }

    cJSON *affects = cJSON_CreateArray();
    for (guint i = 0; i < distinct->len; i++) {
        const char *item = distinct->pdata[i];
        bool is_shared = is_namesake(distinct, i - 1, item) || is_namesake(distinct, i + 1, item);
        json_append_string(affects, is_shared ? item : affected_name(item));
    }
    json_set(finding, "affects", affects);
}

bool finding_is_rejected(const cJSON *finding)
{
    return cJSON_IsFalse(json_get(finding, "verified"));
}

/* The array that refute writes under this name has no state. */
static const cJSON *reproduction_in(const cJSON *claim)
{
    const cJSON *proof = json_get(claim, "proof");
    return json_is(proof, "state", "reproduced") ? proof : NULL;
}

const cJSON *finding_reproduction(const cJSON *finding)
{
    const cJSON *proof = reproduction_in(finding), *source;
    cJSON_ArrayForEach (source, json_get(finding, "sources"))
        proof = proof ? proof : reproduction_in(source);
    return proof;
}

cJSON *status_new(const char *target, const char *family, enum state state, const char *reason)
{
    cJSON *status = cJSON_CreateObject();
    json_set_string(status, "kind", "status");
    json_set_string(status, "target", target);
    json_set_string(status, "family", family);
    json_set_string(status, "state", states[state]);
    json_set_string(status, "reason", reason);
    return status;
}

cJSON *stage_failure_new(const char *target, const char *stage, const char *reason)
{
    cJSON *status = status_new(target, stage, STATE_FAILED, reason);
    json_set_bool(status, "votes", false);
    return status;
}

enum state status_state(const cJSON *status)
{
    return position(states, G_N_ELEMENTS(states), json_string(status, "state"));
}

bool status_is_failure(const cJSON *status)
{
    enum state state = status_state(status);
    return state == STATE_PARTIAL || state == STATE_FAILED;
}

bool status_votes(const cJSON *status)
{
    return !cJSON_IsFalse(json_get(status, "votes"));
}
