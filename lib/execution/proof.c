#include "execution/proof.h"

#include "execution/foundry/speller.h"
#include "execution/foundry/test.h"
#include "execution/harm/trim.h"

static cJSON *proof_new(const char *state)
{
    cJSON *proof = cJSON_CreateObject();

    json_set_string(proof, "state", state);
    return proof;
}

cJSON *proof_not_reproduced(void)
{
    return proof_new("not_reproduced");
}

cJSON *proof_not_run(const char *reason)
{
    cJSON *proof = proof_new("not_run");

    json_set_string(proof, "reason", reason);
    return proof;
}

static cJSON *add_call(cJSON *calls, struct speller *speller, const struct action *action)
{
    cJSON *call = cJSON_CreateObject();
    struct abi_value values = action_arguments(action);

    json_set_string(call, "from", action->sender->name);
    json_set_string(call, "to", action->to->name);
    json_set_string(call, "function", action->function->name);

    cJSON *arguments = json_set(call, "arguments", cJSON_CreateArray());
    for (unsigned i = 0; i < abi_count(values); i++)
        json_append_string(arguments, spell_plainly(speller, abi_part(values, i)));
    if (!word_is_zero(action->value)) {
        const char *value = spell_ether(speller, action->value);

        json_set_string(call, "value",
                        g_str_has_suffix(value, "ether")
                            ? value
                            : arena_printf(speller->arena, "%s wei", value));
    }
    if (action->wait)
        json_set_number(call, "wait", (double)action->wait);
    cJSON_AddItemToArray(calls, call);
    return call;
}

/* The call that the attacker's contract is armed with is shown where it is made. */
static cJSON *calls_of(const struct harm *harm)
{
    struct speller speller = speller_new(harm->world);
    cJSON *calls = cJSON_CreateArray();
    const struct action *armed = NULL;

    FOR_EACH (const struct action, action, harm->prelude)
        if (action->kind == ACTION_CALL)
            add_call(calls, &speller, action);
    FOR_EACH (const struct visit, visit, harm->visits) {
        armed = visit->action->inner ? visit->action->inner : armed;
        if (!visit->action->inner)
            add_call(calls, &speller, visit->action);
        if (armed && visit->trace.events & EVENT_REENTERED)
            json_set_bool(add_call(calls, &speller, armed), "reentrant", true);
    }
    FOR_EACH (const struct action, action, harm->epilogue)
        add_call(calls, &speller, action);
    speller_clear(&speller);
    return calls;
}

static void add_balance(cJSON *balances, const struct account *account, const struct asset *asset,
                        Word before, Word after)
{
    cJSON *balance = cJSON_CreateObject();
    g_autofree char *was = word_decimal(before, asset->decimals),
                    *is = word_decimal(after, asset->decimals);

    json_set_string(balance, "account", account->name);
    json_set_string(balance, "asset", asset_name(asset));
    json_set_string(balance, "before", was);
    json_set_string(balance, "after", is);
    cJSON_AddItemToArray(balances, balance);
}

/* Those that the attack changes. The machine is at the end of the prelude. */
static cJSON *balances_of(const struct harm *harm, struct machine *machine)
{
    const struct world *world = harm->world;
    g_autofree Word *before = g_new(Word, (size_t)world->accounts->len * world->asset_count);
    cJSON *balances = cJSON_CreateArray();
    Word *next = before;

    FOR_EACH (const struct account, account, world->accounts)
        for (unsigned i = 0; i < world->asset_count; i++)
            *next++ = machine_holding(machine, account, &world->assets[i]);
    machine_run_all(machine, harm->attack);
    next = before;
    FOR_EACH (const struct account, account, world->accounts)
        for (unsigned i = 0; i < world->asset_count; i++, next++) {
            Word after = machine_holding(machine, account, &world->assets[i]);

            if (!word_equal(*next, after) && account->side != SIDE_OUTSIDE)
                add_balance(balances, account, &world->assets[i], *next, after);
        }
    return balances;
}

/* Whether the attacker ever lays out as much of an asset as a user has. */
static bool borrows(const struct harm *harm, struct machine *machine)
{
    const struct world *world = harm->world;
    struct moment start = machine_now(machine);
    bool has_borrowed = false;

    for (const struct asset *asset = world->assets; asset < world->assets + world->asset_count;
         asset++) {
        double funds = machine_worth(machine, world->attacker, asset);

        FOR_EACH (const struct action, action, harm->attack) {
            machine_run(machine, action);
            has_borrowed |= asset->is_priced &&
                            funds - machine_worth(machine, world->attacker, asset) >= USER_FUNDS;
        }
        machine_return_to(machine, start);
    }
    return has_borrowed;
}

static cJSON *assumptions_of(const struct harm *harm, struct machine *machine)
{
    cJSON *assumes = cJSON_CreateArray();
    bool is_alone = !harm_has_call_by(harm, SIDE_USER) && !harm_has_call_by(harm, SIDE_ADMIN) &&
                    !harm_waits(harm);

    if (harm_assumption(harm))
        json_append_string(assumes, harm_assumption(harm));
    FOR_EACH (const struct action, action, harm->attack)
        if (action->sender->side >= SIDE_PROJECT) {
            g_autofree char *caller =
                g_strdup_printf("%s calls %s", action->sender->name, action->function->name);

            json_append_string(assumes, caller);
        }
    if (harm_trades(harm))
        json_append_string(assumes, "a pool of 1000 tokens and 1000 ether");
    if (borrows(harm, machine))
        json_append_string(assumes, is_alone ? "a loan for one transaction"
                                             : "an attacker with large funds of her own");
    if (harm->kind == HARM_GAIN && !is_alone && !harm_waits(harm))
        json_append_string(assumes,
                           harm->events & EVENT_REENTERED
                               ? "the victim calls the attacker's contract, or one that pays it"
                               : "the attacker can place calls before and after the victim's");
    return assumes;
}

cJSON *proof_reproduced(struct harm *harm)
{
    cJSON *proof = proof_new("reproduced");
    g_autoptr(Machine) machine = machine_new(harm->world, harm->world->machine);

    if (!harm->set_up)
        harm_trim_set_up(harm);

    g_autofree char *source = test_source(harm);
    machine_run_all(machine, harm->prelude);
    json_set_string(proof, "harm", harm->text);
    json_set(proof, "calls", calls_of(harm));
    json_set(proof, "assumes", assumptions_of(harm, machine));
    json_set(proof, "balances", balances_of(harm, machine));
    json_set_string(proof, "test_source", source);
    return proof;
}
