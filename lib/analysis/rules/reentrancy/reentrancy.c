/* An entry decides on some state, hands control to an outsider, and only then updates that state.
 * Meanwhile the outsider calls back in, through this entry or another that no lock shuts, and has
 * the old state honoured again. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callees.h"
#include "analysis/program/trust/shared_lock.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/pending.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

struct attack {
    const struct step *call, *write;
    const struct value *before; /* the entry's own read of the state, or NULL */
    const struct value *again;  /* the read on the way back in */
    enum runner runner;
    struct window *window;
};

/* The recipient of a token may reach a restricted entry by way of the contract that it admits, and
 * a party who is paid, or who holds a signature, passes the same check again. */
static bool is_open_to_attacker(const struct step *step, const struct step *call)
{
    return outsider_can_reach(step) ||
           (step->entry == call->entry &&
            (call_is(call->call, ROLE_RECEIVER_HOOK) || step_pays_admitted_party(call) ||
             step_needs_signature(call)));
}

static bool wants_little(const struct predicate *predicate, const void *state)
{
    return predicate->check->required && value_contains(predicate->left, state) &&
           (predicate->relation >= BELOW ||
            (predicate->relation == EQUAL && value_is_number(predicate->right, 0)));
}

/* State that the entry has not read can still mislead another: a token is half moved, or a debt
 * that would stop a payment is not on the books yet. */
static bool misleads_unread(const struct attack *attack, const struct value *again)
{
    const struct step *call = attack->call, *payout = payout_after(again->step);
    struct payment payment;

    FOR_EACH_STEP (write, STEP_WRITE, call->entry)
        if (write->index < call->index && step_reaches(write, call) && write->place->count &&
            call_is(call->call, ROLE_RECEIVER_HOOK))
            return true;
    return payout && step_pays_out(call, &payment) && keyed_by(attack->write->place, FROM_CALLER) &&
           !value_is_number(attack->write->value, 0) && guard_of(payout, wants_little, again);
}

static bool is_read_again(const struct value *value, const void *context)
{
    const struct attack *attack = context;

    return value->kind == VALUE_STATE && !value->slot->is_unknown &&
           slots_overlap(value->slot, attack->write->place->slot) &&
           is_open_to_attacker(value->step, attack->call) &&
           !window_shuts(attack->window, value->step) && !window_shuts_key(attack->window, value) &&
           (attack->before || misleads_unread(attack, value)) &&
           !shared_lock_shuts(attack->call, value->step);
}

/* A note of the time, a fee that is burnt, change that is given back, or a call of the attacker's
 * own code is no gain. */
static bool can_gain(const struct step *step, const struct step *call)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return !write_is_locking(step) &&
               !(step->value->taint && !(step->value->taint & ~(FROM_TIME | FROM_HEIGHT)));
    if (step_pays(step, &payment))
        return value_plain(payment.to)->kind != VALUE_CONSTANT &&
               !(value_is_caller(payment.to) && payment.amount->taint & FROM_PAYMENT &&
                 value_is(value_formula(payment.amount), OP_SUB));
    return step_is_effect(step) && (step != call || step_runner(call) < RUNS_OUTSIDER);
}

static bool offers_gain(const struct step *call)
{
    FOR_EACH (const struct step, step, call->entry->steps)
        if (can_gain(step, call))
            return true;
    return false;
}

static const struct value *way_back_in(const struct attack *attack)
{
    const struct entry *entry = attack->call->entry;
    const struct value *again =
        attack->before ? entry_relies_on(entry, is_read_again, attack) : NULL;

    FOR_EACH (const struct entry, door, entry->contract->entries)
        if (!again && door != entry && entry_is_callable(door) &&
            !(door->function->traits & IS_VIEW) && !entry_is_initializer(door))
            again = entry_relies_on(door, is_read_again, attack);
    return again;
}

static bool hands_over(const struct call *call, const struct value *state)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (type_bits(argument->type) && value_contains(argument, state))
            return !call_is(call, ROLE_MINT) && !call_is(call, ROLE_BURN) &&
                   !call_is(call, ROLE_APPROVAL);
    return false;
}

static bool writes_back(const struct step *write, const struct value *old)
{
    struct tally tally;

    return write_tallies(write, &tally)
               ? value_same(tally.before, old)
               : value_alike(old, write->place) && value_contains(write->value, old);
}

/* Where the callee only may be hostile, the old state must have allowed a payment or set its
 * amount, or be written back over what happened meanwhile. */
static bool is_grave(const struct attack *attack)
{
    const struct value *before = attack->before;
    struct payment payment;

    if (attack->runner == RUNS_OUTSIDER)
        return true;
    if (!before)
        return false;
    if (!step_pays(attack->call, &payment))
        return keyed_by(before, FROM_SENDER) && hands_over(attack->call->call, before);
    return (!payment.from && value_contains(payment.amount, before)) ||
           writes_back(attack->write, before) || call_is_allowed_by(attack->call, before);
}

static const char *check_for(const struct attack *attack)
{
    struct payment payment;

    if (attack->runner == RUNS_OUTSIDER)
        return attack->again->step->entry == attack->call->entry ? "reentrancy-same-function"
                                                                 : "reentrancy-cross-function";
    if (!step_pays(attack->call, &payment) || !payment.token)
        return "reentrancy-by-callee";
    return payment.from ? "reentrancy-on-deposit" : "reentrancy-token-hook";
}

/* A library that reads, calls and writes by itself has had its own audit. */
static bool lies_in_dependency(const struct attack *attack)
{
    if (!attack->before || attack->write->node->source->audited)
        return false;
    for (const struct frame *outer = attack->call->frame;
         outer && !outer->function->source->audited; outer = outer->caller)
        for (const struct frame *frame = attack->before->step->frame; frame; frame = frame->caller)
            if (frame == outer)
                return true;
    return false;
}

static void report(struct audit *audit, const struct attack *attack)
{
    const struct entry *door = attack->again->step->entry;
    const struct node *site = step_site_with(attack->call, attack->write);
    const char *state = attack->write->place->slot->name;
    struct payment payment;
    bool is_sure = attack->runner == RUNS_OUTSIDER;
    bool is_token = step_pays(attack->call, &payment) && payment.token;
    cJSON *finding = audit_report(
        audit, check_for(attack), attack->call, site,
        "`%s` %s before `%s` is updated. From that code, an attacker can call %s while the old "
        "value is still stored.",
        node_text(site),
        is_sure    ? "runs an outsider's code"
        : is_token ? "runs an outsider's code, if the token has hooks,"
                   : "runs another contract's code, which may be hostile or call a user,",
        state, door->name);

    if (attack->before)
        audit_evidence(finding, attack->before->step, "`%s` is read", state);
    audit_evidence(finding, attack->call, "control passes to the attacker");
    audit_evidence(finding, attack->again->step,
                   "the attacker calls %s, which relies on the old `%s`", door->name, state);
    audit_evidence(finding, attack->write, "only now is `%s` updated", state);
}

static bool repeats(const struct step *write, const struct step *last)
{
    return last && value_alike(write->place, last->place) &&
           value_alike(write->value, last->value) && !last->loop;
}

/* A flag for each token spares a second approval. To approve twice does no harm. */
static bool notes_approval(const struct step *write, const struct step *call)
{
    return call_is(call->call, ROLE_APPROVAL) && value_is_number(write->value, 1) &&
           write->place->count == 1 && value_alike(write->place->operands[0], call->call->receiver);
}

/* One late write is one fault, however many calls of a function come before it. */
static bool has_same_cause(const struct attack *attack, const struct attack *told)
{
    return told->call && attack->write == told->write && attack->call->frame == told->call->frame &&
           g_str_equal(check_for(attack), check_for(told));
}

void rule_reentrancy(struct audit *audit, const struct entry *entry)
{
    struct attack told = {0};

    if (!entry_is_callable(entry) || entry_is_initializer(entry))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        struct attack attack = {call, .runner = step_runner(call)};
        if (attack.runner < RUNS_HOOK || !offers_gain(call))
            continue;

        g_autoptr(Window) window = attack.window = window_new(call, ACCESS_UNKNOWN);
        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            if (repeats(write, attack.write) || !write_is_pending(write, call) ||
                notes_approval(write, call))
                continue;
            attack.write = write;
            attack.before = read_awaiting(write, call);
            if ((attack.before || write->index > call->index) && is_grave(&attack) &&
                !lies_in_dependency(&attack) && (attack.again = way_back_in(&attack))) {
                if (!has_same_cause(&attack, &told))
                    report(audit, &attack);
                told = attack;
                break;
            }
        }
    }
}
