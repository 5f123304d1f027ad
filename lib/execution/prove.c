#include "execution/prove.h"

#include "consensus/revise.h"
#include "execution/foundry/test.h"
#include "execution/proof.h"
#include "execution/proposal/proposer.h"
#include "execution/search/search.h"
#include "execution/world/build.h"
#include "execution/world/deploy.h"
#include "solidity/target_record.h"

#define FAMILY "prove"

/* A variant differs in little, so it gets a part of the effort. */
enum { VARIANT_SHARE = 3 };

/* Enough to follow a model's calls, and to vary them a little. */
enum { PROPOSAL_EFFORT = 16000 };

struct job {
    const struct run_settings *settings;
    struct test_folder *tests;
    struct workshop *workshop;
    GPtrArray *findings;
    struct proposer *proposer;
};

static const struct source *source_of(const struct codebase *codebase, const cJSON *finding)
{
    g_autofree char *wanted = g_canonicalize_filename(finding_location(finding).file, NULL);

    FOR_EACH (const struct source, source, codebase->sources) {
        g_autofree char *path =
            source->audited ? g_canonicalize_filename(source->path, NULL) : NULL;

        if (g_strcmp0(path, wanted) == 0)
            return source;
    }
    return NULL;
}

static bool variant_matters(const struct world *plain, enum variant variant)
{
    if (variant == LATE_INITIALIZERS) {
        FOR_EACH (const struct artifact, artifact, plain->codebase->contracts)
            if (is_initialized_late(artifact))
                return true;
        return false;
    }
    return variant == FAILING_PAYMENTS ||
           world_instance_of(plain, plain->codebase->mocks[MOCK_TOKEN]);
}

/* Several findings may share a harm, and each one's test is named for its own line. */
static cJSON *proof_of(const struct aim *aim)
{
    size_t start = g_array_index(aim->source->line_start, size_t, aim->line - 1);
    const struct site own = {aim->source, aim->line,
                             (unsigned)(start + strspn(aim->source->text + start, " \t"))};
    const struct site *found = aim->harm->site;

    aim->harm->site = &own;

    cJSON *proof = proof_reproduced(aim->harm);
    aim->harm->site = found;
    return proof;
}

static void search_world(const struct job *job, const struct world *world, const GPtrArray *all,
                         guint64 effort)
{
    g_autoptr(GPtrArray) aims = g_ptr_array_new();

    FOR_EACH (struct aim, aim, all) {
        if (finding_reproduction(aim->finding) ||
            (world->variant != PLAIN_WORLD && world->variant != aim->variant))
            continue;
        aim_enter(aim, world);
        aim->proposal = proposer_script(job->proposer, aim->finding, world);
        if (aim->points->len > 0)
            g_ptr_array_add(aims, aim);
    }
    if (aims->len == 0)
        return;

    struct search_result result =
        search(&(struct search_plan){world, aims, effort, job->settings->seed, "proving"});
    FOR_EACH (struct aim, aim, aims) {
        FOR_EACH (const struct entry_point, point, aim->points) {
            aim->is_reached |= g_hash_table_contains(result.succeeded, point->function);
            if (!aim->obstacle)
                aim->obstacle = g_strdup(g_hash_table_lookup(result.obstacles, point->function));
        }
        if (aim->harm)
            json_set(aim->finding, "proof", proof_of(aim));
        g_clear_pointer(&aim->harm, harm_unref);
        g_clear_pointer(&aim->proposal, g_ptr_array_unref);
    }
    search_result_clear(&result);
}

static char *why_not_run(const struct aim *aim, const struct world *world)
{
    const struct span *contract = source_contract_at(aim->source, aim->line);

    if (aim->is_deployed)
        return g_strconcat("no call that leads there succeeded", aim->obstacle ? ": " : NULL,
                           aim->obstacle, NULL);
    if (!source_function_at(aim->source, aim->line))
        return g_strdup("it lies in no function");
    FOR_EACH (const struct artifact, artifact, world->codebase->contracts) {
        const char *failure = g_hash_table_lookup(world->failures, artifact);

        if (failure && contract && artifact_inherits(artifact, contract->name))
            return g_strdup_printf("%s could not be deployed: %s", artifact->name, failure);
    }
    return g_strdup("no function that changes state leads there");
}

static bool wants_variant(const GPtrArray *aims, enum variant variant)
{
    FOR_EACH (const struct aim, aim, aims)
        if (aim->variant == variant && aim->is_deployed && !finding_reproduction(aim->finding))
            return true;
    return false;
}

static void search_worlds(const struct job *job, const struct world *plain, const GPtrArray *aims,
                          guint64 effort)
{
    const struct codebase *codebase = plain->codebase;

    search_world(job, plain, aims, effort);
    for (enum variant variant = PLAIN_WORLD + 1; variant < VARIANT_COUNT; variant++) {
        bool is_wanted =
            !codebase->set_up && variant_matters(plain, variant) && wants_variant(aims, variant);
        g_autoptr(World) world =
            is_wanted ? world_build(codebase, variant, job->settings->seed, NULL) : NULL;

        if (world)
            search_world(job, world, aims, effort / VARIANT_SHARE);
    }
}

static void prove_aims(const struct job *job, const struct codebase *codebase,
                       const GPtrArray *aims)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(World) plain = world_build(codebase, PLAIN_WORLD, job->settings->seed, &error);

    if (!plain) {
        workshop_note(job->workshop, error->message);
        return;
    }
    search_worlds(job, plain, aims, job->settings->effort);

    g_autoptr(GPtrArray) proposed = proposer_ask(job->proposer, plain, aims);
    search_worlds(job, plain, proposed, (guint64)PROPOSAL_EFFORT * proposed->len);
    FOR_EACH (const struct aim, aim, aims) {
        g_autofree char *reason = aim->is_reached ? NULL : why_not_run(aim, plain);

        if (!finding_reproduction(aim->finding))
            json_set(aim->finding, "proof",
                     reason ? proof_not_run(reason) : proof_not_reproduced());
    }
}

/* A test's contract has its name. */
static void write_test(const struct job *job, const struct codebase *codebase, cJSON *proof)
{
    g_autoptr(GRegex) regex = g_regex_new("^contract (\\w+)_Test \\{$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GError) error = NULL;
    const char *source = json_text(proof, "test_source");

    if (!g_regex_match(regex, source, 0, &match))
        return;

    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *path = test_folder_add(job->tests, codebase, name, source, &error);
    json_set_string(proof, "test", path);
    workshop_note(job->workshop, error ? error->message : NULL);
}

static void prove_codebase(const struct job *job, const struct codebase *codebase)
{
    g_autoptr(GPtrArray) aims = g_ptr_array_new_with_free_func((GDestroyNotify)aim_free);

    FOR_EACH (cJSON, finding, job->findings) {
        const struct source *source =
            finding_reproduction(finding) ? NULL : source_of(codebase, finding);

        if (source && codebase->problem)
            json_set(finding, "proof", proof_not_run(codebase->problem));
        else if (source)
            g_ptr_array_add(aims, aim_new(finding, source));
    }
    if (aims->len > 0)
        prove_aims(job, codebase, aims);
    FOR_EACH (cJSON, finding, job->findings)
        if (job->tests && finding_reproduction(finding) && source_of(codebase, finding))
            write_test(job, codebase, json_get(finding, "proof"));
}

/* An array is the proof of refute. */
static bool wants_proof(const cJSON *finding)
{
    return finding_reproduction(finding) ||
           (finding_impact(finding) >= IMPACT_MEDIUM && !cJSON_IsArray(json_get(finding, "proof")));
}

static cJSON *prove_target(const GPtrArray *records, const char *name,
                           const struct run_settings *settings, struct test_folder *tests,
                           struct chat *chat)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();

    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) != KIND_FINDING || !json_is(record, "target", name) ||
            !wants_proof(record))
            continue;
        if (finding_reproduction(record) &&
            finding_reproduction(record) != json_get(record, "proof"))
            json_set(record, "proof", cJSON_Duplicate(finding_reproduction(record), true));
        g_ptr_array_add(findings, record);
    }
    if (findings->len == 0)
        return status_new(name, FAMILY, STATE_OK, NULL);

    g_autoptr(Target) target = target_in_stream(records, name);
    g_autoptr(Workshop) workshop = workshop_open(target, settings);
    g_autoptr(Proposer) proposer = proposer_new(chat, target);
    const struct job job = {settings, tests, workshop, findings, proposer};

    FOR_EACH (const struct codebase, codebase, workshop->codebases)
        prove_codebase(&job, codebase);
    FOR_EACH (cJSON, finding, findings)
        if (finding_reproduction(finding))
            finding_reinstate(finding);
        else if (!json_get(finding, "proof"))
            json_set(finding, "proof",
                     proof_not_run(workshop->problem
                                       ? workshop->problem
                                       : "it lies in no contract that can be deployed"));

    cJSON *status = status_new(name, FAMILY,
                               !workshop->problem         ? STATE_OK
                               : workshop->codebases->len ? STATE_PARTIAL
                                                          : STATE_FAILED,
                               workshop->problem);
    proposer_account(proposer, status);
    return status;
}

GPtrArray *prove_records(const GPtrArray *records, const struct run_settings *settings,
                         struct test_folder *tests, struct chat *chat)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *statuses = g_ptr_array_new();

    FOR_EACH (const cJSON, record, records) {
        const char *name = json_text(record, "target");
        enum kind kind = record_kind(record);

        if ((kind != KIND_TARGET && kind != KIND_FINDING) || !g_hash_table_add(seen, (char *)name))
            continue;

        cJSON *status = prove_target(records, name, settings, tests, chat);
        json_set_bool(status, "votes", false);
        g_ptr_array_add(statuses, status);
    }
    return statuses;
}
