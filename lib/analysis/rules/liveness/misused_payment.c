/* Ether that comes with a call, and is kept though not owed, counted twice, or cannot be there. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/standards/payments.h"

enum { FIRST_WITH_PAYABLE = 400 };

static bool is_payment(const struct value *value)
{
    return value_is(value_plain(value), OP_MSG_VALUE);
}

/* `msg.value >= price`. */
static bool covers_price(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == AT_MOST && is_payment(predicate->right) &&
           !value_is_at_most(predicate->left, 1) && !(predicate->left->taint & FROM_PAYMENT);
}

static bool is_capped(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation != UNEQUAL && is_payment(predicate->left) &&
           predicate->check->required && !value_is_number(predicate->right, 0);
}

static bool carries_ether(const struct value *value)
{
    return value && value->taint & (FROM_PAYMENT | FROM_BALANCE);
}

static bool keeps_records(const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->count)
            return true;
    return false;
}

/* Whether the step stores or passes on what was paid, or may give some of it back. For a bridge's
 * deposit or a gift, the log is the only record. */
static bool accounts_for_payment(const struct step *step)
{
    const struct call *call = step->call;

    if (step->kind == STEP_EMIT)
        return carries_ether(step->value) && !keeps_records(step->entry);
    if (!call)
        return step->kind == STEP_UNKNOWN ||
               (step->kind == STEP_WRITE && carries_ether(step->value));
    FOR_EACH (const struct value, argument, call->arguments)
        if (argument->taint & FROM_PAYMENT)
            return true;
    return carries_ether(call->ether) || call->kind == CALL_DELEGATE;
}

static bool is_accounted_for(const struct step *at)
{
    FOR_EACH (const struct step, step, at->entry->steps)
        if (accounts_for_payment(step) && steps_share_path(step, at))
            return true;
    return false;
}

/* As a router does, in the last call of a batch. */
static bool offers_refund(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (step->access == ACCESS_ANYONE && carries_ether(step->call->ether) &&
                value_is(value_plain(step->call->ether), OP_BALANCE) &&
                step->call->receiver->taint & FROM_SENDER)
                return true;
    return false;
}

static void check_excess(struct audit *audit, const struct entry *entry)
{
    const struct step *check = entry_requiring(entry, covers_price, NULL);

    if (!check || !outsider_can_reach(check) || is_accounted_for(check) ||
        check_beside(check, is_capped, NULL) || offers_refund(entry->contract))
        return;

    cJSON *finding = audit_report(audit, "kept-overpayment", check, NULL,
                                  "%s accepts more ether than it asks for, and neither returns "
                                  "the excess nor credits it.",
                                  entry->name);
    audit_evidence(finding, check, "`%s` lets any larger payment pass", step_text(check));
}

static bool looks_at_payment(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->check->value->taint & FROM_PAYMENT;
}

/* A function that takes either ether or a token must refuse ether that comes with the token. */
static void check_token_branch(struct audit *audit, const struct entry *entry)
{
    const struct step *in_ether = entry_comparing(entry, looks_at_payment, NULL);
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!in_ether || !outsider_can_reach(step) || !step_collects(step, &payment) ||
            payment.asset != ASSET_TOKEN || check_beside(step, looks_at_payment, NULL) ||
            is_accounted_for(step) || offers_refund(entry->contract))
            continue;

        cJSON *finding = audit_report(audit, "kept-overpayment", step, NULL,
                                      "When %s is paid in a token, it keeps any ether that comes "
                                      "with the call and credits nothing for it.",
                                      entry->name);
        audit_evidence(finding, in_ether, "only the other branch looks at msg.value");
    }
}

static bool varies_in(const struct value *value, const void *head)
{
    return value->kind == VALUE_PHI && value->step == head;
}

static bool is_running_total(const struct value *value, const void *head)
{
    return (varies_in(value, head) || (value->kind == VALUE_STATE && !value->count &&
                                       entry_writing(value->step->entry, value->slot)));
}

static bool has_running_total(const struct value *sum, const struct step *head)
{
    if (!value_is_binary(sum, OP_ADD))
        return value_may_be(sum, is_running_total, head);
    return value_may_be(sum->operands[0], is_running_total, head) ||
           value_may_be(sum->operands[1], is_running_total, head);
}

/* The whole payment is held against the price of one round. */
static bool pays_for_round(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct value *price = predicate->left;

    return predicate->check->loop && predicate->relation != UNEQUAL &&
           is_payment(predicate->right) && !value_is_at_most(price, 1) &&
           !has_running_total(price, predicate->check->loop);
}

/* A flag that the loop carries lets only one round take the ether. */
static bool finds_first_use(const struct predicate *predicate, const void *head)
{
    return predicate->relation == EQUAL && varies_in(predicate->left, head) &&
           value_is_number(predicate->right, 0);
}

static bool repeats(const struct step *step)
{
    return step->loop && step_leads_to_next_round(step, step->loop) &&
           !guard_of(step, finds_first_use, step->loop);
}

static const struct step *spending_again(const struct entry *entry)
{
    const struct step *check = entry_requiring(entry, pays_for_round, NULL);

    if (check && repeats(check))
        return check;
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (is_payment(step->call->ether) && repeats(step))
            return step;
    return NULL;
}

static void check_loops(struct audit *audit, const struct entry *entry)
{
    const struct step *step = spending_again(entry);
    cJSON *finding = step ? audit_report(audit, "reused-payment", step, NULL,
                                         "%s uses the whole of msg.value in each round of a loop, "
                                         "although it was paid only once.",
                                         entry->name)
                          : NULL;

    if (finding) {
        audit_evidence(finding, step->loop, "the loop begins here");
        audit_evidence(finding, step, "`%s` counts the same ether again", step_text(step));
    }
}

/* A helper may serve both functions that are paid and functions that are not. */
static bool is_run_when_paid(const struct step *step)
{
    FOR_EACH (const struct entry, entry, step->entry->contract->entries)
        if (entry->function->traits & IS_PAYABLE)
            FOR_EACH (const struct frame, frame, entry->frames)
                if (frame->function == step->frame->function)
                    return true;
    return false;
}

/* So may one that many contracts share. */
static bool lies_in_base(const struct step *step)
{
    return node_within(step->node, NODE_CONTRACT) !=
           node_within(step->entry->function, NODE_CONTRACT);
}

static bool needs_payment(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation != UNEQUAL && is_payment(predicate->right) &&
           (predicate->relation == BELOW || !value_is_number(predicate->left, 0));
}

static void check_unpaid(struct audit *audit, const struct entry *entry)
{
    const struct step *use = entry_requiring(entry, needs_payment, NULL);

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (!use && is_payment(step->call->ether) && !is_run_when_paid(step))
            use = step;
    if (!use || ((is_run_when_paid(use) || lies_in_base(use)) && !step_dominates(use, entry->end)))
        return;

    cJSON *finding = audit_report(audit, "unpayable-function", use, step_entry_site(use),
                                  "%s needs ether from its caller, but it is not payable, so "
                                  "msg.value is always zero.",
                                  entry->name);
    audit_evidence(finding, use, "`%s` finds no ether", step_text(use));
}

void rule_misused_payment(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    if (entry->function->traits & IS_PAYABLE) {
        check_excess(audit, entry);
        check_token_branch(audit, entry);
        check_loops(audit, entry);
    } else if (entry->contract->ast->version >= FIRST_WITH_PAYABLE) {
        check_unpaid(audit, entry);
    }
}
