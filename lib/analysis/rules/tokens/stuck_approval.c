/* Approvals that cannot work: one that insists on an allowance of zero although the last was not
 * used up, and a transferFrom of the contract's own tokens, for which it has no allowance. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/trades.h"

static const struct value *spender_of(const struct step *step)
{
    return value_plain(call_marked(step->call, ROLE_ERC20_APPROVAL, MARK_TO));
}

static const struct value *amount_of(const struct step *step)
{
    return value_plain(call_marked(step->call, ROLE_ERC20_APPROVAL, MARK_AMOUNT));
}

static bool finds_no_allowance(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && value_replies_to(predicate->left, ROLE_ALLOWANCE) &&
           value_is_number(predicate->right, 0);
}

/* As OpenZeppelin's safeApprove does, in the function that goes on to approve. */
static const struct step *insistence_on_zero(const struct step *approval)
{
    FOR_EACH_STEP (check, STEP_CHECK, approval->entry)
        if (check->required && step_site(check) == step_site(approval) &&
            step_dominates(check, approval) && check_mentions(check, finds_no_allowance, NULL))
            return check;
    return NULL;
}

/* The entry sets the allowance to zero, or looks at it for itself. */
static bool minds_leftover(const struct step *approval)
{
    FOR_EACH_STEP (step, STEP_CALL, approval->entry)
        if (step_site(step) != step_site(approval) &&
            (call_is(step->call, ROLE_ALLOWANCE) || value_is_number(amount_of(step), 0)) &&
            value_alike(value_plain(step->call->receiver), value_plain(approval->call->receiver)))
            return true;
    return false;
}

/* The step that leaves some of the allowance unused; or NULL. */
static const struct step *leftover_of(const struct step *approval)
{
    struct trade trade;

    if (value_is_at_least(amount_of(approval), BOUNDLESS))
        return outsider_can_reach(approval) && !approval->once && approval->entry->end &&
                       step_dominates(approval, approval->entry->end)
                   ? approval
                   : NULL;
    FOR_EACH_STEP (step, STEP_CALL, approval->entry)
        if (step_reaches(approval, step) && step_trades(step, &trade) &&
            (trade.most || trade.least[1]) &&
            value_alike(value_plain(step->call->receiver), spender_of(approval)))
            return step;
    return NULL;
}

static void check_approval(struct audit *audit, const struct step *approval)
{
    const struct step *check = insistence_on_zero(approval);
    const struct step *leftover = check && !minds_leftover(approval) ? leftover_of(approval) : NULL;

    if (!leftover || approval->access == ACCESS_DEPLOYER)
        return;

    cJSON *finding = audit_report(audit, "stuck-approval", approval, NULL,
                                  "`%s` reverts unless the allowance is zero, and %s leaves some "
                                  "of it unused. From then on the call fails.",
                                  step_text(approval), approval->entry->name);
    audit_evidence(finding, leftover, "the first call leaves a part of the allowance");
    audit_evidence(finding, check, "the next call finds that allowance, and reverts");
}

static bool approves_itself(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (value_is(spender_of(step), OP_THIS))
                return true;
    return false;
}

/* As in a helper that takes another branch when it is this contract that pays. */
static bool excludes_this(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == UNEQUAL && value_is(value_plain(predicate->left), OP_THIS) &&
           value_is(value_plain(predicate->right), OP_THIS);
}

/* An NFT's transferFrom replies with nothing, and needs no approval from its holder. A token of the
 * project's own may need none either. */
static void check_own_transfer(struct audit *audit, const struct step *step)
{
    struct payment payment;

    if (!value_is(value_plain(call_marked(step->call, ROLE_ERC20_TRANSFER, MARK_FROM)), OP_THIS) ||
        !step_pays(step, &payment) || payment.asset != ASSET_TOKEN ||
        (step->call->kind == CALL_FUNCTION && step->call->replies->len != 1) ||
        call_contracts(step)->len || guard_before(step, excludes_this, NULL) ||
        approves_itself(step->entry->contract))
        return;

    cJSON *finding = audit_report(audit, "self-transfer-from", step, NULL,
                                  "`%s` moves the contract's own tokens with transferFrom. Most "
                                  "tokens then want an allowance, which it never gives itself.",
                                  step_text(step));
    audit_evidence(finding, step, "the token finds no allowance, and %s reverts",
                   step->entry->name);
}

void rule_stuck_approval(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (call_is(step->call, ROLE_ERC20_APPROVAL))
            check_approval(audit, step);
        check_own_transfer(audit, step);
    }
}
