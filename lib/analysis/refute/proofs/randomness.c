#include "analysis/refute/proofs/randomness.h"

#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/randomness.h"

typedef bool use_test(const struct value *user, const struct value *used,
                      const struct value *remainder);

/* Whether a value is used, and only in operations that pass the test. */
static bool serves_only(const struct value *value, use_test *test, const struct value *remainder)
{
    const struct entry *entry = value->step->entry;
    bool is_used = false;

    FOR_EACH (const struct value, user, entry->values)
        for (unsigned i = 0; i < user->count; i++) {
            if (user->operands[i] != value)
                continue;
            if (!test(user, value, remainder))
                return false;
            is_used = true;
        }
    FOR_EACH (const struct step, step, entry->steps)
        if ((step->kind == STEP_WRITE && step->value == value) ||
            (step->call && step->call->ether == value))
            return false;
    return is_used && !g_ptr_array_find(entry->results, value, NULL);
}

static bool adds_time(const struct value *user, const struct value *rest,
                      const struct value *remainder)
{
    return value_is(user, OP_ADD) &&
           value_same(user->operands[user->operands[0] == rest], remainder->operands[0]);
}

/* t - t % period, or t + (period - t % period). By itself, n - t % n is as good as a draw. */
static bool finds_boundary(const struct value *user, const struct value *used,
                           const struct value *remainder)
{
    return value_is(user, OP_SUB) && user->operands[1] == used &&
           (value_same(user->operands[0], remainder->operands[0]) ||
            (value_same(user->operands[0], remainder->operands[1]) &&
             serves_only(user, adds_time, remainder)));
}

static bool is_choice(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_PHI;
}

/* Block data can also enter by choosing among other numbers. */
static bool is_chosen_by_block(const struct value *value)
{
    FOR_EACH_STEP (check, STEP_CHECK, value->step->entry)
        if (!check->required && check->value->transitive_taint & BLOCK_DATA &&
            value_trace(value, is_choice, NULL))
            return true;
    return false;
}

/* A draw needs no remainder: the block's own chance will do, or a few bits of the time. */
static bool may_draw(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->taint & FROM_BLOCK ||
           (value_is(value, OP_BIT_AND) && value->transitive_taint & BLOCK_DATA);
}

static const char *why_no_draw(const struct value *remainder)
{
    const struct value *number = value_plain(remainder->operands[0]);
    const struct value *modulus = remainder->operands[1];

    if (remainder->transitive_taint & (FROM_BLOCK | FROM_UNKNOWN | FROM_REPLY))
        return NULL;
    if (value_is(number, OP_TIMESTAMP) && value_is_at_least(modulus, 0x1p32))
        return "only fits the time into a narrower type";
    if (serves_only(remainder, finds_boundary, remainder))
        return "only finds the start or the end of a period";
    if (!(remainder->transitive_taint & BLOCK_DATA) && !is_chosen_by_block(remainder) &&
        remainder->step->entry->kind != ENTRY_INTERNAL)
        return "takes a remainder that no block data enters";
    return NULL;
}

bool prove_no_draw(const struct proof_context *proof)
{
    bool has_remainder = false;

    FOR_EACH (const struct entry, entry, proof->entries)
        if (entry_hides_code(entry, 0) || entry_relies_on(entry, may_draw, NULL))
            return false;
    FOR_EACH (const struct step, step, proof->steps) {
        if (step->kind == STEP_BUILTIN &&
            step->value->transitive_taint & (BLOCK_DATA | FROM_CALLER))
            return false;
        if (step->kind != STEP_ARITHMETIC || !value_is(step->value, OP_MOD))
            continue;

        const char *reason = why_no_draw(step->value);
        if (!reason)
            return false;
        cite(proof, step_site(step), "%s", reason);
        has_remainder = true;
    }
    return has_remainder;
}
