/* The standard interfaces of pools and price feeds. */
#include "analysis/markets.h"

#include "analysis/calls.h"
#include "analysis/value.h"

bool value_replies_to(const struct value *value, const char *names)
{
    return value && value->kind == VALUE_REPLY && call_is(value->step->call, names);
}

const struct value *balance_holder(const struct value *value)
{
    if (value_is(value, "balance") && value->count > 0)
        return value_plain(value->operands[0]);
    if (value_replies_to(value, "balanceOf"))
        return value_plain(call_argument(value->step->call, 0));
    return NULL;
}

bool value_is_own_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(balance_holder(value), "this");
}

/* API3's `read` is known by its replies. */
bool call_reads_dated_feed(const struct call *call)
{
    const GPtrArray *returns = call->function ? call->function->returns : NULL;

    if (call_is(call, "read") && returns && returns->len == 2)
        return g_str_equal(((const struct node *)returns->pdata[0])->type, "int224");
    return call_is(call, "latestRoundData getPriceUnsafe getEmaPriceUnsafe getReferenceData");
}

/* Uniswap 4 has no getters: its StateLibrary reads the pool's storage. */
bool step_reads_spot_price(const struct step *step)
{
    return call_is(step->call, SPOT_QUOTES) ||
           (call_is(step->call, "extsload") &&
            g_str_equal(step->frame->function->name, "getSlot0"));
}

unsigned reply_origins(const struct call *call)
{
    if (call_is(call, "balanceOf"))
        return FROM_BALANCE;
    bool is_curve_balance = call_is(call, "balances") && call->arguments->len == 1 &&
                            !type_is_address(call_argument(call, 0)->type);
    if (is_curve_balance || call_is(call, SPOT_QUOTES " " POOL_HOLDINGS " extsload"))
        return FROM_RESERVES;
    if (call_reads_dated_feed(call) || call_is(call, UNDATED_FEEDS " " AVERAGES " " KEPT_FEEDS))
        return FROM_ORACLE;
    return 0;
}
