/* A launch that counts on being the first to make a pool, or to put anything into it. Anyone can do
 * either beforehand, even for a token that does not exist yet. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

/* A caller who names the whole pool can see for themselves whether it exists. */
static bool is_callers_pool(const struct call *call)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (argument->taint & ~FROM_ARGUMENT)
            return false;
    return call->receiver->kind != VALUE_REPLY;
}

static bool is_open_to_all(const struct step *step)
{
    FOR_EACH (const struct entry, callee, call_entries(step))
        if (callee->end && !outsider_can_reach(callee->end))
            return false;
    return true;
}

static bool looks_at_pool(const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_reads_spot_price(step) || call_is(step->call, ROLE_RESERVES))
            return true;
    return false;
}

static bool finds_unset(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct value *flag = predicate->left;
    const struct step *write = flag->kind == VALUE_STATE && !flag->stored
                                   ? entry_writing(predicate->check->entry, flag->slot)
                                   : NULL;

    return write && predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
           !write_is_locking(write);
}

/* It runs once for a token, and does not come by its funds by trading in the pool. */
static bool is_first_deposit(const struct step *deposit)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, deposit->entry)
        if (!call_is(step->call, ROLE_RATIO_DEPOSIT) && step_trades(step, &trade) &&
            step_reaches(step, deposit))
            return false;
    return deposit->once || guard_before(deposit, finds_unset, NULL);
}

static void report_creation(struct audit *audit, const struct step *step)
{
    cJSON *finding = audit_report(audit, "preempted-pool", step, NULL,
                                  "%s reverts if the pool has been made already, and anyone can "
                                  "make it first. That blocks %s.",
                                  step->call->name, step->entry->name);

    audit_evidence(finding, step, "the attacker has made this call first, so it reverts");
}

static void report_deposit(struct audit *audit, const struct step *step)
{
    cJSON *finding = audit_report(
        audit, "preempted-pool", step, NULL,
        "%s takes the pair to be empty. Anyone can send it one unit of one token and have that "
        "counted, and %s then reverts on a reserve of zero.",
        step->entry->name, step->call->name);

    audit_evidence(finding, step, "the router finds one reserve without the other, and reverts");
}

static void report_price(struct audit *audit, const struct step *step)
{
    cJSON *finding = audit_report(audit, "preset-price", step, NULL,
                                  "Anyone can open the pool first, at a price of their choice. %s "
                                  "then keeps that price, and %s does not check it.",
                                  step->call->name, step->entry->name);

    audit_evidence(finding, step, "the price that is given here is ignored");
}

void rule_preempted_pool(struct audit *audit, const struct entry *entry)
{
    if (entry->kind == ENTRY_CONSTRUCTOR)
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (call_is(call, ROLE_POOL_CREATION) && !is_callers_pool(call) &&
            call_must_succeed(step) && !entry_calling(entry, ROLE_POOL_LOOKUP) &&
            !looks_at_pool(entry) && is_open_to_all(step))
            report_creation(audit, step);
        if (call_is(call, ROLE_POOL_OPENING) && !is_callers_pool(call) && !looks_at_pool(entry))
            report_price(audit, step);
        if (call_is(call, ROLE_RATIO_DEPOSIT) && call_must_succeed(step) && !looks_at_pool(entry) &&
            (entry_calling(entry, ROLE_POOL_LOOKUP) || !entry_calling(entry, ROLE_POOL_CREATION)) &&
            is_first_deposit(step))
            report_deposit(audit, step);
    }
}
