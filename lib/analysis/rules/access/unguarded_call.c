/* Other contracts trust this one: a token that it may mint, a treasury that it may draw on, a
 * bridge that takes its messages. An entry that passes on a stranger's orders lends that trust to
 * anyone, and one that pays as they say lends them its funds. The rules that know a graver harm in
 * the same entry come first. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/precedent.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/anonymous.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_picked(const struct step *step, bool address)
{
    FOR_EACH (const struct value, argument, step->call->arguments)
        if ((address ? type_is_address(argument->type) : type_bits(argument->type) > 64) &&
            caller_picks(argument) && !(address && value_is_vetted(argument, step)))
            return true;
    return false;
}

static bool looks_up(const struct value *lookup, const void *key)
{
    bool is_lookup = lookup->kind == VALUE_STATE ||
                     (lookup->kind == VALUE_REPLY && !step_is_effect(lookup->step));

    for (unsigned i = 0; is_lookup && i < lookup->count; i++)
        if (value_same(value_plain(lookup->operands[i]), value_plain(key)))
            return true;
    return false;
}

/* A caller who only says whose turn it is, while the books say how much is due, dictates nothing.
 */
static bool is_dictated(const struct step *step)
{
    bool names_subject = false, is_measured = false;

    FOR_EACH (const struct value, argument, step->call->arguments) {
        if (!(argument->taint & FROM_ARGUMENT))
            is_measured |=
                type_bits(argument->type) > 64 && argument->taint & (FROM_STATE | FROM_REPLY);
        else if (entry_relies_on(step->entry, looks_up, argument))
            names_subject = true;
        else
            return true;
    }
    if (!*step->call->name)
        return step->call->data && step->call->data->taint & FROM_ARGUMENT;
    return !is_measured && (names_subject || keyed_by(step->call->receiver, FROM_ARGUMENT));
}

/* Elsewhere the contract makes the same call only for its caller, or for the privileged. */
static bool is_careful_elsewhere(const struct step *relay)
{
    FOR_EACH (const struct entry, entry, relay->entry->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (entry != relay->entry && step->call->function == relay->call->function &&
                (step->access >= ACCESS_APPOINTED || !is_picked(step, true)))
                return true;
    return false;
}

/* An account and an amount are passed on, and nothing is given in return. */
static const char *abuse_of_accounts(const struct step *step)
{
    const struct call *call = step->call;
    const struct value *account = call_marked(call, ROLE_MINT, MARK_TO);

    if (step->access != ACCESS_ANYONE || step->once || call->kind != CALL_FUNCTION ||
        call->receiver->kind != VALUE_STATE || outsider_chooses(call->receiver) ||
        !is_picked(step, false) || step_needs_payment(step) ||
        barrier_of(step, step_pays_for, NULL, step) || step_depends_on_caller(step))
        return NULL;
    if (account && account->taint & FROM_SENDER)
        return step_is_free(step) ? "open-mint" : NULL;
    if (!is_picked(step, true))
        return NULL;
    if (call_is(call, ROLE_BURN))
        return step_is_free(step) ? "open-burn" : NULL;
    return is_careful_elsewhere(step) ? "open-relay" : NULL;
}

static bool is_administered(const struct contract *contract)
{
    return contract_has_admin(contract) || idle_guard(contract);
}

static bool weighs_an_argument(const struct step *step)
{
    const struct frame *own = step->entry->frames->pdata[0];

    FOR_EACH (const struct value, argument, own->arguments)
        if (step_weighs(step, argument))
            return true;
    return false;
}

/* What is passed on was on the books, and is struck off them. */
static bool settles_claim(const struct step *step)
{
    FOR_EACH_STEP (write, STEP_WRITE, step->entry)
        if (write_debits(write) && value_is_number(write->value, 0) &&
            steps_share_path(write, step))
            return true;
    return false;
}

/* With nothing else to go by, a call that only names its subject may be a poke, one with a proof a
 * claim, and one whose reply is used a question. An order has a message, or several terms. */
static bool reads_as_order(const struct call *call)
{
    unsigned terms = 0;

    FOR_EACH (const struct value, reply, call->replies)
        if (reply->matters && *call->name)
            return false;
    FOR_EACH (const struct value, argument, call->arguments) {
        if (g_str_has_prefix(argument->type, "bytes32[]"))
            return false;
        if (argument->taint & FROM_ARGUMENT)
            terms += type_bits(argument->type) || type_is_address(argument->type) ||
                             g_str_has_prefix(argument->type, "address[")
                         ? 1
                         : 2;
    }
    return terms > 1 || !*call->name;
}

/* A call without terms to a contract that is not in sight is most often a harvest. */
static bool is_harvest(const struct step *step, const struct step *precedent)
{
    return !callee_gate(step) && precedent->call->function != step->call->function;
}

/* One account is named twice, as holder and as recipient, and the caller dictates nothing else. */
static bool pays_holder(const struct call *call)
{
    const struct value *account = NULL;
    unsigned mentions = 0;

    FOR_EACH (const struct value, argument, call->arguments) {
        if (!(argument->taint & FROM_SENDER))
            continue;
        if (!type_is_address(argument->type) || (mentions++ && !value_same(argument, account)))
            return false;
        account = argument;
    }
    return mentions > 1;
}

static bool is_created_here(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_REPLY && value->step->call->kind == CALL_CREATE;
}

static bool gives_orders(const struct step *step)
{
    const struct call *call = step->call;
    bool is_anyones = call->receiver->taint & FROM_SENDER && !value_is_vetted(call->receiver, step);

    if (call->kind == CALL_CREATE || call->kind == CALL_DELEGATE ||
        value_is(call->receiver, OP_THIS) || call_is(call, ROLE_RECEIVER_HOOK) ||
        value_find(call->receiver, is_created_here, NULL) || !step_is_anonymous(step) ||
        weighs_an_argument(step) || settles_claim(step) || entry_measures_payment(step->entry) ||
        callee_is_open(step) || (pays_holder(call) && !callee_gate(step)))
        return false;
    if (is_anyones)
        return is_administered(step->entry->contract) &&
               (callee_gate(step) || (is_dictated(step) && call_precedent(step)));

    const struct step *precedent = call_precedent(step);
    if (is_dictated(step))
        return callee_gate(step) ||
               (is_administered(step->entry->contract) && (precedent || reads_as_order(call)));
    return call->receiver->kind == VALUE_STATE && !call->receiver->stored && precedent &&
           admin_gate(step->entry->contract) && step_is_unconditional(step) &&
           !is_harvest(step, precedent);
}

static bool spares(const struct predicate *predicate, const void *token)
{
    return ((predicate->left->taint | predicate->right->taint) & (FROM_STATE | FROM_REPLY)) ==
               FROM_STATE &&
           value_trace(predicate->left, value_is_same, token);
}

/* It pays an account that is on the books or that asks, with tokens that were there before. */
static bool pays_from_holdings(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_is_effect(step))
            return step_pays_out(step, &payment) && payment.token && !caller_picks(payment.token) &&
                   (payment.to->taint & FROM_SENDER || (payment.to->slot && payment.to->count));
    return false;
}

/* A sweep to a fixed recipient is harmless, unless it can take what the contract owes to others. */
static bool sweeps_holdings(const struct step *step, const struct payment *payment)
{
    if (!caller_picks(payment->token) || !is_own_balance(value_plain(payment->amount)) ||
        check_beside(step, spares, value_plain(payment->token)))
        return false;
    FOR_EACH (const struct entry, entry, step->entry->contract->entries)
        if (entry != step->entry && entry_is_callable(entry) && pays_from_holdings(entry))
            return true;
    return false;
}

/* The amount is taken off a sum that has built up for the recipient, such as fees. */
static bool is_due(const struct step *step, const struct payment *payment)
{
    FOR_EACH_STEP (write, STEP_WRITE, step->entry)
        if (!write->place->count && write_debits(write) &&
            value_contains(write->value, payment->amount))
            return payment->to->kind == VALUE_STATE;
    return false;
}

static bool pays_as_told(const struct step *step, const struct payment *payment)
{
    const struct value *amount = value_plain(payment->amount);
    bool is_diverted = payment->to->taint & FROM_SENDER && !value_is_vetted(payment->to, step) &&
                       value_find(amount, value_is_own_balance, NULL);

    return (caller_picks(amount) || is_diverted || sweeps_holdings(step, payment)) &&
           is_administered(step->entry->contract) && step_is_anonymous(step) &&
           !weighs_an_argument(step) && !entry_measures_payment(step->entry) &&
           !is_due(step, payment);
}

static void add_grounds(cJSON *finding, const struct step *step)
{
    const struct step *precedent = call_precedent(step);

    audit_evidence(finding, callee_gate(step),
                   "a direct call by the attacker would fail this check");
    audit_evidence(finding, precedent,
                   "here that contract is called only after a check of the caller");
    if (!precedent)
        audit_evidence(finding, admin_gate(step->entry->contract),
                       "other functions have this check of the caller");
}

static bool check_payment(struct audit *audit, const struct step *step,
                          const struct payment *payment)
{
    if (payment->from || value_is(payment->to, OP_THIS) || !pays_as_told(step, payment))
        return false;

    cJSON *finding = audit_report(
        audit, "open-payout", step, step_entry_site(step),
        "%s lets anyone decide what this contract pays out, although %s has an administrator.",
        step->entry->name, step->entry->contract->name);
    audit_evidence(finding, step, "`%s` pays as the attacker says", step_text(step));
    audit_evidence(finding, admin_gate(step->entry->contract),
                   "other functions have this check of the caller");
    return true;
}

static bool check_call(struct audit *audit, const struct step *step)
{
    const char *check = abuse_of_accounts(step);

    if (!check && !gives_orders(step))
        return false;

    cJSON *finding =
        audit_report(audit, check ? check : "open-relay", step, step_entry_site(step),
                     "%s lets anyone make this contract use its rights in another, by `%s`.",
                     step->entry->name, step_text(step));
    audit_evidence(finding, step,
                   "the other contract allows the call, because it comes from this contract");
    add_grounds(finding, step);
    return true;
}

/* These give or spend the leave of a token's holder, which other rules judge. */
static bool uses_approval(const struct call *call)
{
    return call_is(call, ROLE_APPROVAL) || call_is(call, ROLE_PERMIT) ||
           call_is(call, ROLE_SIGNED_TRANSFER) || call_is(call, ROLE_POSITION_PAYOUT);
}

void rule_unguarded_call(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_is_callable(entry) || audit_has_reported(audit))
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!outsider_can_reach(step) || !step_is_effect(step) || uses_approval(step->call))
            continue;
        if (step_pays(step, &payment) ? check_payment(audit, step, &payment)
                                      : check_call(audit, step))
            return;
    }
}
