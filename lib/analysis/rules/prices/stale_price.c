/* A feed's price, used with no check that it is recent or that it is a price at all. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"

enum { SLOWEST_HEARTBEAT = 3 * 24 * 60 * 60 }; /* feeds of shares rest over a weekend */

/* Pyth and Band reply with one struct. */
static bool is_time_of(const struct value *value, const void *context)
{
    const struct step *call = context;
    unsigned replies = call->call->replies->len;
    struct dated_price reply;

    if (value_replies_to(value, ROLE_FEED_TIME))
        return true;
    if (replies == 1)
        return value_is(value, OP_MEMBER) && value->operands[0]->step == call &&
               !value_is_member(value, "rate") && g_str_equal(value->type, "uint256");
    return value->kind == VALUE_REPLY && value->step == call &&
           call_reads_dated_feed(call->call, &reply) &&
           (value->position == reply.time || (int)value->position == reply.started);
}

/* Whether the value grows (1) or shrinks (-1) with the feed's time; 0 if that is not plain. */
static int slope(const struct value *value, const struct step *call)
{
    value = value_plain(value);
    if (is_time_of(value, call))
        return 1;
    if (!value_is_binary(value, OP_ADD) && !value_is_binary(value, OP_SUB))
        return 0;
    for (unsigned i = 0; i < 2; i++)
        if (value_find(value->operands[i], is_time_of, call))
            return (i == 1 && value_is(value, OP_SUB) ? -1 : 1) * slope(value->operands[i], call);
    return 0;
}

static bool is_too_long(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_at_least(value, SLOWEST_HEARTBEAT + 1);
}

static bool meets_clock(const struct value *comparison, const struct step *call)
{
    return op_is_ordering(comparison->op) && comparison->taint & FROM_TIME &&
           value_find(comparison, is_time_of, call);
}

struct dating {
    const struct step *call;
    const struct value *comparison;
};

static bool is_side_of(const struct value *comparison, const struct value *side)
{
    return comparison->operands[0] == side || comparison->operands[1] == side;
}

/* The call goes on only if the price is old enough: the test is the wrong way round. */
static bool demands_age(const struct predicate *predicate, const void *context)
{
    const struct dating *dating = context;

    return predicate->check->required && predicate->relation >= BELOW &&
           is_side_of(dating->comparison, predicate->left) &&
           is_side_of(dating->comparison, predicate->right) &&
           slope(predicate->left, dating->call) > slope(predicate->right, dating->call);
}

static bool holds_against_clock(const struct predicate *predicate, const void *slot)
{
    return predicate->relation >= BELOW &&
           (predicate->left->taint | predicate->right->taint) & FROM_TIME &&
           (value_reading(predicate->left, slot) || value_reading(predicate->right, slot));
}

static bool is_dated_later(const struct step *call)
{
    FOR_EACH_STEP (write, STEP_WRITE, call->entry) {
        if (!is_time_of(value_plain(write->value), call))
            continue;
        FOR_EACH (const struct step, read, write->place->slot->reads)
            if (entry_comparing(read->entry, holds_against_clock, write->place->slot))
                return true;
    }
    return false;
}

/* Whether the time is held against the clock, now or from storage, or is left for a caller to
 * judge. */
static bool is_dated(const struct step *call, bool wants_fresh)
{
    FOR_EACH (const struct value, value, call->entry->values)
        if (meets_clock(value, call) &&
            !(wants_fresh &&
              (value_find(value, is_too_long, NULL) ||
               entry_comparing(call->entry, demands_age, &(struct dating){call, value}))))
            return true;
    FOR_EACH (const struct value, result, call->entry->results)
        if (value_find(result, is_time_of, call) ||
            (result->step == call && g_str_has_prefix(result->type, "struct")))
            return true;
    return is_dated_later(call);
}

/* The feed of a rollup's sequencer answers 0 for up and 1 for down, and is no number to work on. */
static bool is_status(const struct value *answer)
{
    bool is_tested = false;

    FOR_EACH (const struct value, user, answer->step->entry->values)
        for (unsigned i = 0; i < user->count; i++) {
            if (user->operands[i] != answer || value_is(user, OP_TUPLE))
                continue;
            if (!op_is_equality(user->op) && user->op != OP_GT && user->op != OP_GE)
                return false;
            is_tested = true;
        }
    FOR_EACH_STEP (write, STEP_WRITE, answer->step->entry)
        is_tested &= write->value != answer;
    return is_tested && !g_ptr_array_find(answer->step->entry->results, answer, NULL);
}

static bool has_rounds(const struct call *call, struct dated_price *reply)
{
    return call_reads_dated_feed(call, reply) && reply->started >= 0;
}

static bool asks_sequencer(const struct contract *contract)
{
    struct dated_price reply;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (has_rounds(step->call, &reply) &&
                is_status(step->call->replies->pdata[reply.price]))
                return true;
    return false;
}

static bool compares(const struct predicate *predicate, const void *price)
{
    return value_same(value_plain(predicate->left), price) ||
           value_same(value_plain(predicate->right), price);
}

/* State that is kept for each feed or token. */
static bool is_own_setting(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && value->count;
}

static bool is_single_age(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE ? !value->count && !(value->transitive_taint & FROM_TIME)
                                      : value_is_at_least(value, 2);
}

/* The age up to which the price is accepted, if that is one for the whole contract. */
static const struct value *single_age_of(const struct step *call)
{
    FOR_EACH (const struct value, value, call->entry->values)
        if (meets_clock(value, call))
            return value_find(value, is_own_setting, NULL) ? NULL
                                                           : value_find(value, is_single_age, NULL);
    return NULL;
}

/* Whether the call reads a feed from a table, or one of two that are allowed the same age. */
static bool shares_heartbeat(const struct step *call)
{
    const struct value *feed = value_plain(call->call->receiver), *age = single_age_of(call);
    struct dated_price reply;

    if (!age || feed->kind != VALUE_STATE)
        return false;
    FOR_EACH_STEP (other, STEP_CALL, call->entry)
        if (has_rounds(other->call, &reply) &&
            !value_alike(value_plain(other->call->receiver), feed) &&
            !is_status(other->call->replies->pdata[reply.price]) &&
            value_alike(single_age_of(other), age))
            return true;
    return feed->count > 0;
}

static cJSON *judge(struct audit *audit, const struct step *step, const struct value *price)
{
    const struct call *call = step->call;
    struct dated_price reply;
    bool has_round = has_rounds(call, &reply);

    if (has_round && is_status(price))
        return is_dated(step, false)
                   ? NULL
                   : audit_report(audit, "no-grace-period", step, NULL,
                                  "Prices are trusted as soon as the sequencer is back, before "
                                  "the feeds have caught up or borrowers could act.");
    if (!is_dated(step, true))
        return audit_report(audit, "stale-price", step, NULL,
                            "The price from %s is used however old it is. When the feed stops, "
                            "an attacker can deal at the last price it gave.",
                            call->name);
    if (has_round && shares_heartbeat(step))
        return audit_report(audit, "shared-heartbeat", step, NULL,
                            "Several feeds are held to one greatest age, although each has its own "
                            "heartbeat. It lets stale prices of the fast ones pass, or refuses "
                            "fresh ones of the slow.");
    if (has_round && !check_beside(step, compares, price) && step->entry->results->len < 2)
        return audit_report(audit, "unchecked-price", step, NULL,
                            "The price from %s is used even if it is zero or negative.",
                            call->name);
    if (has_round && !entry_is_helper(step->entry) && !asks_sequencer(step->entry->contract))
        return audit_report(audit, "no-sequencer-check", step, NULL,
                            "Nothing checks that the sequencer is up. On a rollup, a price from "
                            "before an outage can be taken for a fresh one.");
    return NULL;
}

/* A feed that checks the age itself does so only as strictly as it is told to. */
static bool leaves_age_unchecked(const struct call *call)
{
    return call_is(call, ROLE_UNDATED_FEED) ||
           is_too_long(value_plain(call_marked(call, ROLE_CHECKED_FEED, MARK_AGE)), NULL);
}

void rule_stale_price(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const GPtrArray *replies = step->call->replies;
        struct dated_price reply = {0};
        if (!(leaves_age_unchecked(step->call) || call_reads_dated_feed(step->call, &reply)) ||
            reply.price >= replies->len)
            continue;

        const struct value *price = replies->pdata[reply.price];
        const struct step *use = value_use(price);
        cJSON *finding = use ? judge(audit, step, price) : NULL;
        audit_evidence(finding, step, "the feed is read here");
        audit_evidence(finding, use, "the feed's answer is used here");
    }
}
