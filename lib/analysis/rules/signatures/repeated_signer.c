/* Several signatures of one message, counted with no test that their signers differ. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/signatures.h"

static bool is_signer(const struct value *value, const void *signer)
{
    return value == signer;
}

/* The signer must follow the last one, differ from each before it, or be the one for its place. */
static bool tells_apart(const struct predicate *predicate, const void *signer)
{
    const struct value *sides[] = {value_plain(predicate->left), value_plain(predicate->right)};

    for (unsigned i = 0; i < 2; i++)
        if (value_find(sides[i], is_signer, signer) && sides[1 - i]->taint)
            return true;
    return false;
}

/* In storage, in a list in memory, or as a bit of a mask. */
static bool is_remembered(const struct step *recovery)
{
    const struct value *signer = recovery->value;

    FOR_EACH (const struct step, step, recovery->entry->steps)
        if (step->kind == STEP_WRITE && step_in_loop(step, recovery->loop) &&
            value_trace(step->place, is_signer, signer))
            return true;
    FOR_EACH (const struct value, value, recovery->entry->values)
        if ((value_is(value, OP_WITH) || value_is(value, OP_SHL) || value_is(value, OP_INDEX)) &&
            value_trace(value, is_signer, signer))
            return true;
    return false;
}

void rule_repeated_signer(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_BUILTIN, entry) {
        const struct value *digest = step->loop ? step_verifies(step) : NULL;
        if (!digest || digest->step->index > step->loop->index ||
            check_beside(step, tells_apart, step->value) || is_remembered(step))
            continue;

        cJSON *finding = audit_report(audit, "repeated-signer", step, NULL,
                                      "%s does not check that the signers differ, so one of them "
                                      "can make up the whole quorum by repeating a signature.",
                                      entry->name);
        audit_evidence(finding, step,
                       "the same signature is accepted in each iteration of the loop");
        audit_evidence(finding, entry_effect(entry),
                       "this step takes effect with the consent of one signer alone");
    }
}
