/* Before 0.6, a storage array's length can be assigned. One that wraps below zero, or that the
 * caller chooses, spans all of storage, so that writing an element can overwrite any variable. */
#include "analysis/dataflow/bounds/wrapping.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"

static bool limits(const struct predicate *predicate, const void *length)
{
    return predicate->relation >= BELOW && value_contains(length, predicate->left) &&
           predicate->left->taint & FROM_ARGUMENT;
}

static bool may_span_storage(const struct step *write)
{
    const struct value *length = write->value;
    const struct step *proof = NULL;

    if (value_is(length, OP_SUB) && length->step->value == length)
        return !arithmetic_cannot_wrap(length->step, &proof);
    return length->taint == FROM_ARGUMENT && !guard_of(write, limits, length);
}

static const struct step *write_at_chosen_index(const struct slot *array)
{
    FOR_EACH (const struct step, write, array->writes)
        if (outsider_can_reach(write) && write->place->count &&
            write->place->operands[write->place->count - 1]->taint == FROM_ARGUMENT &&
            g_str_equal(write->place->slot->key, "[]"))
            return write;
    return NULL;
}

void rule_array_length(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *slot = write->place->slot;

        if (entry->contract->ast->version >= 600 || !outsider_can_reach(write) || !slot->parent ||
            !g_str_equal(slot->key, "length") || !may_span_storage(write))
            continue;

        const struct step *element = write_at_chosen_index(slot->parent);
        if (!element)
            continue;

        cJSON *finding =
            audit_report(audit, "arbitrary-storage-write", write, NULL,
                         "`%s` can make the array `%s` so long that it spans all of storage. "
                         "Through %s, the caller can then overwrite any variable.",
                         step_text(write), slot->parent->name, element->entry->name);
        audit_evidence(finding, write,
                       "the attacker makes the array long enough to span all of storage");
        audit_evidence(finding, element,
                       "the attacker writes an element that lies over another variable");
    }
}
