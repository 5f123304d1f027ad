/* A loop that takes an amount from a list of lots, and does not notice when the lots run out. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

static bool is_reduction_of(const struct value *value, const void *remainder)
{
    return value_is_binary(value, OP_SUB) && value->operands[0] == remainder &&
           value->operands[1]->taint & (FROM_STATE | FROM_REPLY);
}

/* It starts as an amount that the caller asks for, and each round may take from it. */
static bool is_remainder(const struct value *value)
{
    return value->kind == VALUE_PHI && value->step->kind == STEP_LOOP &&
           value->operands[0]->taint == FROM_ARGUMENT &&
           value_may_be(value->operands[1], is_reduction_of, value);
}

static bool is_identical(const struct value *value, const void *other)
{
    return value == other;
}

static bool depends_on(const struct value *value, const struct value *remainder)
{
    return value && value->index >= remainder->index && value_find(value, is_identical, remainder);
}

/* A sum that is kept beside the remainder tells as much as the remainder does. */
static bool is_carried_by(const struct value *value, const void *head)
{
    return value->kind == VALUE_PHI && value->step == head && type_bits(value->type) &&
           value->operands[1]->taint & (FROM_STATE | FROM_REPLY);
}

static bool is_looked_at_later(const struct value *remainder)
{
    const struct step *head = remainder->step;

    FOR_EACH (const struct value, result, head->entry->results)
        if (value_find(result, is_carried_by, head))
            return true;
    FOR_EACH (const struct step, step, head->entry->steps) {
        if (step->index < head->index || step_in_loop(step, head))
            continue;
        if (step->kind != STEP_LOOP && value_find(step->value, is_carried_by, head))
            return true;
        for (unsigned i = 0; step->call && i < step->call->arguments->len; i++)
            if (value_find(step->call->arguments->pdata[i], is_carried_by, head))
                return true;
        if (step->call && value_find(step->call->ether, is_carried_by, head))
            return true;
    }
    return false;
}

static bool ends_with_list(const struct predicate *predicate, const void *context)
{
    const struct value *remainder = context;

    return predicate->relation >= BELOW && !depends_on(predicate->left, remainder) &&
           !depends_on(predicate->right, remainder) && predicate->check->loop == remainder->step &&
           predicate->check->node == remainder->step->node->condition;
}

static bool limits(const struct predicate *predicate, const void *amount)
{
    return predicate->relation >= BELOW && value_same(predicate->left, amount) &&
           predicate->right->kind != VALUE_CONSTANT;
}

/* A total that covers the amount is no help if some of the lots that make it up have expired. */
static bool passes_over_lots(const struct step *head)
{
    FOR_EACH_STEP (check, STEP_CHECK, head->entry)
        if (check->loop == head && !check->required && check->value->taint & FROM_TIME)
            return true;
    return false;
}

static const struct step *taking(const struct value *remainder)
{
    FOR_EACH_STEP (write, STEP_WRITE, remainder->step->entry)
        if (step_in_loop(write, remainder->step) && value_is_binary(write->value, OP_SUB) &&
            depends_on(write->value->operands[1], remainder))
            return write;
    return NULL;
}

void rule_unmet_remainder(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct value, remainder, entry->values) {
        const struct step *head = remainder->step;
        const struct step *write = is_remainder(remainder) ? taking(remainder) : NULL;

        if (!write || !entry_comparing(entry, ends_with_list, remainder) ||
            is_looked_at_later(remainder) ||
            (guard_of(head, limits, remainder->operands[0]) && !passes_over_lots(head)))
            continue;

        cJSON *finding = audit_report(audit, "unmet-remainder", head, NULL,
                                      "This loop takes an amount from a list of lots, and nothing "
                                      "checks that they covered all of it.");
        audit_evidence(finding, write, "`%s` takes from one lot", step_text(write));
        audit_evidence(finding, head, "the loop also ends when the list does, and %s succeeds",
                       entry->name);
    }
}
