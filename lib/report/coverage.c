/* An audit is complete on evidence only. A stream that is empty or cut short has no failed status
 * to give it away, so each target must show the statuses that it was promised. */
#include "report/coverage.h"

#include "stream/stream.h"
#include "sys/list.h"

struct progress {
    const char *target;
    const cJSON *record;
    GHashTable *worst; /* family -> status */

    /* These describe the latest audit: joined streams may hold several of one target. */
    GHashTable *engines_heard;
    bool under_way, voter_heard, examined, failed;
};

static GHashTable *table_new(void)
{
    return g_hash_table_new(g_str_hash, g_str_equal);
}

static void progress_free(void *data)
{
    struct progress *progress = data;

    g_hash_table_unref(progress->worst);
    g_hash_table_unref(progress->engines_heard);
    g_free(progress);
}

static struct progress *progress_of(struct coverage *coverage, const char *target)
{
    struct progress *progress = g_hash_table_lookup(coverage->by_target, target);

    if (progress)
        return progress;
    progress = g_new(struct progress, 1);
    *progress = (struct progress){target, .worst = table_new(), .engines_heard = table_new()};
    g_hash_table_insert(coverage->by_target, (char *)target, progress);
    g_ptr_array_add(coverage->targets, (char *)target);
    return progress;
}

static double amount(const cJSON *usage, const char *key)
{
    const cJSON *number = json_get(usage, key);

    return cJSON_IsNumber(number) ? number->valuedouble : 0;
}

static void add_usage(struct usage *total, const cJSON *usage)
{
    total->requests += amount(usage, "requests");
    total->cached_requests += amount(usage, "cached_requests");
    total->input_tokens += amount(usage, "input_tokens");
    total->cached_tokens += amount(usage, "cached_tokens");
    total->output_tokens += amount(usage, "output_tokens");
    total->cost += amount(usage, "cost");
    total->unpriced |= amount(usage, "input_tokens") > 0 && !json_get(usage, "cost");
}

static void note_status(struct coverage *coverage, struct progress *progress, cJSON *status)
{
    const char *family = json_text(status, "family");
    const char *engine = json_string(status, "engine");
    const cJSON *worst = g_hash_table_lookup(progress->worst, family);
    const cJSON *usage = json_get(status, "usage");

    if (!worst || status_state(status) > status_state(worst))
        g_hash_table_insert(progress->worst, (char *)family, status);
    if (engine)
        g_hash_table_add(progress->engines_heard, (char *)engine);
    if (status_votes(status)) {
        progress->voter_heard = true;
        progress->examined |= status_state(status) != STATE_SKIPPED;
    }
    if (status_is_failure(status)) {
        progress->failed = true;
        g_ptr_array_add(coverage->failures, status);
    }
    add_usage(cJSON_IsTrue(json_get(usage, "estimated")) ? &coverage->estimated : &coverage->spent,
              usage);
}

static cJSON *add_missing(struct coverage *coverage, const char *target, const char *reason)
{
    cJSON *status = stage_failure_new(target, "report", reason);

    g_ptr_array_add(coverage->missing, status);
    return status;
}

static void conclude_audit(struct coverage *coverage, struct progress *progress)
{
    const cJSON *engine;

    cJSON_ArrayForEach (engine, json_get(progress->record, "engines")) {
        const char *command = cJSON_GetStringValue(engine);

        if (!command || !g_hash_table_add(progress->engines_heard, (char *)command))
            continue;
        g_autofree char *reason =
            g_strdup_printf("no status from %s: the stream was cut short", command);
        json_set_string(add_missing(coverage, progress->target, reason), "engine", command);
        progress->failed = true;
    }
    if (!progress->examined && !progress->failed)
        add_missing(coverage, progress->target,
                    progress->voter_heard ? "every engine skipped this target"
                                          : "no status from any engine: none ran, or the stream "
                                            "was cut short");
}

static void note_target(struct coverage *coverage, struct progress *progress, const cJSON *record)
{
    if (progress->record && progress->under_way) {
        conclude_audit(coverage, progress);
        g_hash_table_remove_all(progress->engines_heard);
        progress->voter_heard = progress->examined = progress->failed = false;
    }
    progress->record = record;
}

static char *failure_key(const cJSON *status)
{
    return g_strjoin("\n", json_text(status, "target"), json_text(status, "family"),
                     json_text(status, "reason"), NULL);
}

/* A stream that has been through report already names what it lacks. */
static void add_missing_to_failures(struct coverage *coverage)
{
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) candidates = coverage->missing;

    FOR_EACH (const cJSON, status, coverage->failures)
        g_hash_table_add(named, failure_key(status));
    coverage->missing = records_new();
    FOR_EACH (const cJSON, status, candidates) {
        if (g_hash_table_add(named, failure_key(status)))
            g_ptr_array_add(coverage->missing, cJSON_Duplicate(status, true));
    }
    g_ptr_array_extend(coverage->failures, coverage->missing, NULL, NULL);
}

static void family_summary_free(void *data)
{
    struct family_summary *family = data;

    g_ptr_array_unref(family->skip_reasons);
    g_ptr_array_unref(family->accepted_gaps);
    g_ptr_array_unref(family->executions);
    g_free(family);
}

static int working_detectors_first(const void *left, const void *right)
{
    const struct family_summary *a = *(void *const *)left, *b = *(void *const *)right;
    int order = (b->targets[STATE_OK] > 0) - (a->targets[STATE_OK] > 0);

    order = order ? order : b->votes - a->votes;
    return order ? order : strcmp(a->name, b->name);
}

static void summarise_families(struct coverage *coverage, const GPtrArray *records)
{
    g_autoptr(GHashTable) by_name = table_new();
    g_autoptr(GHashTable) reasons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (const cJSON, status, records) {
        const char *name = json_text(status, "family"), *reason = json_text(status, "reason");

        if (status != coverage_status(coverage, json_text(status, "target"), name) ||
            g_str_equal(name, "report"))
            continue;
        struct family_summary *family = g_hash_table_lookup(by_name, name);
        if (!family) {
            family = g_new(struct family_summary, 1);
            *family = (struct family_summary){name, .skip_reasons = g_ptr_array_new(),
                                              .accepted_gaps = g_ptr_array_new(),
                                              .executions = g_ptr_array_new()};
            g_hash_table_insert(by_name, (char *)name, family);
            g_ptr_array_add(coverage->families, family);
        }
        family->votes |= status_votes(status);
        family->targets[status_state(status)]++;
        family->examined += json_int(json_get(status, "examined"), "functions");
        family->examinable += json_int(json_get(status, "examined"), "of");
        if (cJSON_IsObject(json_get(status, "coverage")))
            g_ptr_array_add(family->executions, (void *)status);
        if (json_get(status, "invariants"))
            g_ptr_array_add(coverage->invariants, (void *)status);
        bool has_accepted_gap = status_state(status) == STATE_OK && json_get(status, "gaps");
        if ((has_accepted_gap || status_state(status) == STATE_SKIPPED) && *reason &&
            g_hash_table_add(reasons, g_strjoin("\n", name, reason, NULL)))
            g_ptr_array_add(has_accepted_gap ? family->accepted_gaps : family->skip_reasons,
                            (char *)reason);
    }
    g_ptr_array_sort(coverage->families, working_detectors_first);
}

struct coverage *coverage_new(const GPtrArray *records)
{
    struct coverage *coverage = g_new(struct coverage, 1);
    unsigned index;

    *coverage = (struct coverage){
        .targets = g_ptr_array_new(),
        .families = g_ptr_array_new_with_free_func(family_summary_free),
        .failures = g_ptr_array_new(),
        .missing = records_new(),
        .invariants = g_ptr_array_new(),
        .by_target = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, progress_free),
    };
    FOR_EACH (cJSON, record, records) {
        enum kind kind = record_kind(record);

        if (kind == KIND_OTHER || kind == KIND_CONTEXT)
            continue;
        struct progress *progress = progress_of(coverage, json_text(record, "target"));
        if (kind == KIND_TARGET)
            note_target(coverage, progress, record);
        if (kind == KIND_STATUS)
            note_status(coverage, progress, record);
        progress->under_way = kind != KIND_TARGET;
    }
    FOR_EACH (const char, target, coverage->targets)
        conclude_audit(coverage, progress_of(coverage, target));
    if (coverage->targets->len == 0)
        add_missing(coverage, NO_TARGET, "the stream is empty: nothing was audited");
    else if (g_ptr_array_find_with_equal_func(coverage->targets, NO_TARGET, g_str_equal, &index))
        g_ptr_array_remove_index(coverage->targets, index);
    add_missing_to_failures(coverage);
    summarise_families(coverage, records);
    return coverage;
}

void coverage_free(struct coverage *coverage)
{
    g_ptr_array_unref(coverage->targets);
    g_ptr_array_unref(coverage->families);
    g_ptr_array_unref(coverage->failures);
    g_ptr_array_unref(coverage->missing);
    g_hash_table_unref(coverage->by_target);
    g_ptr_array_unref(coverage->invariants);
    g_free(coverage);
}

bool coverage_is_complete(const struct coverage *coverage)
{
    return coverage->failures->len == 0;
}

const cJSON *coverage_target(const struct coverage *coverage, const char *target)
{
    const struct progress *progress = g_hash_table_lookup(coverage->by_target, target);

    return progress ? progress->record : NULL;
}

const cJSON *coverage_status(const struct coverage *coverage, const char *target,
                             const char *family)
{
    const struct progress *progress = g_hash_table_lookup(coverage->by_target, target);

    return progress ? g_hash_table_lookup(progress->worst, family) : NULL;
}
