#include "execution/world/configure.h"

#include "analysis/ast/words.h"
#include "execution/guess/repair.h"
#include "execution/world/casting.h"
#include "execution/world/deploy.h"
#include "execution/world/outside.h"
#include "execution/world/usage.h"

enum { GUESSES = 6, PASSES = 2 };

#define FILLS "set update change configure config enable activate open start launch"
#define ADDS "add register whitelist allow authorize grant create deploy unpause init initialize"
#define HARMS                                                                                      \
    "owner ownership admin pending pause paused upgrade blacklist blacklisted blocklist deny ban " \
    "block blocked freeze frozen disable disabled stop emergency shutdown remove revoke role "     \
    "restricted lock locked migration"
#define LISTS_USERS "whitelist whitelisted allowlist allowed kyc member user"

static bool calls_into(const struct account *caller, const struct account *callee)
{
    FOR_EACH (const struct function, function, callee->artifact->functions)
        if (function->is_restricted && caller != callee &&
            contract_calls(caller->artifact->model, function->name))
            return true;
    return false;
}

/* The admin, and the contracts that call what this one restricts. */
static GPtrArray *trusted_by(const struct world *world, const struct account *contract)
{
    GPtrArray *trusted = g_ptr_array_new();

    g_ptr_array_add(trusted, (void *)world->admin);
    FOR_EACH (struct account, caller, world->contracts)
        if (calls_into(caller, contract))
            g_ptr_array_add(trusted, caller);
    return trusted;
}

static void grant_roles(struct world *world, const struct account *contract)
{
    g_autoptr(GPtrArray) trusted = trusted_by(world, contract);

    FOR_EACH (const struct function, getter, contract->artifact->functions) {
        if (!getter->is_view || getter->inputs->members->len ||
            !g_str_equal(getter->outputs->spelling, "(bytes32)") ||
            name_has_word(getter->name, "typehash hash separator uuid slot root default "
                                        "blacklisted blacklist restricted frozen"))
            continue;

        g_autoptr(Action) question = action_new(ACTION_CALL, NULL, contract, getter);
        Word role = machine_ask(world->machine, question);
        FOR_EACH (const struct account, holder, trusted)
            world_do(world, CALL(world->admin, contract, "grantRole(bytes32,address)", {role},
                                 {holder->address}));
    }
}

static bool begins_with(const char *name, const char *verbs)
{
    g_autofree char *first = g_strdup(name + (*name == '_'));
    char *end = first + (*first != '\0');

    while (g_ascii_islower(*end))
        end++;
    *end = '\0';
    return name_has_word(first, verbs);
}

static bool names_one_contract(const struct world *world, const struct action *action)
{
    const struct account *named = g_str_equal(action->function->inputs->spelling, "(address)")
                                      ? world_account_at(world, word_read(action->arguments->data))
                                      : NULL;

    return named && named->side == SIDE_PROJECT && named != action->to &&
           named ==
               g_hash_table_lookup(world->casting, action->function->inputs->members->pdata[0]);
}

/* A setting that the deployment chose stays, but for a stand-in for a contract that came later. */
static void apply(struct world *world, struct guesser *guesser, const struct account *contract,
                  const struct function *function)
{
    g_autoptr(Action) blank = action_new(ACTION_CALL, world->admin, contract, function);
    struct moment before = machine_now(world->machine);
    struct action *done = persist(guesser, blank, GUESSES);
    unsigned events = world->machine->trace.events;

    if (done && events & EVENT_CHANGED &&
        (!(events & EVENT_OVERWROTE) || begins_with(function->name, ADDS) ||
         names_one_contract(world, done))) {
        g_ptr_array_add(world->set_up, done);
        g_hash_table_add(world->lessons,
                         g_strconcat(contract->name, ".", function->signature, NULL));
        adopt_children(world);
    } else {
        action_unref(done);
        machine_return_to(world->machine, before);
    }
}

/* The address in `setMinter(address, bool)` or `addKeeper(address)`, if nothing else suits it. */
static const struct abi_type *member_parameter(const struct world *world,
                                               const struct function *function)
{
    const char *inputs = function->inputs->spelling;
    bool enlists =
        word_among(inputs, "(address,bool) (address[],bool)") ||
        (word_among(inputs, "(address) (address[])") && begins_with(function->name, ADDS));
    const struct abi_type *type = enlists ? function->inputs->members->pdata[0] : NULL;

    type = type && type->element ? type->element : type;
    return type && g_hash_table_lookup(world->casting, type) == world->admin ? type : NULL;
}

static void call_setter(struct world *world, struct guesser *guesser,
                        const struct account *contract, const struct function *function)
{
    cast_parameters(world, function, true);

    const struct abi_type *member = member_parameter(world, function);
    g_autoptr(GPtrArray) members = member ? trusted_by(world, contract) : g_ptr_array_new();

    if (!member)
        apply(world, guesser, contract, function);
    if (member && name_has_word(function->name, LISTS_USERS)) {
        g_ptr_array_add(members, (void *)world->alice);
        g_ptr_array_add(members, (void *)world->bob);
    }
    FOR_EACH (struct account, account, members) {
        g_hash_table_insert(world->casting, (void *)member, account);
        apply(world, guesser, contract, function);
    }
}

static bool is_setter(const struct world *world, const struct account *contract,
                      const struct function *function)
{
    g_autofree char *lesson = g_strconcat(contract->name, ".", function->signature, NULL);
    bool is_open_setter =
        begins_with(function->name, "set") && g_str_equal(function->inputs->spelling, "(address)");
    bool is_factory = begins_with(function->name, "create deploy");

    return function->entry && !function->is_view &&
           !g_hash_table_contains(world->lessons, lesson) &&
           (function->is_restricted || is_open_setter || is_factory) &&
           begins_with(function->name, FILLS " " ADDS) && !name_has_word(function->name, HARMS) &&
           !word_among(function->name, "initialize init") &&
           !(world->variant == LATE_INITIALIZERS && function_initializes(function));
}

static void hand_out(struct world *world, const struct asset *asset)
{
    Word held = machine_holding(world->machine, world->admin, asset);
    Word share = word_units(USER_FUNDS, asset->decimals), tenth = word_divide(held, word_of(10));
    const char *means = word_is_zero(held) ? "mint(address,uint256)" : "transfer(address,uint256)";

    if (!word_is_zero(held) && word_less(tenth, share))
        share = tenth;
    for (const struct account *const *holder = HOLDERS(world); *holder; holder++)
        if (*holder != world->admin || word_is_zero(held))
            world_do(world, CALL(world->admin, asset->token, means, {(*holder)->address}, {share}));
}

void configure_contracts(struct world *world, struct guesser *guesser)
{
    for (int pass = 0; pass < PASSES; pass++) {
        guint count = world->contracts->len; /* what a factory makes waits for the next pass */

        for (guint i = 0; i < count; i++) {
            const struct account *contract = world->contracts->pdata[i];

            if (g_hash_table_add(world->lessons, g_strdup(contract->name)))
                grant_roles(world, contract);
            FOR_EACH (const struct function, function, contract->artifact->functions)
                if (is_setter(world, contract, function))
                    call_setter(world, guesser, contract, function);
        }
        grant_approvals(world);
    }
    FOR_EACH (const struct account, contract, world->contracts)
        if (contract->asset && artifact_is_erc20(contract->artifact))
            hand_out(world, &world->assets[contract->asset]);
}

static bool pulls_tokens(const struct account *account)
{
    const struct contract *model = account->side == SIDE_PROJECT ? account->artifact->model : NULL;

    return model &&
           (contract_calls(model, "transferFrom") || contract_calls(model, "safeTransferFrom") ||
            contract_calls(model, "burnFrom"));
}

static void approve(struct world *world, const struct account *token, const struct account *spender)
{
    bool is_nft = artifact_function(token->artifact, "ownerOf(uint256)");
    const char *means = is_nft ? "setApprovalForAll(address,bool)" : "approve(address,uint256)";

    if (token == spender ||
        !g_hash_table_add(world->lessons, g_strconcat(token->name, " to ", spender->name, NULL)))
        return;
    for (const struct account *const *holder = HOLDERS(world); *holder; holder++)
        world_do(world, CALL(*holder, token, means, {spender->address}, {WORD_MAX}));
}

void grant_approvals(struct world *world)
{
    FOR_EACH (const struct account, spender, world->accounts)
        if (pulls_tokens(spender) && world_instance_of(world, spender->artifact) != NULL &&
            (spender->logic || world_instance_of(world, spender->artifact)->logic != spender))
            for (unsigned i = 1; i < world->asset_count; i++)
                approve(world, world->assets[i].token, spender);
}
