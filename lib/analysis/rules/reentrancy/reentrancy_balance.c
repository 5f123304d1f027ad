/* An entry measures the contract's balance, hands over control, and then acts on the measurement.
 * What an outsider pays in meanwhile, through an entry that gives credit for it, counts twice. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callees.h"
#include "analysis/program/trust/shared_lock.h"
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

static const struct value *credit_in(const struct step *step)
{
    return step->kind == STEP_WRITE ? step->value : call_marked(step->call, ROLE_MINT, MARK_AMOUNT);
}

/* The entry has given credit, at a price set by the balance, for tokens that are yet to come. A
 * token such as ERC-777 calls the payer before it moves them. */
static const struct step *credit_in_advance(const struct step *call)
{
    struct payment payment;

    if (!step_collects(call, &payment) || payment.asset != ASSET_TOKEN)
        return NULL;
    FOR_EACH (const struct step, step, call->entry->steps) {
        const struct value *amount = credit_in(step);

        if (amount && (step->call || keyed_by_address(step->place)) && step->index < call->index &&
            step_reaches(step, call) && value_find(amount, is_measured_before, call))
            return step;
    }
    return NULL;
}

static bool credits_account(const struct step *step)
{
    return credit_in(step) && (step->call || keyed_by(step->place, FROM_SENDER));
}

/* The innermost part of a value that mixes the two times. */
static const struct value *first_mixing(const struct value *value, const struct step *call)
{
    const struct value *mixed = entry_relies_on(call->entry, mixes_times, call);

    return value_contains(value, mixed) ? mixed : value_find(value, mixes_times, call);
}

/* Where only a token's hook may run, the mixed value must be what the payer is credited with. */
static const struct step *credit_of_mixed(const struct step *call)
{
    FOR_EACH (const struct step, step, call->entry->steps) {
        const struct value *mixed = credits_account(step) && step_reaches(call, step)
                                        ? first_mixing(credit_in(step), call)
                                        : NULL;
        if (mixed)
            return mixed->step;
    }
    return NULL;
}

static const struct step *use_of_old_balance(const struct step *call)
{
    const struct value *mixed = entry_relies_on(call->entry, mixes_times, call);

    if (!mixed)
        return credit_in_advance(call);
    return step_runner(call) == RUNS_OUTSIDER ? mixed->step : credit_of_mixed(call);
}

/* Whether the entry is paid in the asset that was measured, and the amount comes of that. */
static bool is_for_deposit(const struct value *amount, const struct value *measured,
                           const struct entry *door)
{
    struct payment payment;

    if (measured->kind != VALUE_REPLY)
        return amount->taint & FROM_PAYMENT;
    FOR_EACH_STEP (call, STEP_CALL, door)
        if (step_collects(call, &payment) && value_is(value_plain(payment.to), OP_THIS) &&
            (amount->taint & (FROM_BALANCE | FROM_REPLY) ||
             value_contains(amount, payment.amount) ||
             amount->taint & payment.amount->taint & FROM_ARGUMENT))
            return true;
    return false;
}

static const struct step *open_deposit(const struct step *call, const struct value *measured)
{
    g_autoptr(Window) window = window_new(call, ACCESS_UNKNOWN);

    FOR_EACH (const struct entry, door, call->entry->contract->entries) {
        if (!entry_is_callable(door) || !entry_is_paid(door))
            continue;
        FOR_EACH (const struct step, step, door->steps)
            if (credits_account(step) && is_for_deposit(credit_in(step), measured, door) &&
                outsider_can_reach(step) && !window_shuts(window, step) &&
                !shared_lock_shuts(call, step))
                return step;
    }
    return NULL;
}

/* The usual way to cope with a fee on transfer, in a contract made for one token. */
static bool only_counts_arrival(const struct step *call, const struct step *use)
{
    return step_computes(use, OP_SUB) && is_own_balance(value_plain(use->value->operands[0])) &&
           step_runner(call) == RUNS_HOOK && value_is_unchangeable(call->call->receiver);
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

        const struct step *use = use_of_old_balance(call);
        const struct step *deposit = use ? open_deposit(call, before) : NULL;
        if (!deposit)
            continue;

        /* What is missing is the entry's lock, so it is shown there. */
        const struct node *site = step_entry_site(call);
        cJSON *finding = audit_report(
            audit, only_counts_arrival(call, use) ? "reentrancy-on-deposit" : "reentrancy-balance",
            call, site,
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
