#include "analysis/dataflow/formula.h"

#include "analysis/ir/value.h"

bool value_is_test(const struct value *value)
{
    return value->op == OP_NOT || op_is_equality(value->op) || op_is_ordering(value->op);
}

const struct value *value_unless_zero(const struct value *value)
{
    if (value->kind != VALUE_PHI || value->count != 2 || value->step->kind == STEP_LOOP)
        return value;
    for (unsigned i = 0; i < 2; i++)
        if (value_is_number(value->operands[i], 0))
            return value->operands[1 - i];
    return value;
}

/* A division of 512 bits has a plain one for small numbers, and one by an inverse for the rest. */
static const struct value *unless_wide(const struct value *value)
{
    if (value->kind != VALUE_PHI || value->count != 2 || value->step->kind == STEP_LOOP)
        return value;
    for (unsigned i = 0; i < 2; i++)
        if (value_is_binary(value->operands[i], OP_DIV) &&
            value_is_binary(value->operands[1 - i], OP_MUL) &&
            step_in_numeric_kernel(value->operands[1 - i]->step))
            return value->operands[i];
    return value;
}

const struct value *value_formula(const struct value *value)
{
    const struct value *inner = unless_wide(value_unless_zero(value_plain(value)));

    return inner == value ? value : value_formula(inner);
}

bool value_chooses(const struct value *value, const struct value *options[2])
{
    const struct value *pair = value;

    if (value_is_binary(value, OP_BIT_XOR) && value_is_binary(value->operands[1], OP_MUL))
        pair = value->operands[1]->operands[0];
    if (pair->count != 2 || (pair == value ? pair->kind != VALUE_PHI : !value_is(pair, OP_BIT_XOR)))
        return false;
    options[0] = pair->operands[0];
    options[1] = pair->operands[1];
    return true;
}

bool value_is_quotient(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value_formula(value), OP_DIV);
}

bool value_is_gas_left(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_GASLEFT) || value_is(value, OP_MSG_GAS);
}

bool value_is_dividend(const struct value *value)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, value->step->entry)
        if (step_computes(step, OP_DIV) && value_formula(step->value->operands[0]) == value)
            return true;
    return false;
}

bool step_computes(const struct step *step, enum op op)
{
    return step->kind == STEP_ARITHMETIC && value_is_binary(step->value, op);
}

bool entry_is_helper(const struct entry *entry)
{
    return entry->function->traits & IS_PURE || entry->contract->node->traits & IS_LIBRARY;
}

bool helper_has_callers(const struct entry *entry)
{
    if (entry->kind != ENTRY_INTERNAL || !(entry->contract->node->traits & IS_LIBRARY))
        return false;
    FOR_EACH (const struct node, contract, entry->contract->ast->contracts)
        if (contract->source->audited && !(contract->traits & (IS_LIBRARY | IS_INTERFACE)))
            return true;
    return false;
}

static bool note_bit_work(const struct node *node, void *found)
{
    if (node->kind == NODE_ASSEMBLY || node->op == OP_SHR || node->op == OP_BIT_XOR)
        *(bool *)found = true;
    return !*(bool *)found;
}

bool step_in_numeric_kernel(const struct step *step)
{
    bool found = step->in_assembly;

    for (const struct frame *frame = step->frame; frame && !found; frame = frame->caller)
        if (frame->function->traits & IS_PURE)
            node_walk(frame->function, note_bit_work, &found);
    return found;
}
