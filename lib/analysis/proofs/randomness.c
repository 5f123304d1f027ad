/* Tools take any remainder of block data for a draw. The proof is that each is only a sum on time. */
#include "analysis/proofs/proof.h"

#define FROM_BLOCK_DATA (FROM_TIME | FROM_HEIGHT | FROM_BLOCK)

/* t - t % period. */
static bool rounds_down(const struct value *remainder)
{
    FOR_EACH (const struct value, value, remainder->step->entry->values)
        if (value_is(value, "-") && value->operands[1] == remainder &&
            value_same(value->operands[0], remainder->operands[0]))
            return true;
    return false;
}

bool prove_no_draw(const struct trial *trial)
{
    bool has_remainder = false;

    FOR_EACH (const struct step, step, trial->steps) {
        const struct value *value = step->value;

        if (step->kind == STEP_BUILTIN && value->influences & FROM_BLOCK_DATA)
            return false;
        if (step->kind != STEP_ARITHMETIC || !value_is(value, "%") ||
            !(value->influences & FROM_BLOCK_DATA))
            continue;
        has_remainder = true;
        if (value->influences & FROM_BLOCK)
            return false;
        if (value->operands[1]->kind == VALUE_CONSTANT && value->operands[1]->number >= 0x1p32L &&
            value_is(value->operands[0], "block.timestamp"))
            cite(trial, step_site(step), "only fits the time into a narrower type");
        else if (rounds_down(value))
            cite(trial, step_site(step), "only rounds a time down to the start of its period");
        else
            return false;
    }
    return has_remainder;
}
