/* Anyone can be paid by the contract without having a claim to it: the amount is theirs to choose
 * and nothing bounds it, or it is all there is, or another's, or their claim is never used up. */
#include "analysis/authority.h"
#include "analysis/effects.h"
#include "analysis/reentry.h"
#include "analysis/rule.h"
#include "analysis/stranger.h"

static bool is_kept_account(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE || (value->kind == VALUE_REPLY && !is_own_balance(value));
}

static bool is_callers_share(const struct value *value, const void *unused)
{
    return is_kept_account(value, unused) && keyed_by(value, FROM_CALLER);
}

static bool bounds(const struct claim *claim, const void *amount)
{
    return claim->relation != UNEQUAL && claim->left->kind != VALUE_REPLY && value_contains(claim->left, amount) &&
           value_find(claim->right, is_kept_account, NULL);
}

static bool demands_balance(const struct claim *claim, const void *unused)
{
    (void)unused;
    return (claim->left->origins | claim->right->origins) & FROM_BALANCE;
}

/* Whether the entry settles up in some way that we may not follow. */
static bool has_other_dealings(const struct step *payout)
{
    struct payment payment;

    FOR_EACH (const struct step, step, payout->entry->steps)
        if (step->kind != STEP_WRITE && step_is_effect(step) && !step_pays_out(step, &payment) &&
            !(step->call && caller_picks(step->call->receiver) && step->call->replies->len &&
              step->call->replies->pdata[0] == call_argument(payout->call, 1)))
            return true;
    return guard_after(payout, demands_balance, NULL) != NULL;
}

/* A contract without state that makes calls for others, as a multicall does, keeps no funds. */
static bool only_forwards(const struct step *step)
{
    return !step->entry->contract->slots->len && !*step->call->name && step->call->data &&
           step->call->data->origins & FROM_ARGUMENT;
}

/* Whether it changes state that it also relies on, so that a second call would differ. */
static bool spends_claim(const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->slot->is_unknown ||
            (entry_relies_on_slot(entry, write->place->slot) && !write_is_locking(write)))
            return true;
    return false;
}

/* Whether the amount is booked to some account, and not in a way that can wrap. */
static bool is_booked(const struct entry *entry, const struct value *amount)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *sum = write->value->step;
        bool may_wrap = value_is(write->value, "-") && sum->value == write->value && sum->wraps;

        if (write->place->slot->is_unknown ||
            (write->place->count && !may_wrap && value_contains(write->value, amount)))
            return true;
    }
    return false;
}

static bool is_payee(const struct claim *claim, const void *payee)
{
    return claim->relation == EQUAL && value_same(claim->left, payee) && claim->right->origins;
}

/* What the payment hands over, in words, if the caller has no claim to it; or NULL. */
static const char *unclaimed(const struct step *step, const struct payment *payment)
{
    const struct value *amount = value_plain(payment->amount);

    if (!step_is_free(step) || guard_of(step, is_payee, payment->to))
        return NULL;
    if (is_own_balance(amount))
        return entry_consults_caller(step->entry) ? NULL : "the whole balance";
    if (caller_picks(amount) || (amount->kind == VALUE_REPLY && caller_picks(amount->operands[0]) &&
                                 !value_is_vetted(amount->operands[0], step) && amount->operands[0] != payment->token))
        return is_booked(step->entry, amount) || guard_of(step, bounds, amount) ? NULL : "any amount";
    if (amount->kind != VALUE_STATE || entry_consults_caller(step->entry) || !spends_claim(step->entry))
        return NULL;
    for (unsigned i = 0; i < amount->count; i++)
        if (value_same(amount->operands[i], payment->to) || !type_is_address(amount->operands[i]->type))
            return NULL;
    FOR_EACH (const struct step, write, amount->slot->writes)
        if (write->entry == step->entry && write_debits(write))
            return amount->count ? "another account's funds" : "the funds that have built up";
    return NULL;
}

static bool is_repeatable(const struct step *step, const struct value *amount)
{
    return !spends_claim(step->entry) &&
           (value_find(amount, is_callers_share, NULL) ||
            (caller_picks(amount) && entry_relies_on(step->entry, is_callers_share, NULL) &&
             guard_of(step, bounds, amount)));
}

void rule_open_withdrawal(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_is_callable(entry) || entry_is_paid(entry))
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!outsider_can_reach(step) || !step_pays_out(step, &payment) ||
            payment.asset == ASSET_NFT || only_forwards(step) || !(payment.to->origins & FROM_SENDER) ||
            has_other_dealings(step))
            continue;

        const char *loss = unclaimed(step, &payment);
        cJSON *finding = NULL;
        if (loss)
            finding = audit_report(audit, "open-withdrawal", step, step_entry_site(step),
                                   "%s pays %s to an address that any caller chooses.", entry->name, loss);
        else if (is_repeatable(step, value_plain(payment.amount)))
            finding =
                audit_report(audit, "repeatable-withdrawal", step, step_entry_site(step),
                             "%s pays the caller's share, but changes nothing that it checks, "
                             "so the same share can be taken again and again.",
                             entry->name);
        audit_evidence(finding, step, "the funds leave by `%s`", step_text(step));
    }
}
