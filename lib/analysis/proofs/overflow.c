/* The proof that no arithmetic wraps and no cast truncates. */
#include "analysis/bounds.h"
#include "analysis/proofs/proof.h"
#include "analysis/words.h"

/* Since 0.8 an overflow reverts, which is itself a fault where honest numbers can cause it: in a
 * narrow or signed type, or in a difference that nothing keeps positive but for a plain debit. */
static bool may_revert_wrongly(const struct step *step)
{
    const struct value *result = step->value;
    unsigned origins = result->operands[0]->origins | result->operands[1]->origins;

    if (!(origins & (FROM_STATE | FROM_REPLY)) && step->entry->kind == ENTRY_EXTERNAL)
        return false;
    if (type_is_signed(result->type))
        return true;
    if (!value_is(result, "-"))
        return type_bits(result->type) < 256 && !value_is(result, "+");
    return result->operands[1]->origins & (FROM_STATE | FROM_REPLY) &&
           !likely_at_most(result->operands[1], result->operands[0], step);
}

/* As in `add(data, 0x20)`: memory costs too much gas for a pointer to get large. */
static bool moves_pointer(const struct step *step)
{
    const struct value *sum = step->value;

    return step->in_assembly && value_is(sum, "+") &&
           g_str_has_suffix(sum->operands[0]->type, " memory") &&
           sum->operands[1]->kind == VALUE_CONSTANT && sum->operands[1]->number <= 0x1000;
}

static bool may_leave_type(const struct step *step)
{
    return step->kind == STEP_CAST || (step->kind == STEP_ARITHMETIC && !moves_pointer(step) &&
                                       !word_among(step->value->name, "/ %"));
}

bool prove_no_overflow(const struct trial *trial)
{
    bool computes = false;

    FOR_EACH (const struct entry, entry, trial->entries)
        if (entry_hides_code(entry, 0))
            return false;
    FOR_EACH (const struct step, step, trial->steps) {
        const struct step *check = NULL;

        if (!may_leave_type(step))
            continue;
        computes = true;
        if (step->kind == STEP_ARITHMETIC && !step->wraps) {
            if (may_revert_wrongly(step))
                return false;
            cite(trial, step_site(step), "has arithmetic that the compiler checks");
        } else if (!arithmetic_cannot_wrap(step, &check)) {
            return false;
        } else if (check) {
            cite(trial, step_site(check), "keeps `%s` in range", node_text(step->node));
        } else {
            cite(trial, step_site(step), "has operands too small for `%s` to leave its type",
                 node_text(step->node));
        }
    }
    return computes;
}
