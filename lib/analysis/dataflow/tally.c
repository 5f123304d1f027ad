#include "analysis/dataflow/tally.h"

#include "analysis/ir/value.h"

static const struct value *uncast(const struct value *value)
{
    while (value_is(value, OP_CAST))
        value = value->operands[0];
    return value;
}

bool write_tallies(const struct step *write, struct tally *tally)
{
    const struct value *sum = uncast(write->value);
    bool adds = value_is(sum, OP_ADD);

    if (write->kind != STEP_WRITE || (!adds && !value_is(sum, OP_SUB)) || sum->count != 2)
        return false;
    for (unsigned i = 0; i <= adds; i++) {
        const struct value *before = uncast(sum->operands[i]);

        if (before->kind == VALUE_STATE && value_alike(before, write->place)) {
            *tally = (struct tally){before, sum->operands[!i], adds};
            return true;
        }
    }
    return false;
}
