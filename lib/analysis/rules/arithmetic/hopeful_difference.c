/* A subtraction that counts on a number outside the contract to stay on one side: a vault never
 * loses, no token has more than 18 decimals, and a falling price finds a buyer in time. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"

static bool is_vault_worth(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, ROLE_VAULT_WORTH);
}

static bool compares(const struct predicate *predicate, const void *reply)
{
    return predicate->relation >= BELOW &&
           value_contains(predicate->left, reply) != value_contains(predicate->right, reply) &&
           !value_is_number(predicate->left, 0) && !value_is_number(predicate->right, 0);
}

/* The reply that the subtraction counts on, or NULL. */
static const struct value *hope_of(const struct step *step)
{
    const struct value *left = value_plain(step->value->operands[0]);
    const struct value *right = value_plain(step->value->operands[1]);

    if (value_is_at_most(left, 18) && value_replies_to(right, ROLE_DECIMALS))
        return right->step->call->receiver->taint == FROM_ARGUMENT && outsider_can_reach(step)
                   ? right
                   : NULL;
    return right->kind == VALUE_STATE && left->kind != VALUE_PHI
               ? value_find(left, is_vault_worth, NULL)
               : NULL;
}

static bool is_elapsed(const struct value *value)
{
    value = value_formula(value);
    return value_is_binary(value, OP_SUB) &&
           value_is(value_plain(value->operands[0]), OP_TIMESTAMP);
}

/* To wait for a start puts no end to the time. */
static bool minds_time(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation >= BELOW &&
           (predicate->left->taint & FROM_TIME ||
            (predicate->right->taint & FROM_TIME && !predicate->check->required));
}

/* start - elapsed * rate, as in a falling price, with nothing to stop the clock. */
static void check_decay(struct audit *audit, const struct step *step)
{
    const struct value *fall = value_formula(step->value->operands[1]);

    if (!value_is_binary(fall, OP_MUL) || step->value->operands[0]->taint != FROM_STATE ||
        !(is_elapsed(fall->operands[0]) || is_elapsed(fall->operands[1])) ||
        check_beside(step, minds_time, NULL))
        return;

    cJSON *finding = audit_report(audit, "hopeful-difference", step, NULL,
                                  "`%s` falls below zero once enough time has passed, and from "
                                  "then on %s fails.",
                                  step_text(step), step->entry->name);
    audit_evidence(finding, fall->step, "this amount grows with time, and has no upper limit");
    audit_evidence(finding, step, "the subtraction falls below zero");
}

void rule_hopeful_difference(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_SUB) || type_is_signed(step->value->type))
            continue;

        check_decay(audit, step);

        const struct value *reply = hope_of(step);
        if (!reply || !entry_effect(entry) || guard_before(step, compares, reply))
            continue;

        const char *cause = is_vault_worth(reply, NULL) ? "once the vault has made a loss"
                                                        : "for a token with more decimals";
        cJSON *finding = audit_report(audit, "hopeful-difference", step, NULL,
                                      "`%s` falls below zero %s, and then %s fails.",
                                      step_text(step), cause, entry->name);
        audit_evidence(finding, reply->step, "this value comes from another contract");
        audit_evidence(finding, step, "the subtraction falls below zero");
    }
}
