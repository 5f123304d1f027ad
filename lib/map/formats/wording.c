#include "map/formats/wording.h"

#include "stream/record.h"

#include <string.h>

bool entry_is_counted(const cJSON *entry)
{
    return entry_changes_state(entry) && json_is(entry, "entry", "function");
}

bool entry_is_open(const cJSON *entry)
{
    return entry_is_counted(entry) && !cJSON_IsTrue(json_get(entry, "once")) &&
           (json_is(entry, "access", "anyone") || json_is(entry, "access", "member"));
}

unsigned entries_count(const struct mapped *mapped, bool (*counts)(const cJSON *entry))
{
    unsigned count = 0;

    FOR_EACH (const cJSON, entry, mapped->entries)
        count += counts(entry);
    return count;
}

static const char *counted(unsigned count, const char *one, const char *many)
{
    return phrase("%u %s", count, count == 1 ? one : many);
}

static const char *say_kinds(const struct map *map)
{
    static const char *const kinds[][3] = {{"contract", "contract", "contracts"},
                                           {"abstract", "abstract contract", "abstract contracts"},
                                           {"library", "library", "libraries"},
                                           {"interface", "interface", "interfaces"}};
    g_autoptr(cJSON) parts = cJSON_CreateArray();

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        unsigned count = 0;

        FOR_EACH (const struct mapped, mapped, map->contracts)
            count += json_is(mapped->record, "type", kinds[i][0]);
        if (count || i == 0)
            add_name(parts, counted(count, kinds[i][1], kinds[i][2]));
    }
    return join_names(parts, ", ");
}

const char *describe_totals(const struct map *map)
{
    unsigned nsloc = 0, entries = 0, open = 0;

    FOR_EACH (const cJSON, file, map->files)
        nsloc += (unsigned)json_int(file, "nsloc");
    FOR_EACH (const struct mapped, mapped, map->contracts) {
        entries += entries_count(mapped, entry_is_counted);
        open += entries_count(mapped, entry_is_open);
    }
    return phrase("%u nSLOC in %s%s%s: %s.\n%s state; outsiders can call %u.", nsloc,
                  counted(map->files->len, "file", "files"), *map->folder ? " of " : "",
                  map->folder, say_kinds(map),
                  counted(entries, "entry point changes", "entry points change"), open);
}

const char *describe_gaps(const struct map *map)
{
    g_autoptr(cJSON) reasons = cJSON_CreateArray();

    FOR_EACH (const cJSON, status, map->statuses)
        if (json_string(status, "reason"))
            add_name(reasons, json_string(status, "reason"));
    return join_names(reasons, "\n");
}

const char *describe_entry(const cJSON *entry)
{
    return json_text(entry, json_get(entry, "signature") ? "signature" : "name");
}

const char *describe_callers(const cJSON *entry)
{
    const cJSON *partly = json_get(entry, "partly");

    if (!partly->child)
        return json_text(entry, "callers");
    return phrase("%s; a part is for %s", json_text(entry, "callers"), join_names(partly, " or "));
}

static const char *in_backquotes(const char *code)
{
    g_autofree char *copy = g_strdup(code);

    return phrase("`%s`", g_strdelimit(copy, "`", '\''));
}

/* " to `msg.sender`", or "" if the record has no such field. */
static const char *clause(const char *lead, const cJSON *record, const char *key)
{
    return json_get(record, key) ? phrase("%s%s", lead, in_backquotes(json_text(record, key))) : "";
}

static const char *say_movement(const cJSON *item)
{
    const char *amount = clause(" ", item, "amount");
    const char *asset = json_is(item, "asset", "ether") ? "ether" : "its own token";

    if (json_get(item, "through"))
        return clause("moves funds through ", item, "through");
    if (json_get(item, "token"))
        asset = clause("", item, "token");
    return phrase("%s%s%s %s%s%s", json_text(item, "action"), amount, *amount ? " of" : "", asset,
                  clause(" from ", item, "from"), clause(" to ", item, "to"));
}

const char *describe_funds(const cJSON *entry)
{
    g_autoptr(cJSON) lines = cJSON_CreateArray();
    const cJSON *item;

    cJSON_ArrayForEach (item, json_get(entry, "funds"))
        add_name(lines, say_movement(item));
    return join_names(lines, "\n");
}

const char *describe_function_called(const cJSON *call)
{
    const char *kind = json_text(call, "call"), *function = json_string(call, "function");

    if (g_str_equal(kind, "create"))
        return "new";
    if (g_str_equal(kind, "delegate"))
        return function ? phrase("delegatecall(%s)", function) : "delegatecall";
    if (function || !g_str_equal(kind, "low_level"))
        return function ? function : kind;
    return cJSON_IsTrue(json_get(call, "view")) ? "staticcall" : "call";
}

static const char *say_call(const cJSON *call)
{
    const cJSON *callees = json_get(call, "callees");
    const char *whom = callees->child ? join_names(callees, " or ") : json_string(call, "type");

    if (json_is(call, "call", "create"))
        return whom ? phrase("new %s", whom) : "create, in assembly";
    return phrase("%s.%s%s", json_text(call, "receiver"), describe_function_called(call),
                  whom ? phrase(" (%s)", whom) : "");
}

/* The calls that only ask are many, and matter less, so they come last, on one line for each
 * contract that is asked. */
const char *describe_calls(const cJSON *entry)
{
    g_autoptr(cJSON) lines = cJSON_CreateArray();
    g_autoptr(cJSON) questions = cJSON_CreateObject();
    const cJSON *call, *functions;

    cJSON_ArrayForEach (call, json_get(entry, "calls")) {
        const char *whom = json_text(call, json_get(call, "type") ? "type" : "receiver");

        if (!cJSON_IsTrue(json_get(call, "view"))) {
            add_name(lines, say_call(call));
            continue;
        }
        if (!json_get(questions, whom))
            cJSON_AddArrayToObject(questions, whom);
        add_name(json_get(questions, whom), describe_function_called(call));
    }
    cJSON_ArrayForEach (functions, questions)
        add_name(lines, phrase("asks %s: %s", functions->string, join_names(functions, ", ")));
    if (cJSON_IsTrue(json_get(entry, "opaque")))
        add_name(lines, "(some of its code could not be followed)");
    return join_names(lines, "\n");
}

/* One line for each kind of caller: "owner, in addAdmin, addAdmins". */
static void add_grants(cJSON *lines, const char *lead, const cJSON *grants, const char *contract)
{
    const cJSON *grant, *other;

    cJSON_ArrayForEach (grant, grants) {
        g_autoptr(cJSON) entries = cJSON_CreateArray();

        cJSON_ArrayForEach (other, grants)
            if (json_is(other, "callers", json_text(grant, "callers")))
                add_name(entries, json_is(other, "contract", contract)
                                      ? json_text(other, "entry")
                                      : phrase("%s.%s", json_text(other, "contract"),
                                               json_text(other, "entry")));
        add_name(lines, phrase("%s%s, in %s", lead, json_text(grant, "callers"),
                               join_names(entries, ", ")));
    }
}

const char *describe_grants(const cJSON *role)
{
    g_autoptr(cJSON) lines = cJSON_CreateArray();
    const char *asked = json_string(role, "asks"), *contract = json_text(role, "contract");

    add_grants(lines, "", json_get(role, "granted_by"), contract);
    if (!lines->child && asked)
        add_name(lines, phrase("the contract at %s", asked));
    else if (cJSON_IsTrue(json_get(role, "fixed")))
        add_name(lines, "nobody: it is fixed in the code");
    else if (!lines->child)
        add_name(lines, json_get(role, "kept_in") ? "nobody in this contract" : "not known");
    if (asked)
        add_grants(lines, phrase("%s is set by ", asked), json_get(role, "chosen_by"), contract);
    return join_names(lines, "\n");
}

const char *describe_file(const struct map *map, const char *path)
{
    return g_str_has_prefix(path, map->folder) ? path + strlen(map->folder) : path;
}

const char *describe_place(const struct map *map, const cJSON *record)
{
    const cJSON *location = json_get(record, "location");

    return phrase("%s:%d", describe_file(map, json_text(location, "file")),
                  json_int(location, "line"));
}
