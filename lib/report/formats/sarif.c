#include "report/formats/sarif.h"

#include "report/formats/help.h"
#include "report/formats/uri.h"
#include "report/remark.h"
#include "report/wording.h"
#include "report/words/proof.h"
#include "report/words/status.h"
#include "report/words/title.h"
#include "stream/taxonomy.h"
#include "sys/list.h"
#include "sys/text.h"

#include <zlib.h>

enum {
    GITHUB_RESULT_LIMIT = 25000,
    GITHUB_RESULTS_KEPT = 5000,
    GITHUB_LOCATION_LIMIT = 100,
    GITHUB_GZIPPED_LIMIT = 10 * 1000 * 1000,
};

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

struct log {
    cJSON *rules, *results;
    GHashTable *rule_numbers; /* id -> index + 1 */
    GHashTable *uris;         /* file -> URI */
    GPtrArray *helps;         /* one for each rule */
};

/* SARIF counts characters where the stream counts bytes. */
static void set_column(cJSON *region, const struct source *source, struct location at)
{
    if (!source || at.column < 1 || at.line > source_line_count(source))
        return;
    size_t start = source_offset_at(source, at.line, 1);
    size_t bytes = source_offset_at(source, at.line, at.column) - start;
    json_set_number(region, "startColumn",
                    (double)g_utf8_strlen(source->text + start, (gssize)bytes) + 1);
}

/* Only a place in the entry's own file may have a column. */
static cJSON *set_place(const struct log *log, cJSON *location, const struct entry *entry,
                        struct location at)
{
    cJSON *physical = add_object(location, "physicalLocation");
    char *uri = g_hash_table_lookup(log->uris, at.file);

    if (!uri) {
        uri = repository_uri(entry->target, at.file);
        g_hash_table_insert(log->uris, (char *)at.file, uri);
    }
    json_set_string(add_object(physical, "artifactLocation"), "uri", uri);
    cJSON *region = add_object(physical, "region");
    json_set_number(region, "startLine", MAX(at.line, 1));
    set_column(region, entry->source, at);
    if (at.end_line > at.line)
        json_set_number(region, "endLine", at.end_line);
    return location;
}

/* GitHub knows an alert by its rule's id, so this table must not change. The rest are medium. */
static enum impact usual_impact(const char *type)
{
    static const char *const types[] = {
        [IMPACT_INFORMATIONAL] = "centralization code_style compiler_version gas_waste "
                                 "low_level_code missing_event missing_validation unused_result",
        [IMPACT_LOW] = "deprecated_feature hash_collision interface_mismatch locked_ether "
                       "precision_loss shadowing signature_malleability storage_misuse "
                       "strict_equality uninitialized_variable unsafe_assembly unsafe_token_use "
                       "unused_code",
        [IMPACT_MEDIUM] = "",
        [IMPACT_HIGH] = "access_control bad_randomness compiler_bug delegatecall "
                        "flash_loan_attack front_running misleading_code msg_value_misuse "
                        "oracle_manipulation reentrancy signature_replay uninitialized_storage",
    };

    for (enum impact impact = IMPACT_INFORMATIONAL; impact <= IMPACT_HIGH; impact++) {
        g_auto(GStrv) names = g_strsplit(types[impact], " ", 0);

        if (g_strv_contains((const char *const *)names, type))
            return impact;
    }
    return IMPACT_MEDIUM;
}

/* GitHub takes severity from the rule, so each impact of a type is a rule of its own. */
static char *rule_id(const struct entry *entry)
{
    g_autofree char *type = g_uri_escape_string(entry->type, " ", true);

    return entry->impact == usual_impact(entry->type)
               ? g_steal_pointer(&type)
               : g_strjoin("/", type, impact_name(entry->impact), NULL);
}

static void add_rule(cJSON *rules, const char *id, const struct entry *entry)
{
    const struct bug_type *type = taxonomy_type(entry->type);
    g_autofree char *classes = say_classes(entry);
    g_autofree char *description = g_strdup_printf("%s (%s).", entry->type_title, classes);
    cJSON *rule = append_object(rules);

    json_set_string(rule, "id", id);
    add_message(rule, "shortDescription", entry->type_title);
    add_message(rule, "fullDescription", description);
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

static void set_rule(const struct log *log, cJSON *result, const struct entry *entry)
{
    g_autofree char *id = rule_id(entry);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(log->rule_numbers, id));

    if (number == 0) {
        number = g_hash_table_size(log->rule_numbers) + 1;
        g_hash_table_insert(log->rule_numbers, g_strdup(id), GUINT_TO_POINTER(number));
        add_rule(log->rules, id, entry);
        g_ptr_array_add(log->helps, help_new(entry->type));
    }
    help_add_finding(log->helps->pdata[number - 1], entry);
    json_set_string(result, "ruleId", id);
    json_set_number(result, "ruleIndex", number - 1);
}

/* Braces in the Markdown are left single, since they are those of the examples' code. */
static void add_helps(const struct log *log)
{
    cJSON *rule = log->rules->child;

    FOR_EACH (const struct help, help, log->helps) {
        g_autofree char *text = help_print(help, PAGE_TEXT);
        g_autofree char *markdown = help_print(help, PAGE_MARKDOWN);

        add_message(rule, "help", text);
        json_set_string(json_get(rule, "help"), "markdown", markdown);
        rule = rule->next;
    }
}

static void add_result_message(cJSON *result, const struct entry *entry, const GPtrArray *remarks)
{
    const char *description = json_text(entry->record, "description");
    g_autofree char *title = say_title(entry);
    g_autoptr(GString) text = g_string_new(title);
    g_autofree char *affected = say_affected(entry);
    g_autofree char *support = say_support(entry);
    g_autofree char *decision = say_decision(entry);
    g_autofree char *knowledge = say_knowledge(entry);
    g_autofree char *proof = say_proof(entry);

    if (*description)
        g_string_append_printf(text, "\n\n%s", description);
    if (decision)
        g_string_append_printf(text, "\n\nDecision: %s", decision);
    if (proof)
        g_string_append_printf(text, "\n\n%s", proof);
    if (entry->fix)
        g_string_append_printf(text, "\n\nFix: %s", entry->fix);
    FOR_EACH (const struct remark, remark, remarks) {
        g_string_append_printf(text, "\n\nAlso at %s", remark->text);
        if (remark->fix)
            g_string_append_printf(text, "\n\nFix: %s", remark->fix);
    }
    if (affected)
        g_string_append_printf(text, "\n\nIt affects %s.", affected);
    g_string_append_printf(text, "\n\nThe impact is %s. %s.", impact_name(entry->impact), support);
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

        set_place(log, location, entry, (struct location){step->file, step->line});
        add_message(location, "message", step->note);
    }
}

static void add_related_locations(const struct log *log, cJSON *result, const struct entry *entry,
                                  const GPtrArray *remarks)
{
    cJSON *related = remarks->len > 0 ? add_array(result, "relatedLocations") : NULL;

    for (unsigned i = 0; i < MIN(remarks->len, GITHUB_LOCATION_LIMIT); i++) {
        const struct claim *claim = &((const struct remark *)remarks->pdata[i])->claim;
        struct location at = {claim->file ? claim->file : entry->location.file, claim->line,
                              claim->end_line, .column = claim->file ? 0 : claim->column};
        cJSON *location = set_place(log, append_object(related), entry, at);

        json_set_number(location, "id", i + 1);
        add_message(location, "message", json_text(claim->record, "description"));
    }
}

static void add_standing(cJSON *result, const struct report *report, const struct entry *entry)
{
    g_autofree char *reason =
        entry->judgement > CONFIRMED ? say_decision(entry) : say_standing(entry);

    if (report->criteria.baseline)
        json_set_string(result, "baselineState",
                        cJSON_IsTrue(json_get(entry->record, "known")) ? "unchanged" : "new");
    /* Either every result has `suppressions`, or none does. */
    cJSON *suppressions = report->criteria.unfold ? add_array(result, "suppressions") : NULL;
    if (entry->standing == STANDING_LIVE || entry->standing > STANDING_SUPPRESSED)
        return;
    cJSON *suppression = append_object(suppressions);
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
    g_autoptr(GPtrArray) remarks = remarks_on(entry);

    set_rule(log, result, entry);
    json_set_string(result, "level", grades[entry->impact].level);
    add_result_message(result, entry, remarks);
    cJSON *location = append_object(add_array(result, "locations"));
    set_place(log, location, entry, entry->location);
    if (scope)
        json_set_string(append_object(add_array(location, "logicalLocations")),
                        "fullyQualifiedName", scope);
    json_set_string(add_object(result, "partialFingerprints"), "auditai/v1", id);
    add_related_locations(log, result, entry, remarks);
    add_code_flow(log, result, entry);
    add_standing(result, report, entry);

    g_autoptr(GPtrArray) families = families_of(entry->record);
    cJSON *properties = add_object(result, "properties");
    json_set_string(properties, "impact", impact_name(entry->impact));
    json_set(properties, "families",
             cJSON_CreateStringArray((const char *const *)families->pdata, (int)families->len));
    if (entry->confidence >= 0)
        json_set_number(properties, "confidence", entry->confidence);
    json_set_string(properties, "verdict",
                    entry->judgement ? judgement_name(entry->judgement) : NULL);
    if (entry->reproduction)
        json_set_bool(properties, "reproduced", true);
    json_set(properties, "support", cJSON_Duplicate(json_get(entry->record, "support"), true));
    json_set(properties, "affects", cJSON_Duplicate(json_get(entry->record, "affects"), true));
}

static void add_notification(cJSON *notifications, const char *level, const char *text)
{
    cJSON *notification = append_object(notifications);

    json_set_string(notification, "level", level);
    add_message(notification, "message", text);
}

/* What GitHub's limits cost a file with `count` results, or NULL. */
static char *say_limit(const struct report *report, unsigned count)
{
    if (count < report->shown->len)
        return g_strdup_printf("the SARIF has only the worst %u of %u findings, since GitHub "
                               "refuses more than 25,000 results or 10 MB gzipped; the other "
                               "formats have them all",
                               count, report->shown->len);
    if (count > GITHUB_RESULTS_KEPT)
        return g_strdup_printf("GitHub will keep only the worst 5,000 of these %u results; "
                               "--min-impact makes fewer",
                               count);
    return NULL;
}

/* As results, with the state "absent", GitHub would open an alert for each. */
static void add_change(cJSON *notifications, const struct report *report)
{
    g_autofree char *change = say_change(report);

    if (change)
        add_notification(notifications, "note", change);
    FOR_EACH (const struct entry, entry, report->fixed) {
        g_autofree char *title = say_title(entry);
        g_autofree char *text = g_strconcat("Fixed: ", title, NULL);

        add_notification(notifications, "note", text);
    }
}

static void add_invocation(cJSON *run, const struct report *report, unsigned count)
{
    const struct coverage *coverage = report->coverage;
    cJSON *invocation = append_object(add_array(run, "invocations"));
    cJSON *notifications = add_array(invocation, "toolExecutionNotifications");
    g_autofree char *folded = say_folded(report);
    g_autofree char *limit = say_limit(report, count);
    g_autoptr(GPtrArray) failures = say_failures(report);

    json_set_bool(invocation, "executionSuccessful", coverage_is_complete(coverage));
    FOR_EACH (const char, failure, failures)
        add_notification(notifications, "error", failure);
    if (limit)
        add_notification(notifications, "warning", limit);
    FOR_EACH (const struct family_summary, family, coverage->families) {
        g_autofree char *outcome = say_outcome(report, family);
        g_autofree char *text = g_strjoin(": ", family->name, outcome, NULL);

        add_notification(notifications, "note", text);
    }
    add_change(notifications, report);
    if (folded && !report->criteria.unfold) {
        g_autofree char *text = g_strconcat("Not listed: ", folded, NULL);

        add_notification(notifications, "note", text);
    }
}

/* With the first `count` findings, which are the worst. */
static char *print_log(const struct report *report, unsigned count)
{
    g_autoptr(cJSON) document = cJSON_CreateObject();
    g_autoptr(GHashTable) rule_numbers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) uris = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) helps = g_ptr_array_new_with_free_func((GDestroyNotify)help_free);

    json_set_string(document, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_set_string(document, "version", "2.1.0");
    cJSON *run = append_object(add_array(document, "runs"));
    cJSON *driver = add_object(add_object(run, "tool"), "driver");
    json_set_string(driver, "name", "AuditAI");
    json_set_string(driver, "semanticVersion", AUDITAI_VERSION);
    json_set_string(run, "columnKind", "unicodeCodePoints");
    add_invocation(run, report, count);

    struct log log = {add_array(driver, "rules"), add_array(run, "results"), rule_numbers, uris,
                      helps};
    for (unsigned i = 0; i < count; i++)
        add_result(&log, report, report->shown->pdata[i]);
    add_helps(&log);
    return json_print(document);
}

/* The quickest level packs worst, which leaves a margin for whatever gzips the upload. */
static size_t packed_size(const char *text)
{
    uLongf length = strlen(text), size = compressBound(length);

    if (size <= GITHUB_GZIPPED_LIMIT)
        return size;
    g_autofree Bytef *packed = g_malloc(size);
    compress2(packed, &size, (const Bytef *)text, length, Z_BEST_SPEED);
    return size;
}

void render_sarif(GString *out, const struct report *report)
{
    unsigned count = MIN(report->shown->len, GITHUB_RESULT_LIMIT);
    g_autofree char *log = print_log(report, count);

    for (size_t size; count > 0 && (size = packed_size(log)) > GITHUB_GZIPPED_LIMIT;) {
        count = (unsigned)(0.95 * count * GITHUB_GZIPPED_LIMIT / (double)size);
        g_free(log);
        log = print_log(report, count);
    }
    g_autofree char *limit = say_limit(report, count);
    if (limit)
        complain("%s", limit);
    g_string_append_c(g_string_append(out, log), '\n');
}
