/* The standard interfaces of pools and price feeds. */
#include "analysis/standards/markets.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"

bool value_replies_to(const struct value *value, const char *names)
{
    return value && value->kind == VALUE_REPLY && call_is(value->step->call, names);
}

const struct value *balance_holder(const struct value *value)
{
    if (value_is(value, OP_BALANCE) && value->count > 0)
        return value_plain(value->operands[0]);
    if (value_replies_to(value, "balanceOf"))
        return value_plain(call_argument(value->step->call, 0));
    return NULL;
}

bool value_is_own_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(balance_holder(value), OP_THIS);
}

bool call_is_to_interface(const struct call *call)
{
    return call->function && call->function->kind == NODE_FUNCTION &&
           call->function->parent->traits & IS_INTERFACE;
}

static const char *reply_name(const struct call *call, unsigned position)
{
    if (!call_is_to_interface(call) || position >= call->function->returns->len)
        return "";
    return ((const struct node *)call->function->returns->pdata[position])->name;
}

static const struct {
    const char *names;
    unsigned replies;
    struct dated_price reply;
} DATED_FEEDS[] = {
    {"latestRoundData", 5, {1, 3}},                                         /* Chainlink */
    {"getPriceUnsafe getEmaPriceUnsafe getReferenceData", 1, {0, 0}},       /* Pyth, Band */
    {"readWithAge readDataFeedWithId readDataFeedWithDapiName", 2, {0, 1}}, /* Chronicle, API3 */
    {"tryReadWithAge getDataBefore getCurrentValue", 3, {1, 2}},            /* Chronicle, Tellor */
    {"getDataBefore", 2, {0, 1}},
};

/* API3's `read` and DIA's `getValue` have common names, and are known by their replies. */
static bool is_known_by_type(const struct call *call)
{
    const GPtrArray *returns = call->function->returns;
    const char *type = returns->len == 2 ? ((const struct node *)returns->pdata[0])->type : "";

    return (call_is(call, "read") && g_str_equal(type, "int224")) ||
           (call_is(call, "getValue") && g_str_equal(type, "uint128"));
}

bool call_reads_dated_feed(const struct call *call, struct dated_price *reply)
{
    unsigned replies = call->function ? call->function->returns->len : 0;

    for (size_t i = 0; i < G_N_ELEMENTS(DATED_FEEDS); i++)
        if (replies == DATED_FEEDS[i].replies && call_is(call, DATED_FEEDS[i].names)) {
            *reply = DATED_FEEDS[i].reply;
            return true;
        }
    *reply = (struct dated_price){0, 1};
    return replies == 2 &&
           (is_known_by_type(call) ||
            (call->is_view && name_has_word(reply_name(call, 0), "price answer") &&
             name_has_word(reply_name(call, 1), "timestamp updated update publish")));
}

static bool names_spot_price(const struct call *call)
{
    if (!call_is_to_interface(call) || !call->is_view || call->function->traits & IS_PURE ||
        name_has_word(call->name, "twap average oracle at tick"))
        return false;
    return (name_has_word(call->name, "spot") && name_has_word(call->name, "price")) ||
           (g_str_has_prefix(reply_name(call, 0), "sqrtPrice") &&
            name_has_word(reply_name(call, 1), "tick"));
}

/* A Solidly pair's metadata starts with the decimals of its tokens. */
static unsigned first_reserve(const struct call *call)
{
    return call_is(call, "metadata") && call->function && call->function->returns->len == 7 ? 2 : 0;
}

static bool tells_holdings(const struct call *call)
{
    if (call_is(call, "balances"))
        return call->arguments->len == 1 && !type_is_address(call_argument(call, 0)->type);
    return call_is(call, POOL_HOLDINGS) || first_reserve(call) > 0 ||
           (call->is_view && name_has_word(reply_name(call, 0), "reserve reserves") &&
            name_has_word(reply_name(call, 1), "reserve reserves"));
}

bool value_is_reserve(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind != VALUE_REPLY || !(value->taint & FROM_RESERVES))
        return false;

    const struct call *call = value->step->call;
    return tells_holdings(call) && value->position >= first_reserve(call) &&
           value->position < first_reserve(call) + 2;
}

/* Uniswap 4 has no getters: its StateLibrary reads the pool's storage. */
bool step_reads_spot_price(const struct step *step)
{
    return call_is(step->call, SPOT_QUOTES) || (step->call && names_spot_price(step->call)) ||
           (call_is(step->call, "extsload") &&
            g_str_equal(step->frame->function->name, "getSlot0"));
}

static unsigned reply_taint(const struct call *call)
{
    struct dated_price reply;

    if (call_is(call, "balanceOf"))
        return FROM_BALANCE;
    if (tells_holdings(call) || names_spot_price(call) || call_is(call, SPOT_QUOTES " extsload"))
        return FROM_RESERVES;
    if (call_reads_dated_feed(call, &reply) ||
        call_is(call, UNDATED_FEEDS " " AVERAGES " " KEPT_FEEDS))
        return FROM_ORACLE;
    return 0;
}

void taint_replies(const struct entry *entry)
{
    FOR_EACH (struct value, value, entry->values)
        if (value->kind == VALUE_REPLY)
            value->taint |= reply_taint(value->step->call);
}

bool is_own_balance(const struct value *value)
{
    return value->taint & FROM_BALANCE && value_is(value_plain(balance_holder(value)), OP_THIS);
}
