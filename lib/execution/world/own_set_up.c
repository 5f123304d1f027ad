#include "execution/world/own_set_up.h"

#include "execution/machine/failure.h"
#include "execution/world/deploy.h"
#include "execution/world/outside.h"
#include "sys/error.h"

#include <string.h>

/* By its code, or behind a proxy by the getter's type. */
static const struct artifact *audited_contract(const struct world *world,
                                               const struct abi_type *type, Word address)
{
    const struct code *code =
        codebase_recognise(world->codebase, revm.code(world->machine->evm, &address));

    if (code && code->artifact->model)
        return code->artifact;
    FOR_EACH (const struct artifact, artifact, world->codebase->contracts)
        if (g_str_has_prefix(type->declared, "contract ") &&
            g_str_equal(strchr(type->declared, ' ') + 1, artifact->name))
            return artifact;
    return NULL;
}

static void take_getter(struct world *world, const struct function *getter)
{
    g_autoptr(Action) question = action_new(ACTION_CALL, NULL, world->admin, getter);
    Word address = machine_ask(world->machine, question);

    if (world_account_at(world, address) || !revm.code(world->machine->evm, &address).size)
        return;

    const struct artifact *artifact =
        audited_contract(world, getter->outputs->members->pdata[0], address);
    struct account *account =
        world_add_account(world, getter->name, address, artifact ? SIDE_PROJECT : SIDE_OUTSIDE,
                          artifact ? artifact : world->codebase->mocks[MOCK_TOKEN]);
    g_autoptr(Action) supply = CALL(NULL, account, "totalSupply()", {WORD_ZERO});

    world_do(world, action_new(ACTION_NAME, world->admin, account, getter));
    if (artifact)
        admit_contract(world, account);
    else if (machine_run(world->machine, supply))
        world_add_asset(world, account, true);
}

static bool refuse(const struct world *world, const struct function *function, GError **error)
{
    g_autofree char *failure = describe_failure(&world->machine->trace, function);

    return fail(error, "the set-up contract failed: %s", failure);
}

bool run_own_set_up(struct world *world, GError **error)
{
    const struct artifact *artifact = world->codebase->set_up;

    if (!artifact->constructor || artifact->constructor->inputs->members->len)
        return fail(error, "the constructor of SetUp must take no arguments");

    g_autoptr(Action) creation = world_creation(world, world->admin, artifact);
    creation->value = word_units(artifact->constructor->is_payable ? USER_FUNDS : 0, 18);
    if (!machine_run(world->machine, creation))
        return refuse(world, artifact->constructor, error);

    /* It owns what it has deployed, so from here on it is the admin. */
    struct account *admin =
        world_keep_creation(world, g_steal_pointer(&creation), "deployer", SIDE_ADMIN);
    admin->operator= world->admin;
    world->admin = admin;
    FOR_EACH (const struct function, getter, artifact->functions)
        if (getter->is_view && !getter->inputs->members->len &&
            g_str_equal(getter->outputs->spelling, "(address)"))
            take_getter(world, getter);

    const struct function *fund = artifact_function(artifact, "fund(address)");
    for (const struct account *const *holder = HOLDERS(world) + 1; fund && *holder; holder++)
        if (!world_do(world, CALL(admin->operator, admin, fund->signature, {(*holder)->address})))
            return refuse(world, fund, error);
    FOR_EACH (struct artifact, contract, world->codebase->contracts)
        if (!world_instance_of(world, contract))
            g_hash_table_insert(world->failures, contract,
                                g_strdup("no getter of SetUp returns it"));
    return true;
}
