/* A feed's price, used with no check that it is recent or that it is a price at all. */
#include "analysis/calls.h"
#include "analysis/markets.h"
#include "analysis/rule.h"
#include "analysis/search.h"

enum { ANSWER = 1, STARTED_AT, UPDATED_AT }; /* among the replies of latestRoundData */

/* Pyth replies with one struct, whose time is its only unsigned word. */
static bool is_time_of(const struct value *value, const void *context)
{
    const struct step *call = context;

    if (call->call->replies->len == 1)
        return value->kind == VALUE_OPERATION && value->name[0] == '.' &&
               value->operands[0]->step == call && g_str_equal(value->type, "uint256");
    return value->kind == VALUE_REPLY && value->step == call &&
           (value->number == STARTED_AT || value->number == UPDATED_AT);
}

static bool is_timestamp_reply(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, "latestTimestamp");
}

/* Whether the time meets the clock in some calculation, or is left for a caller to judge. */
static bool is_dated(const struct step *call)
{
    FOR_EACH (const struct value, value, call->entry->values)
        if (value->kind == VALUE_OPERATION && strchr("<>", value->name[0]) &&
            value->origins & FROM_TIME &&
            (value_find(value, is_time_of, call) || value_find(value, is_timestamp_reply, NULL)))
            return true;
    FOR_EACH (const struct value, result, call->entry->results)
        if (value_find(result, is_time_of, call) ||
            (result->step == call && g_str_has_prefix(result->type, "struct")))
            return true;
    return false;
}

static bool compares(const struct claim *claim, const void *price)
{
    return value_same(value_plain(claim->left), price) ||
           value_same(value_plain(claim->right), price);
}

void rule_stale_price(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const GPtrArray *replies = step->call->replies;
        if (!call_is(step->call, UNDATED_FEEDS " " DATED_FEEDS) || replies->len == 0)
            continue;

        const struct value *price = replies->pdata[replies->len > ANSWER ? ANSWER : 0];
        cJSON *finding = NULL;
        if (!value_use(price))
            continue;
        if (!is_dated(step))
            finding = audit_report(audit, "stale-price", step, NULL,
                                   "The price from %s is used however old it is. When the feed "
                                   "stops, an attacker can deal at the last price it gave.",
                                   step->call->name);
        else if (replies->len > ANSWER && !entry_comparing(entry, compares, price) &&
                 entry->results->len < 2)
            finding = audit_report(audit, "unchecked-price", step, NULL,
                                   "The price from %s is used even if it is zero or negative.",
                                   step->call->name);
        audit_evidence(finding, step, "the feed is read");
        audit_evidence(finding, value_use(price), "the price is relied on");
    }
}
