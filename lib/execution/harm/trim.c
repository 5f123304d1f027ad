#include "execution/harm/trim.h"

#include "execution/world/deploy.h"
#include "execution/world/outside.h"

#include <string.h>

static void note_named(GHashTable *named, const struct world *world, const struct action *action)
{
    struct abi_value leaves[LEAF_LIMIT];

    g_hash_table_add(named, (void *)action->sender);
    g_hash_table_add(named, (void *)action->to);
    if (action->inner)
        note_named(named, world, action->inner);
    for (unsigned i = action->function ? abi_leaves(action_arguments(action), leaves, LEAF_LIMIT)
                                       : 0;
         i-- > 0;)
        if (leaves[i].type->kind == ABI_ADDRESS)
            g_hash_table_add(named, (void *)world_account_at(world, word_read(leaves[i].at)));
}

static void note_terms(GHashTable *named, const struct world *world, const GArray *terms)
{
    for (guint i = 0; i < terms->len; i++) {
        const struct term *term = &g_array_index(terms, struct term, i);

        g_hash_table_add(named, (void *)term->holder);
        if (term->call)
            note_named(named, world, term->call);
    }
}

/* A call to an address without code succeeds here, and reverts in a test. */
static bool runs(struct machine *machine, const GPtrArray *script)
{
    FOR_EACH (const struct action, action, script)
        if ((action->kind == ACTION_CALL && !revm.code(machine->evm, &action->to->address).size) ||
            !machine_run(machine, action))
            return false;
    return true;
}

/* The branches of each call. A cut that changes them might keep the symptom and lose the cause, as
 * when a call fails for want of an approval. */
static GArray *course_of(const struct harm *harm, struct machine *machine)
{
    GArray *course = g_array_new(true, false, sizeof(unsigned));

    for (const GPtrArray *const *part = (const GPtrArray *[]){harm->attack, harm->epilogue, NULL};
         *part; part++)
        FOR_EACH (const struct action, action, *part) {
            machine_run(machine, action);
            g_array_append_val(course, machine->trace.branches);
        }
    return course;
}

static bool still_shows(const struct harm *harm, struct machine *machine, const GPtrArray *rest,
                        const GArray *course)
{
    if (!runs(machine, rest) || !harm_shows(harm, machine) || !runs(machine, harm->prelude))
        return false;

    g_autoptr(GArray) taken = course_of(harm, machine);
    return taken->len == course->len &&
           memcmp(taken->data, course->data, course->len * sizeof(unsigned)) == 0;
}

/* An attack may do without the initializer's call, but a fix that lets it run only once cannot. */
static bool brings_about(const struct action *action)
{
    return action->kind == ACTION_CALL ? action->function == initializer_of(action->to->artifact)
                                       : action->kind != ACTION_FUND;
}

/* From the last action to the first, so that each trial runs only what was kept after it. */
void harm_trim_set_up(struct harm *harm)
{
    const struct world *world = harm->world;
    g_autoptr(Machine) machine = machine_new(world, NULL);
    g_autofree struct moment *moments = g_new(struct moment, world->set_up->len + 1);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) script = harm_script(harm);

    for (guint i = 0; i < world->set_up->len; i++) {
        moments[i] = machine_now(machine);
        machine_run(machine, world->set_up->pdata[i]);
    }
    machine_run_all(machine, harm->prelude);

    g_autoptr(GArray) course = course_of(harm, machine);
    script_add_all(script, harm->epilogue);
    FOR_EACH (const struct action, action, script)
        note_named(named, world, action);
    note_terms(named, world, harm->left);
    note_terms(named, world, harm->right);
    harm->set_up = script_new();
    for (guint i = world->set_up->len; i-- > 0;) {
        const struct action *action = world->set_up->pdata[i];
        bool is_needed = brings_about(action) && g_hash_table_contains(named, action->to);

        machine_return_to(machine, moments[i]);
        if (!is_needed && still_shows(harm, machine, harm->set_up, course))
            continue;
        g_ptr_array_insert(harm->set_up, 0, action_ref(action));
        note_named(named, world, action);
    }
}

const char *harm_assumption(const struct harm *harm)
{
    const struct world *world = harm->world;
    const char *token_switch = outside_token_switch(world->variant);
    bool is_needed = world->variant == LATE_INITIALIZERS;

    FOR_EACH (const struct action, action, harm->set_up)
        is_needed |= (world->variant == FAILING_PAYMENTS && action->to == world->refuser) ||
                     (action->kind == ACTION_CALL && action->to->artifact->mock &&
                      g_strcmp0(action->function->signature, token_switch) == 0);
    return is_needed ? variant_assumption(world->variant) : NULL;
}
