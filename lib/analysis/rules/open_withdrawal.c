/* Anyone can be paid by the contract without having a claim to it: the amount is theirs to choose
 * and nothing bounds it, or it is all there is, or their claim is never used up. */
#include "analysis/authority.h"
#include "analysis/effects.h"
#include "analysis/reentry.h"
#include "analysis/rule.h"

static bool is_kept_account(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE || (value->kind == VALUE_REPLY && !is_own_balance(value));
}

static bool bounds(const struct claim *claim, const void *amount)
{
    return claim->relation != UNEQUAL && value_contains(claim->left, amount) &&
           value_find(claim->right, is_kept_account, NULL);
}

/* Whether the entry settles up in some way that we may not follow. */
static bool has_other_dealings(const struct step *payout)
{
    struct payment payment;

    FOR_EACH (const struct step, step, payout->entry->steps)
        if (step->kind != STEP_WRITE && step_is_effect(step) && !step_pays_out(step, &payment))
            return true;
    return false;
}

/* Whether it changes state that it also relies on, so that a second call would differ. */
static bool spends_claim(const struct entry *entry, bool wrapping_counts)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *sum = write->value->step;
        bool may_wrap = value_is(write->value, "-") && sum->value == write->value && sum->wraps;

        if (write->place->slot->is_unknown ||
            (entry_relies_on_slot(entry, write->place->slot) && !write_is_locking(write) &&
             (wrapping_counts || !may_wrap)))
            return true;
    }
    return false;
}

static bool demands_balance_after(const struct claim *claim, const void *unused)
{
    (void)unused;
    return (claim->left->origins | claim->right->origins) & FROM_BALANCE;
}

static bool is_callers_share(const struct value *value, const void *unused)
{
    return is_kept_account(value, unused) && keyed_by(value, FROM_CALLER);
}

void rule_open_withdrawal(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_is_callable(entry) || entry_is_paid(entry))
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!outsider_can_reach(step) || !step_pays_out(step, &payment) ||
            payment.asset == ASSET_NFT || !(payment.to->origins & FROM_SENDER) ||
            has_other_dealings(step) || guard_after(step, demands_balance_after, NULL))
            continue;

        const struct value *amount = value_plain(payment.amount);
        bool is_free = amount->kind == VALUE_ARGUMENT || is_own_balance(amount);
        cJSON *finding = NULL;
        if (is_free && step->access == ACCESS_ANYONE && !spends_claim(entry, false) &&
            !guard_of(step, bounds, amount) && !step_is_earned(step))
            finding = audit_report(audit, "open-withdrawal", step, step_entry_site(step),
                                   "%s pays %s to an address that any caller chooses.", entry->name,
                                   is_own_balance(amount) ? "the whole balance" : "any amount");
        else if (!spends_claim(entry, true) &&
                 (value_find(amount, is_callers_share, NULL) ||
                  (is_free && entry_relies_on(entry, is_callers_share, NULL) &&
                   guard_of(step, bounds, amount))))
            finding =
                audit_report(audit, "repeatable-withdrawal", step, step_entry_site(step),
                             "%s pays the caller's share, but changes nothing that it checks, "
                             "so the same share can be taken again and again.",
                             entry->name);
        audit_evidence(finding, step, "the funds leave by `%s`", step_text(step));
    }
}
