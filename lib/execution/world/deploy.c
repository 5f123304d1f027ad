#include "execution/world/deploy.h"

#include "analysis/ast/words.h"
#include "analysis/ir/value.h"
#include "execution/guess/repair.h"
#include "execution/machine/failure.h"
#include "execution/world/casting.h"
#include "execution/world/configure.h"

#include <string.h>

enum { GUESSES = 40, PASSES = 3 };

bool function_initializes(const struct function *function)
{
    return !function->is_view && function->kind == FUNCTION_NAMED &&
           name_has_word(function->name, "initialize initialise init") &&
           g_regex_match_simple("^_*(init|\\w+_init$)", function->name, 0, 0);
}

const struct function *initializer_of(const struct artifact *artifact)
{
    const struct function *found = NULL;

    FOR_EACH (const struct function, function, artifact->functions) {
        bool is_plain = word_among(function->name, "initialize initialise init");
        bool was_plain = found && word_among(found->name, "initialize initialise init");

        if (function_initializes(function) &&
            (!found || is_plain > was_plain ||
             (is_plain == was_plain &&
              function->inputs->members->len > found->inputs->members->len)))
            found = function;
    }
    return found;
}

static bool constructor_locks(const struct function *initializer)
{
    if (initializer && initializer->entry)
        FOR_EACH_STEP (mark, STEP_WRITE, initializer->entry)
            if (mark->once && mark->place->slot && mark->place->slot->writes &&
                value_is_at_least(value_plain(mark->value), 1))
                FOR_EACH (const struct step, write, mark->place->slot->writes)
                    if (write->entry->kind == ENTRY_CONSTRUCTOR &&
                        value_is_at_least(value_plain(write->value), 1))
                        return true;
    return false;
}

static bool wants_proxy(const struct artifact *artifact)
{
    FOR_EACH (const struct node, base, artifact->node->parameters)
        if (strstr(base->name, "Initializable") || strstr(base->name, "Upgradeable"))
            return initializer_of(artifact);
    return constructor_locks(initializer_of(artifact));
}

bool is_initialized_late(const struct artifact *artifact)
{
    return initializer_of(artifact) && !wants_proxy(artifact);
}

void admit_contract(struct world *world, const struct account *contract)
{
    g_hash_table_remove(world->failures, contract->artifact);
    g_ptr_array_add(world->contracts, (void *)contract);
    if (artifact_function(contract->artifact, "balanceOf(address)"))
        world_add_asset(world, (struct account *)contract, false);
}

/* The address that create2 gives depends on the code's metadata, so it would differ in a test. */
void adopt_children(struct world *world)
{
    const struct trace trace = world->machine->trace;

    for (unsigned i = 0; !trace.has_salted && i < trace.child_count; i++) {
        const struct code *code =
            codebase_recognise(world->codebase, revm.code(world->machine->evm, &trace.children[i]));
        g_autofree char *name = code ? g_strconcat("created", code->artifact->name, NULL) : NULL;

        if (code && code->artifact->model && !world_account_at(world, trace.children[i]))
            admit_contract(world, world_add_account(world, name, trace.children[i], SIDE_PROJECT,
                                                    code->artifact));
    }
}

/* Runs it with arguments that it accepts, or notes why it cannot be. Takes `blank`. */
static struct action *get_through(struct world *world, struct guesser *guesser,
                                  struct action *blank)
{
    g_autoptr(Action) owned = blank;
    const struct function *function = blank->function;

    cast_parameters(world, function, true);

    enum attention attention = machine_watch(world->machine, WATCH_EVERYTHING);
    struct action *done = persist(guesser, blank, GUESSES);

    if (!done)
        g_hash_table_insert(world->failures, (void *)function->artifact,
                            describe_failure(&world->machine->trace, function));
    machine_watch(world->machine, attention);
    return done;
}

static void put_behind_proxy(struct world *world, const struct account *logic)
{
    struct action *creation =
        world_creation(world, world->admin, world->codebase->mocks[MOCK_PROXY]);

    action_encode(creation, &(struct argument){logic->address});
    machine_run(world->machine, creation);

    struct account *proxy =
        world_keep_creation(world, creation, logic->artifact->name, SIDE_PROJECT);
    proxy->artifact = logic->artifact;
    proxy->logic = logic;
}

static void construct(struct world *world, struct guesser *guesser, const struct artifact *artifact)
{
    bool is_proxied = wants_proxy(artifact);
    g_autofree char *name = g_strconcat(artifact->name, is_proxied ? "Logic" : "", NULL);

    cast_fixed_addresses(world, artifact);

    struct action *creation =
        get_through(world, guesser, world_creation(world, world->admin, artifact));
    if (!creation)
        return;

    const struct account *account = world_keep_creation(world, creation, name, SIDE_PROJECT);
    adopt_children(world);
    if (is_proxied)
        put_behind_proxy(world, account);
    else if (!initializer_of(artifact))
        admit_contract(world, account);
}

static void initialize(struct world *world, struct guesser *guesser, const struct account *account)
{
    struct action *call = get_through(
        world, guesser,
        action_new(ACTION_CALL, world->admin, account, initializer_of(account->artifact)));

    if (!call)
        return;
    g_ptr_array_add(world->set_up, call);
    adopt_children(world);
    admit_contract(world, account);
}

/* Where all that are left wait for each other, the first goes ahead with stubs. */
static void construct_all(struct world *world, struct guesser *guesser)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();

    FOR_EACH (struct artifact, artifact, world->codebase->contracts)
        if (!artifact->constructor || !artifact->creation.bytes->len)
            g_hash_table_insert(
                world->failures, artifact,
                g_strdup(artifact->constructor
                             ? "it is abstract"
                             : "its constructor takes a type that cannot be made up"));
        else if (!world_instance_of(world, artifact))
            g_ptr_array_add(waiting, artifact);
    while (waiting->len > 0) {
        guint next = 0;

        while (
            next < waiting->len &&
            casting_must_wait(world, ((const struct artifact *)waiting->pdata[next])->constructor))
            next++;
        construct(world, guesser, g_ptr_array_steal_index(waiting, next % waiting->len));
    }
}

void deploy_contracts(struct world *world, struct guesser *guesser)
{
    for (int pass = 0; pass < PASSES; pass++) {
        construct_all(world, guesser);
        grant_approvals(world);
        FOR_EACH (const struct artifact, artifact, world->codebase->contracts) {
            const struct account *account = world_instance_of(world, artifact);

            if (account && !g_ptr_array_find(world->contracts, account, NULL) &&
                (account->logic || world->variant != LATE_INITIALIZERS))
                initialize(world, guesser, account);
        }
    }

    /* A function that is named as an initializer need not be one. */
    FOR_EACH (const struct artifact, artifact, world->codebase->contracts) {
        const struct account *account = world_instance_of(world, artifact);

        if (account && !account->logic && !g_ptr_array_find(world->contracts, account, NULL))
            admit_contract(world, account);
    }
}
