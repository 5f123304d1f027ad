/* Users approve a contract so that it can take their tokens when they ask. If any caller can name
 * the account that pays, anyone can spend those approvals. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/limits.h"
#include "analysis/standards/payments.h"

static bool shows_consent(const struct predicate *predicate, const void *payer)
{
    const struct value *left = predicate->left;

    if (left->taint & FROM_SIGNATURE)
        return true;
    if (left->kind == VALUE_REPLY && !left->step->call->is_view)
        return false;
    if (predicate->relation == EQUAL && value_contains(left, payer))
        return predicate->right->kind != VALUE_CONSTANT;
    for (unsigned i = 0;
         i < left->count && (left->kind == VALUE_STATE || left->kind == VALUE_REPLY); i++)
        if (value_same(left->operands[i], payer))
            return (predicate->relation == UNEQUAL) == value_is_number(predicate->right, 0) &&
                   predicate->relation <= UNEQUAL;
    return false;
}

/* A flash lender takes its repayment from a borrower who has just agreed to the loan. */
static bool asks_consent(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    return call_is(step->call, ROLE_PERMIT) || call_is(step->call, ROLE_SIGNATURE_CHECK) ||
           call_is(step->call, ROLE_BORROWER);
}

/* What the entry keeps for each of the payer's orders. */
static bool is_order_record(const struct value *value, const void *payer)
{
    if (value->kind != VALUE_STATE || value->count < 2 || !value_alike(value->operands[0], payer))
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->entry == value->step->entry)
            return true;
    return false;
}

static bool is_first_fill(const struct predicate *predicate, const void *payer)
{
    return predicate->relation == EQUAL && value_trace(predicate->left, is_order_record, payer);
}

/* An order that is filled in parts needs its signature only the first time. */
static bool is_signed_at_first_fill(const struct step *transfer, const struct value *payer)
{
    FOR_EACH (const struct step, step, transfer->entry->steps)
        if ((call_is(step->call, ROLE_SIGNATURE_CHECK) ||
             (step->kind == STEP_CHECK && step->value && step->value->taint & FROM_SIGNATURE)) &&
            steps_share_path(step, transfer) && guard_before(step, is_first_fill, payer))
            return !guard_before(transfer, is_first_fill, payer);
    return false;
}

/* A struct that is passed on as it came stands for each of its fields. */
static const struct value *field_of(const struct value *request, unsigned position,
                                    const char *name)
{
    return request && request->kind == VALUE_ARGUMENT ? request
                                                      : struct_field(request, position, name);
}

/* The owner signs for the token and the amount, but not for the request, which is (recipient,
 * amount). */
static void check_signed_transfer(struct audit *audit, const struct step *step)
{
    const struct value *from = call_marked(step->call, ROLE_SIGNED_TRANSFER, MARK_FROM);
    const struct value *request = call_marked(step->call, ROLE_SIGNED_TRANSFER, MARK_REQUEST);
    const struct value *to = field_of(request, 0, "to");

    if (!to || step->access != ACCESS_ANYONE || from->taint != FROM_ARGUMENT ||
        value_is_caller(from) || !(caller_picks(to) || value_is_caller(to)) ||
        value_same(to, from) || guard_of(step, shows_consent, from) || value_is_vetted(to, step))
        return;

    cJSON *finding =
        audit_report(audit, "open-transfer-from", step, step_entry_site(step),
                     "%s lets its caller name the recipient, which the owner's signature does not "
                     "cover, so anyone who sees the signature can take the tokens.",
                     step->entry->name);
    audit_evidence(finding, step, "the victim's tokens move by `%s`", step_text(step));
}

/* A position pays out for whoever its holder has approved. The request is (id, recipient, ...). */
static void check_position(struct audit *audit, const struct step *step)
{
    const struct value *request = call_marked(step->call, ROLE_POSITION_PAYOUT, MARK_REQUEST);
    const struct value *id = field_of(request, 0, "tokenId"),
                       *to = field_of(request, 1, "recipient");

    if (!caller_picks(id) || !(caller_picks(to) || value_is_caller(to)) || !step_is_free(step) ||
        step_depends_on_caller(step) || value_is_vetted(to, step))
        return;

    cJSON *finding =
        audit_report(audit, "open-transfer-from", step, step_entry_site(step),
                     "%s never asks whose position it is told, so anyone can collect from those "
                     "that this contract holds or is approved for.",
                     step->entry->name);
    audit_evidence(finding, step, "`%s` pays the attacker", step_text(step));
}

void rule_open_transfer_from(struct audit *audit, const struct entry *entry)
{
    const struct value *told = NULL;
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        check_signed_transfer(audit, step);
        check_position(audit, step);
        if (step->access != ACCESS_ANYONE || !step_collects(step, &payment) ||
            payment.from->taint != FROM_ARGUMENT || value_is_caller(payment.from))
            continue;
        if (barrier_of(step, asks_consent, shows_consent, payment.from) ||
            is_signed_at_first_fill(step, payment.from) || (told && value_same(told, payment.from)))
            continue;
        told = payment.from;

        cJSON *finding = audit_report(
            audit, "open-transfer-from", step, step_entry_site(step),
            "%s takes tokens from an account that the caller names, so anyone can spend what "
            "others have approved.",
            entry->name);
        audit_evidence(finding, step, "`%s` takes the victim's tokens", step_text(step));
    }
}
