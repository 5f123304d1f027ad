#include "analysis/standards/tolerance.h"

#include "analysis/dataflow/formula.h"
#include "analysis/ir/value.h"
#include "analysis/standards/markets.h"

#define ALL_BASIS_POINTS 10000

static bool is_never_raised(const struct value *state)
{
    FOR_EACH (const struct step, write, state->slot->writes)
        if (!value_is_number(write->value, 0) && !value_is_number(write->value, 1))
            return false;
    return state->slot->variable && (!state->slot->parent || state->slot->writes->len > 0) &&
           !(state->step->entry->contract->node->traits & (IS_ABSTRACT | IS_LIBRARY));
}

/* try feed.price() { ... } catch { return 0; } */
static bool is_zero_on_failure(const struct value *phi)
{
    for (unsigned i = 0; i < MIN(phi->count, 2); i++) {
        const struct step *check = phi->step->predecessors[i];
        while (check && check->kind != STEP_CHECK)
            check = check->dominator;
        if (value_is_number(phi->operands[i], 0) && check && !check->truth &&
            check->value->kind == VALUE_SUCCESS)
            return true;
    }
    return false;
}

static bool is_multiple_of_zero(const struct value *value)
{
    return value_is_binary(value, OP_MUL) &&
           (value_is_number(value->operands[0], 0) || value_is_number(value->operands[1], 0));
}

static bool is_next_to_nothing(const struct value *value)
{
    value = value_plain(value);
    if (!value || value_is(value, OP_NEW))
        return true;
    if (value_is(value, OP_MEMBER))
        return value->operands[0]->kind == VALUE_CONSTANT && is_next_to_nothing(value->operands[0]);
    if (value_is_binary(value, OP_INDEX))
        return value_is(value->operands[0], OP_NEW);
    if (value_is_binary(value, OP_DIV))
        return is_multiple_of_zero(value_formula(value->operands[0]));
    if (value->kind == VALUE_STATE)
        return is_never_raised(value);
    if (value->kind == VALUE_PHI)
        return value->step && is_zero_on_failure(value);
    if (!value_is(value, OP_TUPLE))
        return value_is_at_most(value, 1);
    for (unsigned i = 0; i < value->count; i++)
        if (!is_next_to_nothing(value->operands[i]))
            return false;
    return true;
}

static bool is_boundless(const struct value *value)
{
    value = value_plain(value);
    return value && ((value_is_at_least(value, BOUNDLESS)) || value_is_own_balance(value, NULL));
}

static bool is_no_constant(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind != VALUE_PHI && value->taint;
}

bool trade_accepts_any_price(const struct trade *trade)
{
    if (trade->tolerance)
        return value_is_number(value_plain(trade->tolerance), ALL_BASIS_POINTS) ||
               is_boundless(trade->tolerance);
    if (trade->most)
        return is_boundless(trade->most);
    if (trade->price)
        return !value_may_be(value_plain(trade->price), is_no_constant, NULL);
    return is_next_to_nothing(trade->least[0]) && is_next_to_nothing(trade->least[1]);
}
