/* Tools take any remainder near block data for a draw. The proof is that each is only a sum on
 * time, or has no block data in it. */
#include "analysis/chance.h"
#include "analysis/proofs/proof.h"

/* t - t % period, or period - t % period. */
static bool finds_boundary(const struct value *user, const struct value *remainder)
{
    return value_is(user, "-") && user->operands[1] == remainder &&
           (value_same(user->operands[0], remainder->operands[0]) ||
            value_same(user->operands[0], remainder->operands[1]));
}

static bool only_finds_boundaries(const struct value *remainder)
{
    bool is_used = false;

    FOR_EACH (const struct value, user, remainder->step->entry->values)
        for (unsigned i = 0; i < user->count; i++) {
            if (user->operands[i] != remainder)
                continue;
            if (!finds_boundary(user, remainder))
                return false;
            is_used = true;
        }
    FOR_EACH (const struct step, step, remainder->step->entry->steps)
        if (step->kind == STEP_WRITE && step->value == remainder)
            return false;
    return is_used;
}

static const char *why_no_draw(const struct value *remainder)
{
    const struct value *number = value_plain(remainder->operands[0]);
    const struct value *modulus = remainder->operands[1];

    if (remainder->influences & (FROM_BLOCK | FROM_UNKNOWN | FROM_REPLY))
        return NULL;
    if (value_is(number, "block.timestamp") && modulus->kind == VALUE_CONSTANT &&
        modulus->number >= 0x1p32L)
        return "only fits the time into a narrower type";
    if (only_finds_boundaries(remainder))
        return "only finds the start or the end of a period";
    if (!(remainder->influences & BLOCK_DATA) && remainder->step->entry->kind != ENTRY_INTERNAL)
        return "takes a remainder that no block data enters";
    return NULL;
}

bool prove_no_draw(const struct trial *trial)
{
    bool has_remainder = false;

    FOR_EACH (const struct entry, entry, trial->entries)
        if (entry_hides_code(entry, 0))
            return false;
    FOR_EACH (const struct step, step, trial->steps) {
        if (step->kind == STEP_BUILTIN && step->value->influences & (BLOCK_DATA | FROM_CALLER))
            return false;
        if (step->kind != STEP_ARITHMETIC || !value_is(step->value, "%"))
            continue;

        const char *reason = why_no_draw(step->value);
        if (!reason)
            return false;
        cite(trial, step_site(step), "%s", reason);
        has_remainder = true;
    }
    return has_remainder;
}
