/* Anyone can be paid by the contract without having a claim to it: the amount is theirs to choose
 * and nothing bounds it, or it is all there is, or another's, or their claim is never used up. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_kept_account(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE || (value->kind == VALUE_REPLY && !is_own_balance(value));
}

static bool is_callers_share(const struct value *value, const void *unused)
{
    return is_kept_account(value, unused) && keyed_by(value, FROM_CALLER) &&
           (value->kind == VALUE_STATE || value->step->call->is_view);
}

/* A cap that is the same for all only makes the attacker call again. */
static bool is_someones_account(const struct value *value, const void *unused)
{
    return is_kept_account(value, unused) && keyed_by(value, FROM_SENDER);
}

static bool bounds(const struct predicate *predicate, const void *amount)
{
    return predicate->relation != UNEQUAL && predicate->left->kind != VALUE_REPLY &&
           value_contains(predicate->left, amount) &&
           value_find(predicate->right, is_someones_account, NULL);
}

static bool demands_balance(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return (predicate->left->taint | predicate->right->taint) & FROM_BALANCE;
}

static bool settles_up(const struct step *step, const void *context)
{
    const struct step *payout = context;
    const struct call *call = step->call;
    struct payment payment;
    bool dictates_amount = call && caller_picks(call->receiver) && call->replies->len &&
                           call->replies->pdata[0] == call_argument(payout->call, 1);

    return step_deals_elsewhere(step) && !step_pays_out(step, &payment) && !dictates_amount;
}

/* Whether the entry settles up in some way that we may not follow. */
static bool has_other_dealings(const struct step *payout)
{
    return barrier_of(payout, settles_up, NULL, payout) ||
           guard_after(payout, demands_balance, NULL);
}

/* A contract without state that makes calls for others, as a multicall does, keeps no funds. */
static bool only_forwards(const struct step *step)
{
    return !step->entry->contract->slots->len && !*step->call->name && step->call->data &&
           step->call->data->taint & FROM_ARGUMENT;
}

/* Whether it changes state that it also relies on, so that a second call would differ. */
static bool spends_claim(const struct step *payout)
{
    FOR_EACH_STEP (write, STEP_WRITE, payout->entry)
        if (steps_share_path(write, payout) &&
            (write->place->slot->is_unknown ||
             (entry_relies_on_slot(payout->entry, write->place->slot) && !write_is_locking(write))))
            return true;
    return false;
}

static bool is_balance_before(const struct value *value, const void *payout)
{
    return balance_holder(value) && value->step->index < ((const struct step *)payout)->index;
}

static bool is_balance_after(const struct value *value, const void *payout)
{
    return balance_holder(value) && !is_balance_before(value, payout);
}

/* A contract that allows for fees on transfer books how much a balance changed, not the amount. */
static bool books_change_of_balance(const struct step *write, const struct step *payout)
{
    struct tally tally;

    return write_tallies(write, &tally) && keyed_by(write->place, FROM_SENDER) &&
           value_find(tally.amount, is_balance_before, payout) &&
           value_find(tally.amount, is_balance_after, payout);
}

/* A sum for each day caps what all can take, and is no one's account. */
static bool is_account(const struct value *place)
{
    const unsigned clock = FROM_TIME | FROM_HEIGHT;

    return place->count && (!keyed_by(place, clock) || keyed_by(place, FROM_SENDER));
}

/* The amount is computed from what is debited, as when a fee is kept back. */
static bool books_source(const struct step *write, const struct value *amount)
{
    struct tally tally;

    return write_tallies(write, &tally) && !tally.adds && value_contains(amount, tally.amount);
}

/* The write that books the amount to some account, in a way that cannot wrap; or NULL. */
static const struct step *booking_of(const struct step *payout, const struct value *amount)
{
    FOR_EACH_STEP (write, STEP_WRITE, payout->entry) {
        const struct step *sum = write->value->step;
        bool may_wrap = value_is(write->value, OP_SUB) && sum->value == write->value && sum->wraps;
        bool books = value_contains(write->value, amount) || books_source(write, amount) ||
                     books_change_of_balance(write, payout);

        if (steps_share_path(write, payout) &&
            (write->place->slot->is_unknown || (is_account(write->place) && !may_wrap && books)))
            return write;
    }
    return NULL;
}

static bool is_payee(const struct predicate *predicate, const void *payee)
{
    return predicate->relation == EQUAL && value_same(predicate->left, payee) &&
           predicate->right->taint & ~FROM_SENDER;
}

/* Item by item, in the loop that adds up what is paid. */
static bool asks_in_loop(const struct predicate *predicate, const void *account)
{
    return predicate->check->loop && value_is_caller(predicate->left) &&
           value_same(predicate->right, account);
}

/* The place is a named account's, which is neither paid nor asked. */
static bool is_anothers(const struct value *place, const struct step *payout,
                        const struct payment *payment)
{
    const struct value *account = named_account(place);

    for (unsigned i = 0; i < place->count; i++)
        if (value_same(place->operands[i], payment->to) || value_is_caller(place->operands[i]))
            return false;
    return account && !value_same(account, payment->to) && !value_same(account, payment->token) &&
           !step_depends_on_caller(payout) && !step_weighs(payout, account) &&
           !check_beside(payout, asks_in_loop, account);
}

/* It is an argument, or the answer of a contract that the caller names. */
static bool is_dictated(const struct value *amount, const struct step *step,
                        const struct payment *payment)
{
    const struct value *asked = amount->kind == VALUE_REPLY ? amount->operands[0] : NULL;

    return caller_picks(amount) ||
           (caller_picks(asked) && asked != payment->token && !value_is_vetted(asked, step));
}

static bool is_emptied(const struct value *state)
{
    FOR_EACH (const struct step, write, state->slot->writes)
        if (write->entry == state->step->entry && write_debits(write))
            return true;
    return false;
}

/* What an account that the caller names has coming, which the entry then books as paid. */
static bool is_settled_claim(const struct value *state, const void *unused G_GNUC_UNUSED)
{
    if (state->kind != VALUE_STATE || !named_account(state))
        return false;
    FOR_EACH_STEP (write, STEP_WRITE, state->step->entry)
        if (write->place->slot == state->slot && values_share_keys(write->place, state) &&
            (write_tallies(write, &(struct tally){0}) || !write_only_paces(write)))
            return true;
    return false;
}

/* A part that goes to the caller beside the account's own payment is a reward for calling. */
static bool is_sole_payee(const struct value *payee, const struct step *payout)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, payout->entry)
        if (steps_share_path(step, payout) && step_pays_out(step, &payment) &&
            !value_same(payment.to, payee))
            return false;
    return true;
}

static bool is_picked(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind != VALUE_PHI && caller_picks(value);
}

static bool is_whole_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind != VALUE_PHI && is_own_balance(value_plain(value));
}

static bool is_measured(const struct value *value, const void *unused)
{
    return value->kind != VALUE_PHI && !is_picked(value, unused) &&
           !is_whole_balance(value, unused);
}

/* A choice between what the caller asks for and all there is gives them what they ask for. */
static const struct value *amount_of(const struct payment *payment)
{
    const struct value *amount = value_plain(payment->amount);
    const struct value *balance = value_may_be(amount, is_whole_balance, NULL);

    if (!balance || value_may_be(amount, is_measured, NULL))
        return amount;

    const struct value *picked = value_may_be(amount, is_picked, NULL);
    return value_plain(picked ? picked : balance);
}

/* Whether the entry pays another contract's fee in ether, and returns the rest to its caller. */
static bool gives_change(const struct entry *entry)
{
    struct payment payment;
    bool pays_fee = false;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!step_pays_out(step, &payment) || payment.asset != ASSET_ETHER)
            continue;
        if (value_is_caller(payment.to) && is_own_balance(value_plain(payment.amount)))
            return pays_fee;
        pays_fee |= step->call->kind == CALL_FUNCTION;
    }
    return false;
}

/* If all who bring ether get their change, the whole balance is only what this caller has left. */
static bool is_change(const struct step *step, const struct payment *payment)
{
    if (payment->asset != ASSET_ETHER || !value_is_caller(payment->to) ||
        !(step->entry->function->traits & IS_PAYABLE) || !gives_change(step->entry))
        return false;
    FOR_EACH (const struct entry, entry, step->entry->contract->entries)
        if (entry->function && entry->function->traits & IS_PAYABLE && entry->end &&
            outsider_can_reach(entry->end) && !gives_change(entry))
            return false;
    return true;
}

/* What the payment hands over, in words, if the caller has no claim to it; or NULL. */
static const char *unclaimed(const struct step *step, const struct payment *payment)
{
    const struct value *amount = amount_of(payment);
    const struct step *booking = booking_of(step, amount);

    if (!step_is_unguarded(step) || guard_of(step, is_payee, payment->to) ||
        value_is_vetted(payment->to, step) || (is_own_balance(amount) && is_change(step, payment)))
        return NULL;
    if (payment->asset == ASSET_NFT)
        return caller_picks(amount) && !step_depends_on_caller(step) && !spends_claim(step)
                   ? "any NFT"
                   : NULL;
    if (is_own_balance(amount))
        return step_depends_on_caller(step) && !caller_vouches_for_self(step) ? NULL
                                                                              : "the whole balance";
    if (is_dictated(amount, step, payment) && booking)
        return is_anothers(booking->place, step, payment) ? "another account's funds" : NULL;
    if (is_dictated(amount, step, payment))
        return guard_of(step, bounds, amount) ? NULL : "any amount";
    if (amount->kind != VALUE_STATE || !is_emptied(amount)) {
        const struct value *claim = value_find(amount, is_settled_claim, NULL);

        return claim && is_anothers(claim, step, payment) && is_sole_payee(payment->to, step)
                   ? "another account's funds"
                   : NULL;
    }
    if (amount->count > 1 || (amount->count && !value_same(value_plain(amount->operands[0]),
                                                           value_plain(payment->token))))
        return is_anothers(amount, step, payment) ? "another account's funds" : NULL;
    return step_depends_on_caller(step) ? NULL : "the funds that have built up";
}

static bool is_repeatable(const struct step *step, const struct value *amount)
{
    return !spends_claim(step) &&
           (value_find(amount, is_callers_share, NULL) ||
            (caller_picks(amount) && entry_relies_on(step->entry, is_callers_share, NULL) &&
             guard_of(step, bounds, amount)));
}

void rule_open_withdrawal(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!outsider_can_reach(step) || !step_pays_out(step, &payment) || only_forwards(step) ||
            !(payment.to->taint & FROM_SENDER) || has_other_dealings(step) ||
            step_needs_payment(step))
            continue;

        const char *loss = unclaimed(step, &payment);
        cJSON *finding = NULL;
        if (loss)
            finding = audit_report(audit, "open-withdrawal", step, step_entry_site(step),
                                   "%s pays %s to an address that any caller chooses.", entry->name,
                                   loss);
        else if (payment.asset != ASSET_NFT && is_repeatable(step, value_plain(payment.amount)))
            finding =
                audit_report(audit, "repeatable-withdrawal", step, step_entry_site(step),
                             "%s pays the caller's share, but changes nothing that it checks, "
                             "so the same share can be taken again and again.",
                             entry->name);
        audit_evidence(finding, step, "`%s` sends the funds to the attacker", step_text(step));
    }
}
