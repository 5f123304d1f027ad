/* A struct that is copied from storage to memory is changed, and never written back. */
#include "analysis/ir/cfg.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static bool is_struct_in_storage(const struct value *value)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown &&
           g_str_has_prefix(value->slot->type, "struct ");
}

static const struct value *original_of(const struct value *copy)
{
    while (value_is(copy, OP_WITH))
        copy = copy->operands[0];
    return is_struct_in_storage(copy) ? copy : NULL;
}

/* A function may keep its copy up to date beside storage, or delete the original. */
static bool reaches_storage(const struct value *change, const struct slot *whole)
{
    FOR_EACH_STEP (write, STEP_WRITE, change->step->entry) {
        const struct slot *slot = write->place->slot;

        while (slot->parent && slot->parent != whole)
            slot = slot->parent;
        if (slot->parent ? g_str_equal(slot->key, change->operands[1]->name)
                         : slots_overlap(write->place->slot, whole))
            return true;
    }
    return false;
}

/* A function that hands its copy back leaves it to its callers whether to store it. */
static bool is_returned(const struct value *change)
{
    const struct node *function = node_callable(change->node);

    if (!function || function->traits & IS_VIEW)
        return true;
    FOR_EACH (const struct node, result, function->returns)
        if (g_str_has_prefix(result->type, "struct "))
            return true;
    return false;
}

void rule_lost_write(struct audit *audit, const struct entry *entry)
{
    if (entry->is_blurred || entry->is_opaque)
        return;
    FOR_EACH (const struct value, change, entry->values) {
        const struct value *original = value_is(change, OP_WITH) ? original_of(change) : NULL;

        if (!original || !change->step || change->matters || !*change->operands[1]->name ||
            is_returned(change) || reaches_storage(change, original->slot))
            continue;

        /* A new value that is used further on may be meant for this call alone. */
        const struct value *new_value = change->operands[2];
        if (new_value->matters && new_value->node->start > change->node->start &&
            node_callable(new_value->node) == node_callable(change->node) &&
            new_value->kind != VALUE_ARGUMENT)
            continue;

        cJSON *finding = audit_report(audit, "lost-write", change->step, change->node,
                                      "%s changes `%s` in a copy of `%s`, and never writes it back "
                                      "to storage.",
                                      entry->name, change->operands[1]->name, value_text(original));
        audit_evidence(finding, original->step, "`%s` is copied to memory", value_text(original));
        audit_evidence_at(finding, change->node, "this changes the copy alone");
    }
}
