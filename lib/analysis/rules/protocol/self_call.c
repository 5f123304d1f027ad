/* A contract calls its own function through `this`, and so becomes that function's msg.sender. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool expects_self(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return value_is_caller(predicate->left) && value_is(value_plain(predicate->right), OP_THIS);
}

/* A step that charges or pays the caller. A token may mean to send or approve its own holdings. */
static const struct step *dealing_with_caller(const struct entry *callee)
{
    struct payment payment;

    if (entry_is(callee, ROLE_TRANSFER) || entry_is(callee, ROLE_APPROVAL) ||
        entry_comparing(callee, expects_self, NULL))
        return NULL;
    FOR_EACH_STEP (step, STEP_CALL, callee)
        if (step_pays(step, &payment) &&
            value_is_caller(value_plain(payment.from ? payment.from : payment.to)))
            return step;
    return NULL;
}

/* It has taken the user's funds itself, or passes on what it gets. */
static bool acts_as_go_between(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (!value_is(value_plain(step->call->receiver), OP_THIS) && step_pays(step, &payment))
            return true;
    return false;
}

void rule_self_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (step->call->kind != CALL_FUNCTION || !value_is(step->call->receiver, OP_THIS) ||
            !outsider_can_reach(step) || acts_as_go_between(entry))
            continue;
        FOR_EACH (const struct entry, callee, call_entries(step)) {
            const struct step *dealing = dealing_with_caller(callee);
            if (!dealing)
                continue;

            cJSON *finding = audit_report(audit, "self-call", step, NULL,
                                          "%s calls %s through `this`, so the contract is charged "
                                          "or paid in place of its caller.",
                                          entry->name, callee->name);
            audit_evidence(finding, step, "this call makes the contract the `msg.sender`");
            audit_evidence(finding, dealing, "`%s` then deals with the contract itself",
                           step_text(dealing));
        }
    }
}
