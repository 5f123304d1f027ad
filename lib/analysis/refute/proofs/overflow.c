#include "analysis/refute/proofs/overflow.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/wrapping.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/estimate.h"

static bool is_debit(const struct value *difference)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, difference->step->entry)
        if (write->value == difference && write_tallies(write, &tally))
            return true;
    return false;
}

/* To refuse a caller who asks for more than there is, is what a difference is for. */
static bool may_fall_short(const struct step *step)
{
    const struct value *whole = step->value->operands[0], *part = step->value->operands[1];

    if (whole->kind == VALUE_CONSTANT && value_plain(part)->kind == VALUE_REPLY)
        return true; /* 18 - decimals(): that most tokens have no more proves nothing */
    if (likely_at_most(part, whole, step))
        return false;
    if (part->taint & (FROM_STATE | FROM_REPLY) || likely_at_most(whole, part, step))
        return true;
    return part->kind == VALUE_CONSTANT && !is_debit(step->value);
}

/* Since 0.8 an overflow reverts, which is itself a fault where honest numbers can cause it: in a
 * narrow or signed type, in a square, or in a difference that nothing keeps positive. */
static bool may_revert_wrongly(const struct step *step)
{
    const struct value *result = step->value;
    const struct value *left = result->operands[0], *right = result->operands[1];
    int bits = type_bits(result->type);

    if (value_is(result, OP_MUL) && bits < 256)
        return true;
    if (value_is(result, OP_ADD) && bits <= 32 && !(result->taint & FROM_ARGUMENT))
        return true;
    if (!(result->taint & (FROM_STATE | FROM_REPLY)) && step->entry->kind == ENTRY_EXTERNAL)
        return false;
    if (type_is_signed(result->type))
        return true;
    if (value_is(result, OP_SUB))
        return may_fall_short(step);
    if (value_is(result, OP_MUL))
        return value_same(value_plain(left), value_plain(right));
    return bits < 256 && !value_is(result, OP_ADD);
}

/* As in `add(data, 0x20)`: memory costs too much gas for a pointer to get large. */
static bool moves_pointer(const struct step *step)
{
    const struct value *sum = step->value;

    return step->in_assembly && value_is(sum, OP_ADD) &&
           g_str_has_suffix(sum->operands[0]->type, " memory") &&
           value_is_at_most(sum->operands[1], 0x1000);
}

/* As the division with which SafeMath tests a product. */
static bool only_checks(const struct step *division)
{
    const struct step *next = division->successors[0];

    return next->kind == STEP_CHECK && next->required && value_is(next->value, OP_EQ);
}

static bool may_leave_type(const struct step *step)
{
    return step->kind == STEP_CAST || (step->kind == STEP_ARITHMETIC && !moves_pointer(step) &&
                                       !(step->value->op == OP_DIV || step->value->op == OP_MOD));
}

/* The least signed number, divided by -1, is itself. */
static bool division_may_wrap(const struct step *step)
{
    return step_computes(step, OP_DIV) && step->wraps && type_is_signed(step->value->type) &&
           !(value_is_at_least(step->value->operands[1], 1));
}

static bool note_truncation(const struct node *node, void *truncates)
{
    const struct node *variable = node->kind == NODE_ASSIGN ? node->left->declaration : NULL;
    int bits = variable ? type_bits(variable->type) : 0;

    *(bool *)truncates |= bits && bits < 256 && node_within(node, NODE_ASSEMBLY);
    return true;
}

/* Assembly puts a whole word into a narrow variable with no cast. */
static bool truncates_in_assembly(const struct entry *entry)
{
    bool truncates = false;

    FOR_EACH (const struct frame, frame, entry->frames)
        node_walk(frame->function->body, note_truncation, &truncates);
    return truncates;
}

bool prove_no_overflow(const struct proof_context *proof)
{
    /* The type also covers loss of precision, which any division may cause. */
    bool means_range = claim_is_exact(proof->claim) ||
                       claim_speaks_of(proof->claim, "(over|under).?flow|wrap|cast");
    bool computes = false;

    FOR_EACH (const struct entry, entry, proof->entries)
        if (entry_hides_code(entry, 0) || truncates_in_assembly(entry))
            return false;
    FOR_EACH (const struct step, step, proof->steps) {
        const struct step *check = NULL;

        if (step_computes(step, OP_DIV) && !means_range && !only_checks(step))
            return false;
        if (division_may_wrap(step))
            return false;
        if (!may_leave_type(step))
            continue;
        computes = true;
        if (step->kind == STEP_ARITHMETIC && !step->wraps) {
            if (may_revert_wrongly(step))
                return false;
            cite(proof, step_site(step), "has arithmetic that the compiler checks");
        } else if (!arithmetic_cannot_wrap(step, &check)) {
            return false;
        } else if (check) {
            cite(proof, step_site(check), "keeps `%s` in range", node_text(step->node));
        } else {
            cite(proof, step_site(step), "has operands too small for `%s` to leave its type",
                 node_text(step->node));
        }
    }
    return computes;
}
