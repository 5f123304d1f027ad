#include "analysis/dataflow/rounds.h"

#include "analysis/dataflow/formula.h"
#include "analysis/ir/value.h"

static bool is_increment(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value, OP_ADD) && value->operands[0]->kind == VALUE_PHI &&
           value->operands[0]->step->kind == STEP_LOOP && value_is_number(value->operands[1], 1);
}

static bool ends_after(const struct value *end, const struct value *count)
{
    return value_same(end, count) ||
           (value_is_binary(end, OP_ADD) &&
            (value_same(end->operands[0], count) || value_same(end->operands[1], count)));
}

bool value_counts_rounds(const struct value *value, const struct entry *entry)
{
    FOR_EACH (const struct value, test, entry->values)
        if ((op_is_ordering(test->op) || op_is_equality(test->op)) && test->count == 2)
            for (unsigned i = 0; i < 2; i++)
                if (ends_after(test->operands[i], value_plain(value)) &&
                    value_may_be(test->operands[1 - i], is_increment, NULL))
                    return true;
    return false;
}
