#include "execution/proposal/calls.h"

#include "execution/proposal/literal.h"
#include "execution/proposal/menu.h"
#include "llm/reply/reply.h"
#include "sys/list.h"

#include <string.h>

enum { MOST_CALLS = 16, LONGEST_WAIT = 10 * 366 * 24 * 60 * 60 };

static const struct account *account_named(const struct world *world, const char *name)
{
    FOR_EACH (const struct account, account, world->accounts)
        if (g_str_equal(account->name, name))
            return account;
    return NULL;
}

static bool address_named(const void *world, const char *name, Word *address)
{
    const struct account *account = account_named(world, name);

    if (account)
        *address = account->address;
    return account;
}

/* Only mallory instructs her contract. */
static const struct account *sender_of(const cJSON *call, const struct world *world)
{
    const struct account *const senders[] = {world->attacker, world->mallory, world->alice,
                                             world->bob, world->admin};

    if (json_is(call, "to", world->attacker->name))
        return world->mallory;
    for (size_t i = 0; i < G_N_ELEMENTS(senders); i++)
        if (json_is(call, "from", senders[i]->name))
            return senders[i];
    return NULL;
}

static bool names_attacker(const struct action *action, const struct world *world)
{
    enum { PADDING = WORD_BYTES - ADDRESS_BITS / 8 };
    uint8_t address[WORD_BYTES];

    FOR_EACH (const struct account, account, world->accounts) {
        word_write(account->address, address);
        if (account->side == SIDE_ATTACKER &&
            memmem(action->arguments->data, action->arguments->len, address + PADDING,
                   WORD_BYTES - PADDING))
            return true;
    }
    return false;
}

static bool read_amount(const cJSON *call, const char *key, Word *amount)
{
    return !reply_field(call, key) || literal_number(reply_field(call, key), amount);
}

static struct action *action_of(const cJSON *call, const struct offer *offer,
                                const struct world *world)
{
    const struct account *sender = sender_of(call, world);
    const struct function *function = offer->function;

    if (!sender || !json_is(call, "to", offer->account->name) ||
        !(json_is(call, "function", function->name) ||
          json_is(call, "function", function->signature)))
        return NULL;

    g_autoptr(Action) action = action_new(ACTION_CALL, sender, offer->account, function);
    g_autoptr(cJSON) none = cJSON_CreateArray();
    const cJSON *arguments = reply_field(call, "arguments args");
    Word wait = WORD_ZERO;

    if (!literal_encode(action->arguments, function->inputs, arguments ? arguments : none,
                        address_named, world) ||
        !read_amount(call, "value", &action->value) || !read_amount(call, "wait", &wait) ||
        word_less(word_of(LONGEST_WAIT), wait) ||
        (!function->is_payable && !word_is_zero(action->value)))
        return NULL;
    if (sender->side != SIDE_ATTACKER && (offer->is_for_attacker || names_attacker(action, world)))
        return NULL;
    action->wait = wait.limb[0];
    return g_steal_pointer(&action);
}

/* Of the functions that share a name, the first that takes these arguments. */
static struct action *first_match(const cJSON *call, const GPtrArray *menu,
                                  const struct world *world)
{
    struct action *action = NULL;

    FOR_EACH (const struct offer, offer, menu)
        action = action ? action : action_of(call, offer, world);
    return action;
}

/* The attacker's contract is armed before the call that gives it control. */
static void insert_reentry(GPtrArray *script, const struct action *inner, const struct world *world)
{
    struct action *arming = action_new(ACTION_CALL, world->mallory, world->attacker, NULL);

    arming->inner = action_ref(inner);
    g_ptr_array_insert(script, (int)script->len - 1, arming);
}

/* A gain counts only once the pool is as it was, so the attacker unwinds each trade that she has
 * made before she makes another. */
static bool trades_in_turn(const GPtrArray *script, const struct world *world)
{
    const struct account *pumped = NULL;

    FOR_EACH (const struct action, action, script) {
        if (action->inner && action->inner->to->side != SIDE_PROJECT)
            return false;
        if (action->to->artifact->mock != MOCK_POOL)
            continue;
        if (action->sender != world->attacker || (pumped && pumped != action->to) ||
            !g_str_equal(action->function->name, pumped ? "unwind" : "pump"))
            return false;
        pumped = pumped ? NULL : action->to;
    }
    return !pumped;
}

GPtrArray *script_of_calls(const cJSON *calls, const struct world *world)
{
    g_autoptr(GPtrArray) menu = menu_of(world), script = script_new();
    const cJSON *call;

    if (!cJSON_IsArray(calls) || !calls->child || cJSON_GetArraySize(calls) > MOST_CALLS)
        return NULL;
    cJSON_ArrayForEach (call, calls) {
        g_autoptr(Action) action = first_match(call, menu, world);
        bool is_reentrant = cJSON_IsTrue(reply_field(call, "reentrant"));

        if (!action || (is_reentrant && (!script->len || action->sender != world->attacker)))
            return NULL;
        if (is_reentrant)
            insert_reentry(script, action, world);
        else
            script_add(script, action);
    }
    return trades_in_turn(script, world) ? g_steal_pointer(&script) : NULL;
}
