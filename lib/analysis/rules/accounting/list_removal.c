/* A list in storage from which items are removed: by moving the last one into the gap, or by
 * clearing the flag that says who is on it. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"
#include "analysis/security/effects.h"

static bool is_length_of(const struct value *value, const void *list)
{
    return value->kind == VALUE_STATE && slot_is_length(value->slot) && value->slot->parent == list;
}

static const struct value *last_key(const struct value *place)
{
    return value_plain(place->operands[place->count - 1]);
}

static bool resizes(const struct step *write, enum op op)
{
    return write->kind == STEP_WRITE && slot_is_length(write->place->slot) &&
           value_is(write->value, op);
}

static bool is_item_of(const struct slot *slot, const struct slot *list)
{
    return slot->parent == list && *slot->key == '[';
}

/* The write `list[gap] = list[list.length - 1]` that comes before a pop. */
static const struct step *filling_of_gap(const struct step *pop)
{
    const struct slot *list = pop->place->slot->parent;

    FOR_EACH_STEP (write, STEP_WRITE, pop->entry)
        if (is_item_of(write->place->slot, list) && write->value->kind == VALUE_STATE &&
            write->value->slot == write->place->slot && write->index < pop->index &&
            step_reaches(write, pop) && value_find(last_key(write->value), is_length_of, list))
            return write;
    return NULL;
}

/* The write by which a push notes, in a mapping, where its item lies. */
static const struct step *noting_of_position(const struct slot *length)
{
    FOR_EACH (const struct step, push, length->writes) {
        if (!resizes(push, OP_ADD))
            continue;
        FOR_EACH_STEP (write, STEP_WRITE, push->entry) {
            const struct value *position = value_plain(write->value);

            if (write->place->slot != length && write->place->count > push->place->count &&
                write->place->slot->root != length->root && steps_share_path(write, push) &&
                (position == push->value || is_length_of(position, length->parent) ||
                 (value_is_binary(position, OP_SUB) &&
                  value_plain(position->operands[0]) == push->value)))
                return write;
        }
    }
    return NULL;
}

static void check_index(struct audit *audit, const struct step *pop, const struct step *fill)
{
    const struct step *note = noting_of_position(pop->place->slot);

    if (!note || !value_reading(last_key(fill->place), note->place->slot))
        return;
    FOR_EACH (const struct step, write, note->place->slot->writes)
        if (steps_share_path(write, fill) && !write->value->integer)
            return;

    cJSON *finding =
        audit_report(audit, "stale-index", fill, NULL,
                     "%s moves the last item of `%s` into a gap, but `%s` keeps its "
                     "old position.",
                     pop->entry->name, pop->place->slot->parent->name, note->place->slot->name);
    audit_evidence(finding, note, "in %s, `%s` notes where an item lies", note->entry->name,
                   step_text(note));
    audit_evidence(finding, fill, "`%s` moves one without a new note", step_text(fill));
}

static bool is_unlisted(const struct predicate *predicate, const void *flag)
{
    return predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
           value_alike(predicate->left, flag);
}

/* The write that raises a flag under the pushed item, which must be down for the push to happen. */
static const struct step *flag_of_push(const struct step *item)
{
    FOR_EACH_STEP (write, STEP_WRITE, item->entry)
        if (g_str_equal(write->place->slot->type, "bool") && write->place->count &&
            value_is_number(write->value, 1) && steps_share_path(write, item) &&
            value_alike(last_key(write->place), value_plain(item->value)) &&
            guard_before(item, is_unlisted, write->place))
            return write;
    return NULL;
}

static bool reads_slot(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && value->slot == slot;
}

/* A step that sums or pays something once for each item. */
static const struct step *work_for_each(const struct slot *items)
{
    FOR_EACH (const struct step, read, items->reads) {
        if (!read->loop)
            continue;
        FOR_EACH (const struct step, step, read->entry->steps)
            if (step_in_loop(step, read->loop) && step_computes(step, OP_ADD) &&
                value_trace(step->value, reads_slot, items))
                return step;
    }
    return NULL;
}

static void check_relisting(struct audit *audit, const struct step *item)
{
    const struct slot *list = item->place->slot->parent;
    const struct step *flag = flag_of_push(item);
    const struct step *work = flag ? work_for_each(item->place->slot) : NULL;

    if (!work)
        return;
    FOR_EACH (const struct step, write, flag->place->slot->writes) {
        if (!value_is_number(write->value, 0) || !step_is_routine(write) ||
            write_beside(write, list))
            continue;

        cJSON *finding = audit_report(audit, "stale-list", write, NULL,
                                      "%s clears `%s` but leaves the item in `%s`. If it is added "
                                      "again, it counts twice.",
                                      write->entry->name, flag->place->slot->name, list->name);
        audit_evidence(finding, item, "%s adds an item whose flag is down", item->entry->name);
        audit_evidence(finding, work, "`%s` runs once for each copy", step_text(work));
    }
}

void rule_list_removal(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *fill = resizes(write, OP_SUB) ? filling_of_gap(write) : NULL;

        if (fill && step_is_routine(write)) {
            check_index(audit, write, fill);
        } else if (write->predecessors[0] && resizes(write->predecessors[0], OP_ADD) &&
                   is_item_of(write->place->slot, write->predecessors[0]->place->slot->parent)) {
            check_relisting(audit, write);
        }
    }
}
