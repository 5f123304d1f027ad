/* Sorts a stream's alerts into groups, and holds each group against the labels. */
#include "evaluation/evaluation.h"

#include "evaluation/labels.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <math.h>

/* An alert of these types counts against precision even if no label has its type. */
static const char *const SECURITY_TYPES[] = {
    "reentrancy",          "access_control",       "integer_overflow", "front_running",
    "oracle_manipulation", "flash_loan_attack",    "unchecked_call",   "denial_of_service",
    "bad_randomness",      "timestamp_dependence", "signature_replay", "delegatecall",
};

/* A group is a tree from alert key to finding, so that it comes out in a fixed order. */
struct tally {
    const GPtrArray *labels;
    GHashTable *scored_types, *labelled_keys, *targets;
    GTree *all;
    GTree *by_type, *by_family, *by_confidence; /* from a name to its group */
};

static int compare_names(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static GTree *tree_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_names, NULL, g_free, free_value);
}

static GTree *group_named(GTree *groups, const char *name)
{
    if (!g_tree_lookup(groups, name))
        g_tree_insert(groups, g_strdup(name), tree_new(NULL));
    return g_tree_lookup(groups, name);
}

static void add_alert(GTree *group, const cJSON *finding)
{
    struct location at = finding_location(finding);

    g_tree_insert(group, alert_key(json_text(finding, "type"), at.file, at.line), (void *)finding);
}

static void note_finding(struct tally *tally, const cJSON *finding, enum impact min_impact)
{
    const cJSON *sources = json_get(finding, "sources"), *source;
    const cJSON *confidence = json_get(finding, "confidence");

    /* A family is judged by the impact that it gave, not by the winner's. */
    cJSON_ArrayForEach (source, sources)
        if (finding_impact(source) >= min_impact && !finding_is_rejected(source))
            add_alert(group_named(tally->by_family, json_text(source, "family")), finding);

    if (finding_impact(finding) < min_impact)
        return;
    add_alert(tally->all, finding);
    add_alert(group_named(tally->by_type, json_text(finding, "type")), finding);
    if (!sources)
        add_alert(group_named(tally->by_family, json_text(finding, "family")), finding);
    if (cJSON_IsNumber(confidence)) {
        g_autofree char *level = g_strdup_printf("%.3f", confidence->valuedouble);
        add_alert(group_named(tally->by_confidence, level), finding);
    }
}

static void note_record(struct tally *tally, const cJSON *record, enum impact min_impact)
{
    if (json_string(record, "target"))
        g_hash_table_add(tally->targets, (char *)json_string(record, "target"));
    if (record_kind(record) == KIND_FINDING && !finding_is_rejected(record))
        note_finding(tally, record, min_impact);
    /* An engine that ran and found nothing has a row too. */
    if (record_kind(record) == KIND_STATUS && status_state(record) != STATE_SKIPPED &&
        !cJSON_IsFalse(json_get(record, "votes")))
        group_named(tally->by_family, json_text(record, "family"));
}

static void note_label(struct tally *tally, const struct label *label)
{
    g_hash_table_add(tally->scored_types, (char *)label->type);
    group_named(tally->by_type, label->type);
    FOR_EACH (char, key, label->matches)
        g_hash_table_add(tally->labelled_keys, key);
}

static bool is_found(const struct label *label, GTree *group)
{
    FOR_EACH (const char, key, label->matches)
        if (g_tree_lookup(group, key))
            return true;
    return false;
}

static bool is_scored(const struct tally *tally, GTreeNode *alert)
{
    return g_hash_table_contains(tally->scored_types, json_text(g_tree_node_value(alert), "type"));
}

static bool is_labelled(const struct tally *tally, GTreeNode *alert)
{
    return g_hash_table_contains(tally->labelled_keys, g_tree_node_key(alert));
}

/* Nothing out of nothing is null, not a bad score. */
static void set_ratio(cJSON *row, const char *key, int part, int whole)
{
    json_set(row, key,
             whole ? cJSON_CreateNumber(round(1000.0 * part / whole) / 1000) : cJSON_CreateNull());
}

static cJSON *row_new(const struct tally *tally, const char *by, const char *name, GTree *group)
{
    bool of_type = g_str_equal(by, "type");
    int labels = 0, found = 0, scored = 0, matched = 0;

    FOR_EACH (const struct label, label, tally->labels) {
        if (of_type && !g_str_equal(label->type, name))
            continue;
        labels++;
        found += is_found(label, of_type ? tally->all : group); /* by `also_types` too */
    }
    for (GTreeNode *alert = g_tree_node_first(group); alert; alert = g_tree_node_next(alert)) {
        scored += is_scored(tally, alert) || is_labelled(tally, alert);
        matched += is_labelled(tally, alert);
    }

    cJSON *row = cJSON_CreateObject();
    json_set_string(row, "kind", "evaluation");
    json_set_string(row, "by", by);
    json_set_string(row, "name", name);
    json_set_number(row, "labels", labels);
    json_set_number(row, "found", found);
    set_ratio(row, "recall", found, labels);
    json_set_number(row, "alerts", g_tree_nnodes(group));
    json_set_number(row, "scored", scored);
    json_set_number(row, "matched", matched);
    set_ratio(row, "precision", matched, scored);
    set_ratio(row, "alerts_per_target", g_tree_nnodes(group),
              (int)g_hash_table_size(tally->targets));
    return row;
}

static void add_rows(GPtrArray *results, const struct tally *tally, const char *by, GTree *groups)
{
    for (GTreeNode *node = g_tree_node_first(groups); node; node = g_tree_node_next(node))
        g_ptr_array_add(results,
                        row_new(tally, by, g_tree_node_key(node), g_tree_node_value(node)));
}

static cJSON *add_copy(GPtrArray *results, const char *kind, const cJSON *record)
{
    cJSON *copy = cJSON_Duplicate(record, true);

    json_set_string(copy, "kind", kind);
    g_ptr_array_add(results, copy);
    return copy;
}

static void add_errors(GPtrArray *results, const struct tally *tally)
{
    FOR_EACH (const struct label, label, tally->labels)
        if (!is_found(label, tally->all))
            json_set_string(add_copy(results, "missed", label->record), "file", label->file);
    for (GTreeNode *alert = g_tree_node_first(tally->all); alert; alert = g_tree_node_next(alert))
        if (is_scored(tally, alert) && !is_labelled(tally, alert))
            add_copy(results, "unlabelled", g_tree_node_value(alert));
}

GPtrArray *evaluate_stream(const GPtrArray *stream, const GPtrArray *labels, enum impact min_impact)
{
    g_autoptr(GHashTable) scored_types = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) labelled_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GTree) all = tree_new(NULL);
    g_autoptr(GTree) by_type = tree_new((GDestroyNotify)g_tree_unref);
    g_autoptr(GTree) by_family = tree_new((GDestroyNotify)g_tree_unref);
    g_autoptr(GTree) by_confidence = tree_new((GDestroyNotify)g_tree_unref);
    struct tally tally = {labels, scored_types, labelled_keys, targets,
                          all,    by_type,      by_family,     by_confidence};
    GPtrArray *results = records_new();

    for (size_t i = 0; i < G_N_ELEMENTS(SECURITY_TYPES); i++)
        g_hash_table_add(scored_types, (char *)SECURITY_TYPES[i]);
    FOR_EACH (const struct label, label, labels)
        note_label(&tally, label);
    FOR_EACH (const cJSON, record, stream)
        note_record(&tally, record, min_impact);

    g_ptr_array_add(results, row_new(&tally, "all", "all", all));
    add_rows(results, &tally, "type", by_type);
    add_rows(results, &tally, "family", by_family);
    add_rows(results, &tally, "confidence", by_confidence);
    add_errors(results, &tally);
    return results;
}
