#include "analysis/standards/markets.h"

#include "analysis/ast/words.h"
#include "analysis/ir/value.h"
#include "analysis/standards/calls.h"

const struct value *balance_holder(const struct value *value)
{
    if (value_is(value, OP_BALANCE) && value->count > 0)
        return value_plain(value->operands[0]);
    if (value && value->kind == VALUE_REPLY)
        return value_plain(call_marked(value->step->call, ROLE_BALANCE, MARK_ACCOUNT));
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

/* The price of a past round is meant to be old. */
static bool asks_for_present(const struct call *call)
{
    const struct value *round = value_plain(call_marked(call, ROLE_FEED, MARK_ROUND));

    return !round || value_replies_to(round, ROLE_FEED_ROUND);
}

bool call_reads_dated_feed(const struct call *call, struct dated_price *reply)
{
    const struct meaning *feed = call_meaning(call, ROLE_FEED);

    if (feed) {
        int price = pattern_find(&feed->replies, MARK_PRICE);
        int time = pattern_find(&feed->replies, MARK_TIME);

        *reply = (struct dated_price){price, time < 0 ? price : time,
                                      pattern_find(&feed->replies, MARK_STARTED)};
        return asks_for_present(call);
    }
    *reply = (struct dated_price){0, 1, -1};
    return call->is_view && call->replies->len == 2 &&
           name_has_word(reply_name(call, 0), "price answer") &&
           name_has_word(reply_name(call, 1), "timestamp updated update publish");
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

static bool names_reserves(const struct call *call)
{
    return call->is_view && name_has_word(reply_name(call, 0), "reserve reserves") &&
           name_has_word(reply_name(call, 1), "reserve reserves");
}

bool value_is_reserve(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_REPLY && value->taint & FROM_RESERVES &&
           (value_is_marked_reply(value, ROLE_RESERVES, MARK_RESERVE) ||
            (value->position < 2 && names_reserves(value->step->call)));
}

/* A pool may have no getters, and a library that reads its storage in their stead. */
bool step_reads_spot_price(const struct step *step)
{
    return call_is(step->call, ROLE_SPOT_PRICE) || (step->call && names_spot_price(step->call)) ||
           (call_is(step->call, ROLE_POOL_STORAGE) &&
            name_has_role(step->frame->function->name, ROLE_SPOT_PRICE));
}

static unsigned reply_taint(const struct call *call)
{
    struct dated_price reply;

    if (call_is(call, ROLE_BALANCE))
        return FROM_BALANCE;
    if (call_is(call, ROLE_RESERVES) || call_is(call, ROLE_SPOT_PRICE) ||
        call_is(call, ROLE_POOL_STORAGE) || names_reserves(call) || names_spot_price(call))
        return FROM_RESERVES;
    if (call_is(call, ROLE_FEED) || call_is(call, ROLE_UNDATED_FEED) ||
        call_is(call, ROLE_CHECKED_FEED) || call_is(call, ROLE_AVERAGE) ||
        call_reads_dated_feed(call, &reply))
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
