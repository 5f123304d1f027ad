#include "execution/fuzz.h"

#include "execution/proof.h"
#include "execution/search/search.h"
#include "execution/world/build.h"
#include "stream/taxonomy.h"

#define FAMILY "fuzz"

static const char *const CHECKS[HARM_KINDS] = {
    [HARM_GAIN] = "round-trip",           [HARM_DESTRUCTION] = "destroyed-code",
    [HARM_LOCK] = "locked-exit",          [HARM_INSOLVENCY] = "insolvency",
    [HARM_TOTAL] = "broken-total",        [HARM_ERC20] = "erc20-departure",
    [HARM_ERC4626] = "erc4626-departure", [HARM_DEAD_FUNCTION] = "never-succeeds",
    [HARM_LOST_DEPOSIT] = "lost-deposit", [HARM_ASSERTION] = "failed-assert",
};

struct census {
    unsigned contracts, deployed, entries, succeeded;
    guint64 calls;
    cJSON *undeployed, *blocked;
};

/* A gain is named for its means, so that it merges with what other engines say of the same bug. */
static const char *check_of(const struct harm *harm)
{
    if (harm->kind == HARM_GAIN && harm->events & EVENT_REENTERED)
        return "reentrant-round-trip";
    if (harm->kind == HARM_GAIN && harm->events & EVENT_WRAPPED)
        return "wrapped-round-trip";
    if (harm->kind == HARM_GAIN && harm_has_call_by(harm, SIDE_USER))
        return "front-run-round-trip";
    if (harm->kind == HARM_GAIN && harm_trades(harm))
        return "manipulated-round-trip";
    return harm->kind == HARM_GAIN && harm->attack->len == 1 ? "free-withdrawal"
                                                             : CHECKS[harm->kind];
}

static cJSON *finding_of(const struct target *target, struct harm *harm)
{
    const struct site *site = harm->site;
    const struct check *check = taxonomy_check(FAMILY, check_of(harm));
    const struct span *contract = source_contract_around(site->source, site->start);
    const struct span *function = source_function_around(site->source, site->start);
    g_autofree char *description = g_strdup_printf("When the code is run, %s.", harm->text);
    cJSON *finding = finding_new(&(struct finding){
        .target = target->name,
        .family = FAMILY,
        .check = check_of(harm),
        .type = check->type,
        .impact = check->impact,
        .location = {site->source->path, site->line, 0, contract ? contract->name : NULL,
                     function ? function->name : NULL, source_column_at(site->source, site->start)},
        .description = description,
    });

    json_set(finding, "proof", proof_reproduced(harm));
    return finding;
}

static void add_reason(cJSON *list, const struct artifact *artifact, const char *reason)
{
    cJSON *item = cJSON_CreateObject();

    json_set_string(item, "contract", artifact->name);
    json_set_string(item, "reason", reason);
    cJSON_AddItemToArray(list, item);
}

/* `result` is NULL if nothing was run. */
static void count_contract(struct census *census, const struct artifact *artifact,
                           const char *failure, const struct search_result *result)
{
    census->contracts++;
    census->deployed += !failure;
    if (failure)
        add_reason(census->undeployed, artifact, failure);
    if (!artifact->functions) {
        FOR_EACH (const struct entry, entry, artifact->model->entries)
            census->entries +=
                entry->kind == ENTRY_EXTERNAL && !(entry->function->traits & IS_VIEW);
        return;
    }
    FOR_EACH (const struct function, function, artifact->functions) {
        census->entries += !function->is_view;
        if (function->is_view || !result)
            continue;
        if (g_hash_table_contains(result->succeeded, function))
            census->succeeded++;
        else if (g_hash_table_contains(result->obstacles, function))
            add_reason(census->blocked, artifact, g_hash_table_lookup(result->obstacles, function));
    }
}

static void fuzz_codebase(struct workshop *workshop, const struct codebase *codebase,
                          const struct run_settings *settings, struct census *census,
                          GPtrArray *findings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(World) world =
        codebase->problem ? NULL : world_build(codebase, PLAIN_WORLD, settings->seed, &error);

    if (!world) {
        workshop_note(workshop, error ? error->message : NULL);
        FOR_EACH (const struct artifact, artifact, codebase->contracts)
            count_contract(census, artifact, error ? error->message : codebase->problem, NULL);
        return;
    }

    struct search_result result =
        search(&(struct search_plan){world, NULL, settings->effort, settings->seed, "fuzzing"});
    FOR_EACH (const struct artifact, artifact, codebase->contracts)
        count_contract(census, artifact, g_hash_table_lookup(world->failures, artifact), &result);
    FOR_EACH (struct harm, harm, result.harms)
        g_ptr_array_add(findings, finding_of(workshop->target, harm));
    census->calls += result.calls;
    search_result_clear(&result);
}

cJSON *fuzz_target(const struct target *target, const struct run_settings *settings,
                   GPtrArray *findings)
{
    g_autoptr(Workshop) workshop = workshop_open(target, settings);
    struct census census = {.undeployed = cJSON_CreateArray(), .blocked = cJSON_CreateArray()};

    FOR_EACH (const struct codebase, codebase, workshop->codebases)
        fuzz_codebase(workshop, codebase, settings, &census, findings);

    enum state state = !workshop->problem ? STATE_OK
                       : census.deployed  ? STATE_PARTIAL
                                          : STATE_FAILED;
    cJSON *status = status_new(target->name, FAMILY, target->is_void ? STATE_SKIPPED : state,
                               workshop->problem);
    cJSON *coverage = json_set(status, "coverage", cJSON_CreateObject());

    json_set_number(coverage, "contracts", census.contracts);
    json_set_number(coverage, "deployed", census.deployed);
    json_set_number(coverage, "entries", census.entries);
    json_set_number(coverage, "succeeded", census.succeeded);
    json_set_number(coverage, "calls", (double)census.calls);
    json_set(coverage, "undeployed", census.undeployed);
    json_set(coverage, "blocked", census.blocked);
    return status;
}
