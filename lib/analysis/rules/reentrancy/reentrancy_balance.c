/* An entry measures the contract's balance, hands over control, and then acts on the measurement.
 * What an outsider pays in meanwhile, through an entry that gives credit for it, counts twice. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callees.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_measured_before(const struct value *value, const void *context)
{
    const struct step *call = context;

    return is_own_balance(value) && value->step->index < call->index &&
           step_reaches(value->step, call);
}

static bool is_learned_after(const struct value *value, const void *context)
{
    const struct step *call = context;

    return (is_own_balance(value) || (value->kind == VALUE_STATE && !value->count &&
                                      value->slot->writers <= ACCESS_MEMBER)) &&
           value->step->index >= call->index;
}

/* One sum or comparison takes in both the old balance and something newer. */
static bool mixes_times(const struct value *value, const void *call)
{
    return value->kind == VALUE_OPERATION && value->count == 2 && value->taint & FROM_BALANCE &&
           value_find(value, is_measured_before, call) && value_find(value, is_learned_after, call);
}

/* The entry has given credit, at a price set by the balance, for tokens that are yet to come. A
 * token such as ERC-777 calls the payer before it moves them. */
static const struct step *credit_in_advance(const struct step *call)
{
    struct payment payment;

    if (!step_collects(call, &payment) || payment.asset != ASSET_TOKEN)
        return NULL;
    FOR_EACH (const struct step, step, call->entry->steps) {
        const struct value *amount = step->kind == STEP_WRITE
                                         ? step->value
                                         : call_marked(step->call, ROLE_MINT, MARK_AMOUNT);
        if (amount && step->index < call->index && step_reaches(step, call) &&
            value_find(amount, is_measured_before, call))
            return step;
    }
    return NULL;
}

static const struct step *open_deposit(const struct step *call)
{
    g_autoptr(Window) window = window_new(call, ACCESS_UNKNOWN);

    FOR_EACH (const struct entry, door, call->entry->contract->entries) {
        if (!entry_is_callable(door) || !entry_is_paid(door))
            continue;
        FOR_EACH (const struct step, step, door->steps)
            if ((call_is(step->call, ROLE_MINT) ||
                 (step->kind == STEP_WRITE && keyed_by(step->place, FROM_SENDER))) &&
                outsider_can_reach(step) && !window_shuts(window, step))
                return step;
    }
    return NULL;
}

void rule_reentrancy_balance(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        const struct value *before = entry_relies_on(entry, is_measured_before, call);
        struct payment payment;

        if (!before ||
            step_runner(call) < (step_collects(call, &payment) ? RUNS_HOOK : RUNS_OUTSIDER))
            continue;

        const struct value *mixed = entry_relies_on(entry, mixes_times, call);
        const struct step *use = mixed ? mixed->step : credit_in_advance(call);
        const struct step *deposit = use ? open_deposit(call) : NULL;
        if (!deposit)
            continue;

        const struct node *site = step_site_with(call, before->step);
        cJSON *finding = audit_report(
            audit, "reentrancy-balance", call, site,
            "%s relies on a balance measured before `%s`, during which an outsider's code can run. "
            "An attacker can pay in through %s from there, and be credited on the wrong balance.",
            entry->name, node_text(site), deposit->entry->name);
        audit_evidence(finding, before->step, "the balance is measured before the call");
        audit_evidence(finding, call, "control passes to the attacker");
        audit_evidence(finding, deposit, "the attacker calls %s, and is credited for a deposit",
                       deposit->entry->name);
        audit_evidence(finding, use, "the balance from before the call is used here");
    }
}
