#include "decisions/decision.h"

#include "consensus/identity.h"
#include "decisions/judged_code.h"
#include "solidity/stable_path.h"
#include "stream/stream.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define DECISIONS_LIMIT (64 * MEGABYTE)

static const char *const names[] = {"undecided", "confirmed", "false_positive", "accepted"};

const char *judgement_name(enum judgement judgement)
{
    return names[judgement];
}

enum judgement judgement_named(const char *name)
{
    for (enum judgement judgement = CONFIRMED; judgement <= ACCEPTED; judgement++) {
        if (g_str_equal(name, names[judgement]))
            return judgement;
    }
    return UNDECIDED;
}

bool record_is_decision(const cJSON *record)
{
    return json_is(record, "kind", "decision");
}

enum judgement decision_judgement(const cJSON *decision)
{
    return judgement_named(json_text(decision, "verdict"));
}

static bool is_given(const cJSON *decision, const char *key)
{
    return json_get(decision, key) && !cJSON_IsNull(json_get(decision, key));
}

bool decision_check(const cJSON *decision, GError **error)
{
    if (!*json_text(decision, "id"))
        return fail(error, "a decision needs the \"id\" of a finding");
    if (decision_judgement(decision) == UNDECIDED)
        return fail(error, "\"verdict\" must be confirmed, false_positive or accepted");
    if (is_given(decision, "impact") && finding_impact(decision) == IMPACT_UNKNOWN)
        return fail(error, "\"impact\" must be critical, high, medium, low or informational");
    if (is_given(decision, "note") && !json_string(decision, "note"))
        return fail(error, "\"note\" must be a string");
    if (is_given(decision, "code") && !json_string(decision, "code"))
        return fail(error, "\"code\" must be a string");
    return true;
}

bool decisions_agree(const cJSON *one, const cJSON *other)
{
    return decision_judgement(one) == decision_judgement(other) &&
           finding_impact(one) == finding_impact(other) &&
           g_str_equal(json_text(one, "note"), json_text(other, "note"));
}

void finding_restore_impact(cJSON *finding)
{
    enum impact rated = impact_named(json_string(json_get(finding, "decision"), "engines_impact"));

    if (rated != IMPACT_UNKNOWN)
        json_set_string(finding, "impact", impact_name(rated));
}

static char *describe(const cJSON *finding)
{
    struct location at = finding_location(finding);
    g_autofree char *file = project_relative_path(json_text(finding, "target"), at.file);
    const char *contract = at.contract ? at.contract : "",
               *function = at.function ? at.function : "";

    return g_strconcat(json_text(finding, "type"), " in ", contract,
                       *contract && *function ? "." : "", function,
                       *contract || *function ? " of " : "", file, NULL);
}

cJSON *decision_on(const cJSON *finding)
{
    cJSON *decision = cJSON_CreateObject();
    g_autofree char *made_id = json_string(finding, "id") ? NULL : finding_id(finding);
    g_autofree char *about = describe(finding);

    json_set_string(decision, "kind", "decision");
    json_set_string(decision, "id", made_id ? made_id : json_string(finding, "id"));
    json_set_string(decision, "about", about);
    json_set_string(decision, "code", judged_code(finding));
    return decision;
}

static void set_either(cJSON *decision, const char *key, const char *text, const cJSON *otherwise)
{
    text = text ? text : json_text(otherwise, key);
    json_set_string(decision, key, *text ? text : NULL);
}

cJSON *decision_new(const char *id, enum judgement judgement, const char *impact, const char *note,
                    const cJSON *subject, const cJSON *earlier)
{
    static const char *const ours[] = {"kind",  "id",   "verdict",  "impact", "note",
                                       "about", "code", "replaces", NULL};
    const cJSON *renewed = decision_judgement(earlier) == judgement ? earlier : NULL, *field;
    g_autofree char *valid_note = note ? g_utf8_make_valid(note, -1) : NULL;
    cJSON *decision = cJSON_CreateObject();

    json_set_string(decision, "kind", "decision");
    json_set_string(decision, "id", id);
    json_set_string(decision, "verdict", names[judgement]);
    set_either(decision, "impact", impact, renewed);
    set_either(decision, "note", valid_note, renewed);
    set_either(decision, "about", json_string(subject, "about"), earlier);
    set_either(decision, "code", json_string(subject, "code"), earlier);
    cJSON_ArrayForEach (field, earlier) {
        if (!g_strv_contains(ours, field->string))
            cJSON_AddItemToArray(decision, cJSON_Duplicate(field, true)); /* it keeps its key */
    }
    return decision;
}

static bool is_conflict_marker(const char *line)
{
    return g_regex_match_simple("^([<=>|])\\1{6}", line, 0, 0);
}

/* A kind that a later release adds is kept, but an audit given by mistake is refused. */
static cJSON *parse_line(const char *line, GError **error)
{
    if (is_conflict_marker(line)) {
        fail(error,
             "a merge is unfinished; delete git's markers, and keep the lines of both sides");
        return NULL;
    }
    g_autoptr(cJSON) record = record_parse(line, strlen(line), error);

    if (record && record_kind(record) != KIND_OTHER) {
        fail(error, "this is the %s of an audit, and no decision", json_text(record, "kind"));
        return NULL;
    }
    if (record_is_decision(record) && !decision_check(record, error))
        return NULL;
    return g_steal_pointer(&record);
}

GPtrArray *decisions_parse(const char *name, const char *bytes, size_t length, GError **error)
{
    g_autoptr(GPtrArray) records = records_new();
    g_autofree char *text = text_decode(bytes, length);

    if (!text) {
        fail(error, "%s is not text, so it is no file of decisions", name);
        return NULL;
    }
    g_autofree char **lines = text_cut_lines(text);
    for (unsigned i = 0; lines[i]; i++) {
        if (line_is_blank(lines[i], strlen(lines[i])))
            continue;
        cJSON *record = parse_line(lines[i], error);
        if (!record) {
            g_prefix_error(error, "cannot use the decisions in %s, line %u: ", name, i + 1);
            return NULL;
        }
        g_ptr_array_add(records, record);
    }
    return g_steal_pointer(&records);
}

GPtrArray *decisions_read(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC); /* not file_read: <(git show ...) is a pipe */

    if (fd < 0) {
        fail(error, "cannot read the decisions in %s: %s%s", path, g_strerror(errno),
             errno == ENOENT ? "; auditai decide makes the file, and an empty one will do" : "");
        return NULL;
    }
    g_autoptr(GString) bytes = file_slurp(fd, DECISIONS_LIMIT, error);

    close(fd);
    if (bytes)
        return decisions_parse(path, bytes->str, bytes->len, error);
    g_prefix_error(error, "%s ", path);
    return NULL;
}

static int by_id(const void *left, const void *right)
{
    return strcmp(json_text(*(cJSON *const *)left, "id"), json_text(*(cJSON *const *)right, "id"));
}

GString *decisions_print(GPtrArray *records)
{
    GString *text = g_string_new("");

    g_ptr_array_sort(records, by_id); /* it is stable, so the last for an id stays the last */
    FOR_EACH (const cJSON, record, records)
        json_print_line(text, record);
    return text;
}

void decisions_replace(GPtrArray *records, GPtrArray *decisions)
{
    for (unsigned i = records->len; i-- > 0;) {
        if (record_is_decision(records->pdata[i]))
            g_ptr_array_remove_index(records, i);
    }
    g_ptr_array_extend_and_steal(records, decisions);
}

GHashTable *decisions_by_id(const GPtrArray *records)
{
    GHashTable *decisions = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (cJSON, record, records) {
        const char *id = json_text(record, "id");
        g_autoptr(GError) error = NULL;

        if (!record_is_decision(record))
            continue;
        if (!decision_check(record, &error)) {
            complain("a decision in the stream has no effect: %s", error->message);
            continue;
        }
        const cJSON *earlier = g_hash_table_lookup(decisions, id);
        if (earlier && !decisions_agree(earlier, record))
            complain("two decisions on %s differ; the later holds (%s) until you decide again", id,
                     json_text(record, "verdict"));
        g_hash_table_insert(decisions, (char *)id, record);
    }
    return decisions;
}
