/* A count of what outsiders do, kept in so few bits that they can exhaust it. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/payments.h"

enum { FEW_BITS = 16 };

static bool grows_for_anyone(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind != VALUE_STATE || !g_str_has_suffix(value->slot->name, ".length"))
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->access == ACCESS_ANYONE && !keyed_by(write->place, FROM_CALLER) &&
            value_is(write->value, OP_ADD))
            return true;
    return false;
}

static bool is_capped(const struct predicate *predicate, const void *slot)
{
    return value_reading(predicate->left, slot) != NULL;
}

static bool is_exhaustible(const struct step *step)
{
    const struct value *count = step->value->operands[0];

    if (count->kind == VALUE_PHI)
        return count->step == step->loop && type_bits(step->value->type) == 8 &&
               value_contains(step->loop->value, count) &&
               value_find(step->loop->value, grows_for_anyone, NULL);
    return count->kind == VALUE_STATE && count->count == 0 && step->access == ACCESS_ANYONE &&
           count->slot->writes->len == 1 && entry_writing(step->entry, count->slot) &&
           !check_beside(step, is_capped, count->slot) &&
           !(entry_is_paid(step->entry) && type_bits(count->type) > 8);
}

void rule_small_counter(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_ADD) || !value_is_number(step->value->operands[1], 1) ||
            type_bits(step->value->type) > FEW_BITS || !is_exhaustible(step))
            continue;

        cJSON *finding = audit_report(audit, "small-counter", step, NULL,
                                      "`%s` counts in a %s, and anyone can make it reach that "
                                      "type's greatest value, after which it %s.",
                                      step_text(step), step->value->type,
                                      step->wraps ? "starts again from zero" : "always reverts");
        audit_evidence(finding, step, "the counter passes the greatest value of its type");
    }
}
