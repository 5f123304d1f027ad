#include "execution/search/search.h"

#include "execution/machine/failure.h"
#include "execution/progress.h"
#include "execution/search/tactics.h"

#include <stdatomic.h>
#include <string.h>

enum { LANES = 16, LANE_BUDGET = 1000, STATE_LIMIT = 4096, TRIES_OF_A_DEAD_FUNCTION = 20 };

/* With fewer entry points than this, a search that finds nothing new gives up sooner. */
enum { LARGE_WORLD = 32 };

struct search {
    struct corpus corpus;
    struct lane *lanes[LANES];
    atomic_uint next_lane;
    GPtrArray *open_aims;
    GPtrArray *harms;
};

static void *work(void *data)
{
    struct search *search = data;

    for (unsigned next; (next = atomic_fetch_add(&search->next_lane, 1)) < LANES;)
        lane_work(search->lanes[next]);
    return NULL;
}

static void run_round(struct search *search, unsigned round)
{
    const struct search_plan *plan = search->corpus.plan;
    const GPtrArray *aims = search->open_aims;
    GThread *threads[LANES];
    unsigned cores = MIN(g_get_num_processors(), LANES);

    for (unsigned i = 0; i < LANES; i++) {
        struct lane *lane = search->lanes[i];

        lane->aim = aims->len ? aims->pdata[(round * LANES + i) % aims->len] : NULL;
        lane->deadline = lane->machine->spent + MIN(LANE_BUDGET, plan->effort / LANES + 1);
        g_rand_set_seed_array(lane->guesser.random, (const guint32[]){plan->seed, round, i}, 3);
        g_hash_table_remove_all(lane->suspicions);
        memcpy(lane->machine->edges, search->corpus.edges, EDGE_COUNT);
        machine_watch(lane->machine,
                      lane->aim && lane->aim->means == BY_WRAP ? WATCH_ARITHMETIC : WATCH_BRANCHES);
    }
    search->next_lane = 0;
    for (unsigned i = 1; i < cores; i++)
        threads[i] = g_thread_new("lane", work, search);
    work(search);
    for (unsigned i = 1; i < cores; i++)
        g_thread_join(threads[i]);
}

static guint length_of(const struct harm *harm)
{
    return harm->prelude->len + harm->attack->len;
}

/* Takes the harm. Of those with one kind and one line, the shortest is kept. */
static void keep_harm(struct search *search, struct harm *found)
{
    for (guint i = 0; i < search->harms->len; i++) {
        struct harm *kept = search->harms->pdata[i];

        if (kept->kind != found->kind || kept->site->source != found->site->source ||
            kept->site->line != found->site->line)
            continue;
        search->harms->pdata[i] = length_of(found) < length_of(kept) ? found : kept;
        harm_unref(search->harms->pdata[i] == found ? kept : found);
        return;
    }
    g_ptr_array_add(search->harms, found);
}

/* Unasked, only what honest users would miss counts as a gain, and a pause breaks no standard. One
 * who pays to keep a user in may have joined her game, or taken her offer. */
static bool is_reported(const struct harm *harm)
{
    if (harm->kind == HARM_LOCK)
        return harm->is_cheap;
    if (harm->kind == HARM_ERC4626)
        return !admin_takes_part(harm);
    return harm->kind != HARM_GAIN ||
           (harm->is_owed && !harm_waits(harm) && !harm_has_call_by(harm, SIDE_ADMIN));
}

static void take_harms(struct search *search, GPtrArray *harms)
{
    FOR_EACH (struct harm, harm, harms) {
        if (!search->corpus.plan->aims && is_reported(harm))
            keep_harm(search, harm_ref(harm));
        FOR_EACH (struct aim, aim, search->open_aims)
            if (aim_is_hit(aim, harm) && (!aim->harm || length_of(harm) < length_of(aim->harm))) {
                harm_unref(aim->harm);
                aim->harm = harm_ref(harm);
            }
    }
    g_ptr_array_set_size(harms, 0);
}

static void merge_tally(struct tally *into, struct tally *from)
{
    into->tries += from->tries;
    into->has_succeeded |= from->has_succeeded;
    into->has_asked_market |= from->has_asked_market;
    if (from->example) {
        action_unref(into->example);
        into->example = from->example;
    }
    if (from->depth > into->depth) {
        g_clear_pointer(&into->deepest, g_ptr_array_unref);
        into->deepest = g_steal_pointer(&from->deepest);
        into->depth = from->depth;
    }
    g_clear_pointer(&from->deepest, g_ptr_array_unref);
    *from = (struct tally){.depth = into->depth};
}

static void merge_lane(struct search *search, struct lane *lane)
{
    struct corpus *corpus = &search->corpus;

    for (guint i = 0; i < lane->states->len; i++) {
        const struct waypoint *state = lane->states->pdata[i];

        if (!(corpus->edges[state->edge] & EDGE_SUCCEEDED) && corpus->states->len < STATE_LIMIT)
            g_ptr_array_add(corpus->states, g_steal_pointer(&lane->states->pdata[i]));
    }
    g_ptr_array_set_size(lane->states, 0);
    for (size_t edge = 0; edge < EDGE_COUNT; edge++)
        corpus->edges[edge] |= lane->machine->edges[edge];
    for (guint i = 0; i < corpus->plan->world->entry_points->len; i++)
        merge_tally(&corpus->tallies[i], &lane->tallies[i]);
    take_harms(search, lane->harms);
}

/* A long sequence gets a few more rounds, in which a shorter one may turn up. */
static void drop_hit_aims(GPtrArray *aims)
{
    enum { SHORT_ENOUGH = 4 };

    for (guint i = aims->len; i-- > 0;) {
        struct aim *aim = aims->pdata[i];

        if (aim->harm && length_of(aim->harm) <= SHORT_ENOUGH + aim->rounds_since_hit++)
            g_ptr_array_remove_index(aims, i);
    }
}

static void open_search(struct search *search, const struct search_plan *plan)
{
    struct corpus *corpus = &search->corpus;

    corpus->plan = plan;
    corpus->states = g_ptr_array_new_with_free_func((GDestroyNotify)waypoint_free);
    corpus->tallies = g_new0(struct tally, plan->world->entry_points->len);
    search->harms = harms_new();
    search->open_aims =
        plan->aims ? g_ptr_array_copy((GPtrArray *)plan->aims, NULL, NULL) : g_ptr_array_new();
    for (unsigned i = 0; i < LANES; i++)
        search->lanes[i] = lane_new(corpus);

    struct lane *first = search->lanes[0];
    corpus->openings = openings_find(&first->judge);
    take_harms(search, corpus->openings.harms);
    for (unsigned i = 0; i < LANES; i++) {
        search->lanes[i]->court.deposits = corpus->openings.deposits;
        search->lanes[i]->court.totals = corpus->openings.totals;
    }
    FOR_EACH (const GPtrArray, script, corpus->openings.scripts) {
        machine_return_to(first->machine, first->start);
        machine_run_all(first->machine, script);
        g_ptr_array_set_size(first->script, 0);
        script_add_all(first->script, script);
        first->course = (struct course){.is_undisturbed = true};
        g_ptr_array_add(corpus->states, lane_capture(first));
    }
}

static void judge_dead_functions(struct search *search)
{
    struct lane *lane = search->lanes[0];

    FOR_EACH (const struct entry_point, point, search->corpus.plan->world->entry_points) {
        const struct tally *tally = &search->corpus.tallies[point->index];
        bool is_suspect =
            !tally->has_succeeded && tally->deepest && tally->tries >= TRIES_OF_A_DEAD_FUNCTION;
        struct harm *harm =
            is_suspect ? convict(&lane->court, HARM_DEAD_FUNCTION, tally->deepest) : NULL;

        if (harm)
            g_ptr_array_add(lane->harms, harm);
    }
    take_harms(search, lane->harms);
}

static char *obstacle_of(struct lane *lane, const GPtrArray *script)
{
    const struct action *last = script->pdata[script->len - 1];

    machine_return_to(lane->machine, lane->start);
    machine_watch(lane->machine, WATCH_EVERYTHING);
    machine_run_all(lane->machine, script);
    return describe_failure(&lane->machine->trace, last->function);
}

static struct search_result close_search(struct search *search)
{
    struct corpus *corpus = &search->corpus;
    struct search_result result = {search->harms, g_hash_table_new(NULL, NULL),
                                   g_hash_table_new_full(NULL, NULL, NULL, g_free)};

    FOR_EACH (const struct entry_point, point, corpus->plan->world->entry_points) {
        struct tally *tally = &corpus->tallies[point->index];

        if (tally->has_succeeded)
            g_hash_table_add(result.succeeded, (void *)point->function);
        else if (tally->deepest)
            g_hash_table_insert(result.obstacles, (void *)point->function,
                                obstacle_of(search->lanes[0], tally->deepest));
        action_unref(tally->example);
        g_clear_pointer(&tally->deepest, g_ptr_array_unref);
    }
    FOR_EACH (const struct action, action, corpus->plan->world->set_up)
        if (action->kind == ACTION_CALL)
            g_hash_table_add(result.succeeded, (void *)action->function);
    for (unsigned i = 0; i < LANES; i++) {
        result.calls += search->lanes[i]->machine->calls + search->lanes[i]->judge.machine->calls;
        lane_free(search->lanes[i]);
    }
    openings_clear(&corpus->openings);
    g_ptr_array_unref(corpus->states);
    g_ptr_array_unref(search->open_aims);
    g_free(corpus->tallies);
    return result;
}

/* A lane may overrun its budget by one call, and one that loops without end is long. */
static guint64 spent_by(const struct search *search)
{
    guint64 spent = 0;

    for (unsigned i = 0; i < LANES; i++)
        spent += search->lanes[i]->machine->spent;
    return spent;
}

struct search_result search(const struct search_plan *plan)
{
    g_autofree struct search *search = g_new0(struct search, 1);
    guint64 effort = plan->world->entry_points->len ? plan->effort : 0, spent = 0, last_news = 0;
    guint64 patience =
        effort / 4 * MIN(plan->world->entry_points->len + 4, LARGE_WORLD) / LARGE_WORLD;

    open_search(search, plan);
    for (unsigned round = 0; spent < effort && spent - last_news <= patience; round++) {
        guint known = search->corpus.states->len;

        drop_hit_aims(search->open_aims);
        if (plan->aims && !search->open_aims->len)
            break;
        progress_show(plan->label, (double)spent / (double)effort);
        run_round(search, round);
        for (unsigned i = 0; i < LANES; i++)
            merge_lane(search, search->lanes[i]);
        spent = spent_by(search);
        last_news = search->corpus.states->len > known ? spent : last_news;
    }
    judge_dead_functions(search);
    progress_hide();
    return close_search(search);
}

void search_result_clear(struct search_result *result)
{
    g_ptr_array_unref(result->harms);
    g_hash_table_unref(result->succeeded);
    g_hash_table_unref(result->obstacles);
}
