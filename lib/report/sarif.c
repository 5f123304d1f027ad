/* SARIF 2.1.0 as GitHub code scanning reads it: a rule for each type, a result for each finding. */
#include "report/format.h"

#include "report/claims.h"
#include "report/wording.h"
#include "solidity/stage.h"
#include "solidity/target.h"
#include "stream/taxonomy.h"
#include "sys/list.h"
#include "sys/text.h"

enum { GITHUB_RESULT_LIMIT = 25000, GITHUB_LOCATION_LIMIT = 100 };

static const struct {
    const char *level;
    const char *severity; /* within GitHub's band for the impact of the same name */
} grades[] = {
    [IMPACT_INFORMATIONAL] = {"note", "0.0"}, [IMPACT_LOW] = {"note", "3.0"},
    [IMPACT_MEDIUM] = {"warning", "5.5"},     [IMPACT_HIGH] = {"error", "8.0"},
    [IMPACT_CRITICAL] = {"error", "9.5"},
};

static cJSON *add_object(cJSON *object, const char *key)
{
    return json_set(object, key, cJSON_CreateObject());
}

static cJSON *add_array(cJSON *object, const char *key)
{
    return json_set(object, key, cJSON_CreateArray());
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();

    cJSON_AddItemToArray(array, object);
    return object;
}

/* Even in plain text, SARIF reads {0} as a placeholder and [text](target) as a link. */
static void add_message(cJSON *object, const char *key, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) message = g_string_new(printable);

    g_string_replace(message, "{", "{{", 0);
    g_string_replace(message, "}", "}}", 0);
    g_string_replace(message, "](", "] (", 0);
    json_set_string(add_object(object, key), "text", message->str);
}

/* The nearest folder from `start` up that is a git checkout, or NULL. */
static char *checkout_around(const char *start)
{
    g_autofree char *folder = g_strdup(start);

    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        g_autofree char *git = g_build_filename(folder, ".git", NULL);

        if (g_file_test(git, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static const char *below(const char *path, const char *folder)
{
    return folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/'
               ? path + strlen(folder) + 1
               : NULL;
}

/* Code scanning wants paths from the top of the repository, wherever the audit was started. The
 * working directory's repository goes first, since the file's own may be a submodule of it. */
static char *uri_of(const char *target, const char *file)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *path = g_canonicalize_filename(file, here);
    g_autofree char *our_checkout = checkout_around(here);
    g_autofree char *its_checkout = checkout_around(path);
    g_autofree char *in_project = NULL;
    const char *relative = below(path, our_checkout);

    relative = relative ? relative : below(path, its_checkout);
    relative = relative ? relative : below(path, here);
    if (!relative || staged_name(file))
        relative = in_project = repository_relative_path(target, file);
    return g_uri_escape_string(relative + strspn(relative, "/"), "/@", false);
}

struct log {
    cJSON *rules, *results;
    GHashTable *rule_numbers; /* type -> index + 1 */
    GHashTable *uris;         /* file -> URI */
};

static cJSON *set_place(const struct log *log, cJSON *location, const char *target,
                        struct location at)
{
    cJSON *physical = add_object(location, "physicalLocation");
    char *uri = g_hash_table_lookup(log->uris, at.file);

    if (!uri) {
        uri = uri_of(target, at.file);
        g_hash_table_insert(log->uris, (char *)at.file, uri);
    }
    json_set_string(add_object(physical, "artifactLocation"), "uri", uri);
    cJSON *region = add_object(physical, "region");
    json_set_number(region, "startLine", MAX(at.line, 1));
    if (at.end_line > at.line)
        json_set_number(region, "endLine", at.end_line);
    return location;
}

/* GitHub takes severity from the rule, so a rule has that of its first and worst result. */
static void add_rule(cJSON *rules, const struct entry *entry)
{
    const struct bug_type *type = taxonomy_type(entry->type);
    g_autofree char *classes = say_classes(entry);
    g_autofree char *description = g_strdup_printf("%s (%s).", entry->title, classes);
    cJSON *rule = append_object(rules);

    json_set_string(rule, "id", entry->type);
    add_message(rule, "shortDescription", entry->title);
    add_message(rule, "fullDescription", description);
    add_message(rule, "help", type && type->fix ? type->fix : "See the message of each result.");
    json_set_string(add_object(rule, "defaultConfiguration"), "level", grades[entry->impact].level);

    cJSON *properties = add_object(rule, "properties"), *tags = add_array(properties, "tags");
    json_set_string(properties, "security-severity", grades[entry->impact].severity);
    json_append_string(tags, "security");
    if (type && type->cwe) {
        g_autofree char *cwe = g_ascii_strdown(type->cwe, -1);
        g_autofree char *tag = g_strconcat("external/cwe/", cwe, NULL);

        json_append_string(tags, tag);
    }
    if (type && type->swc)
        json_append_string(tags, type->swc);
}

static unsigned rule_index(const struct log *log, const struct entry *entry)
{
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(log->rule_numbers, entry->type));

    if (number == 0) {
        number = g_hash_table_size(log->rule_numbers) + 1;
        g_hash_table_insert(log->rule_numbers, (char *)entry->type, GUINT_TO_POINTER(number));
        add_rule(log->rules, entry);
    }
    return number - 1;
}

static void add_result_message(cJSON *result, const struct entry *entry)
{
    const char *description = json_text(entry->record, "description");
    g_autoptr(GString) text = g_string_new(*description ? description : entry->title);
    g_autofree char *agreement = say_agreement(entry);
    g_autofree char *knowledge = say_knowledge(entry);

    if (entry->fix)
        g_string_append_printf(text, "\n\nFix: %s", entry->fix);
    g_string_append_printf(text, "\n\nImpact %s. Found by %s.", impact_name(entry->impact),
                           agreement);
    if (knowledge)
        g_string_append_printf(text, "\n\nSources: %s.", knowledge);
    add_message(result, "message", text->str);
}

static void add_code_flow(const struct log *log, cJSON *result, const struct entry *entry)
{
    g_autoptr(GPtrArray) steps = steps_of(entry);

    if (steps->len == 0)
        return;
    cJSON *flow = append_object(add_array(result, "codeFlows"));
    cJSON *locations = add_array(append_object(add_array(flow, "threadFlows")), "locations");
    FOR_EACH (const struct step, step, steps) {
        cJSON *location = add_object(append_object(locations), "location");

        set_place(log, location, entry->target, (struct location){step->file, step->line});
        add_message(location, "message", step->note);
    }
}

/* A merged finding can stand for several lines of its function. */
static void add_related_locations(const struct log *log, cJSON *result, const struct entry *entry)
{
    g_autoptr(GArray) claims = claims_of(entry->record);
    cJSON *related = NULL;

    for (unsigned i = 0; i < MIN(claims->len, GITHUB_LOCATION_LIMIT); i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);
        struct location at = {entry->location.file, claim->line, claim->end_line};

        if (!claim->stands || claim->line == entry->location.line)
            continue;
        related = related ? related : add_array(result, "relatedLocations");
        cJSON *location = set_place(log, append_object(related), entry->target, at);
        json_set_number(location, "id", i);
        add_message(location, "message", json_text(claim->record, "description"));
    }
}

static void add_standing(cJSON *result, const struct report *report, const struct entry *entry)
{
    g_autofree char *reason = say_standing(entry);

    if (report->criteria.baseline)
        json_set_string(result, "baselineState",
                        cJSON_IsTrue(json_get(entry->record, "known")) ? "unchanged" : "new");
    if (entry->standing == STANDING_LIVE || entry->standing > STANDING_SUPPRESSED)
        return;
    cJSON *suppression = append_object(add_array(result, "suppressions"));
    json_set_string(suppression, "kind",
                    entry->standing == STANDING_SUPPRESSED ? "inSource" : "external");
    json_set_string(suppression, "justification", reason);
}

static void add_result(const struct log *log, const struct report *report,
                       const struct entry *entry)
{
    cJSON *result = append_object(log->results);
    g_autofree char *scope = say_scope(entry);
    g_autofree char *id = id_of(entry->record);

    json_set_string(result, "ruleId", entry->type);
    json_set_number(result, "ruleIndex", rule_index(log, entry));
    json_set_string(result, "level", grades[entry->impact].level);
    add_result_message(result, entry);
    cJSON *location = append_object(add_array(result, "locations"));
    set_place(log, location, entry->target, entry->location);
    if (scope)
        json_set_string(append_object(add_array(location, "logicalLocations")),
                        "fullyQualifiedName", scope);
    json_set_string(add_object(result, "partialFingerprints"), "auditai/v1", id);
    add_related_locations(log, result, entry);
    add_code_flow(log, result, entry);
    add_standing(result, report, entry);

    g_autoptr(GPtrArray) families = families_of(entry->record);
    cJSON *properties = add_object(result, "properties");
    json_set_string(properties, "impact", impact_name(entry->impact));
    json_set(properties, "families",
             cJSON_CreateStringArray((const char *const *)families->pdata, (int)families->len));
    if (entry->confidence >= 0)
        json_set_number(properties, "confidence", entry->confidence);
    if (json_get(entry->record, "support"))
        json_set(properties, "support", cJSON_Duplicate(json_get(entry->record, "support"), true));
}

static void add_notification(cJSON *notifications, const char *level, const char *text)
{
    cJSON *notification = append_object(notifications);

    json_set_string(notification, "level", level);
    add_message(notification, "message", text);
}

static void add_invocation(cJSON *run, const struct report *report)
{
    const struct coverage *coverage = report->coverage;
    cJSON *invocation = append_object(add_array(run, "invocations"));
    cJSON *notifications = add_array(invocation, "toolExecutionNotifications");
    g_autofree char *folded = say_folded(report);
    g_autoptr(GPtrArray) failures = say_failures(coverage);

    json_set_bool(invocation, "executionSuccessful", coverage_is_complete(coverage));
    FOR_EACH (const char, failure, failures)
        add_notification(notifications, "error", failure);
    FOR_EACH (const struct family_summary, family, coverage->families) {
        g_autofree char *outcome = say_outcome(coverage, family);
        g_autofree char *text = g_strjoin(": ", family->name, outcome, NULL);

        add_notification(notifications, "note", text);
    }
    if (folded && !report->criteria.unfold) {
        g_autofree char *text = g_strconcat("Not listed: ", folded, NULL);

        add_notification(notifications, "note", text);
    }
}

void render_sarif(GString *out, const struct report *report)
{
    g_autoptr(cJSON) document = cJSON_CreateObject();
    g_autoptr(GHashTable) rule_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) uris = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

    json_set_string(document, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_set_string(document, "version", "2.1.0");
    cJSON *run = append_object(add_array(document, "runs"));
    cJSON *driver = add_object(add_object(run, "tool"), "driver");
    json_set_string(driver, "name", "AuditAI");
    json_set_string(driver, "semanticVersion", AUDITAI_VERSION);
    add_invocation(run, report);

    struct log log = {add_array(driver, "rules"), add_array(run, "results"), rule_numbers, uris};
    FOR_EACH (const struct entry, entry, report->shown)
        add_result(&log, report, entry);
    if (report->shown->len > GITHUB_RESULT_LIMIT)
        complain("GitHub refuses more than %d results, and this has %u; raise --min-impact",
                 GITHUB_RESULT_LIMIT, report->shown->len);

    json_print_into(out, document);
    g_string_append_c(out, '\n');
}
