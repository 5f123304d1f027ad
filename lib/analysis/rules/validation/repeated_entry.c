/* A function that makes a new entry under a key of the caller's choice, and does not ask whether
 * there is one already. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/deployment.h"

static bool is_keyed_by(const struct value *value, const void *key)
{
    for (unsigned i = 0; i < value->count; i++)
        if ((value->kind == VALUE_STATE || value->kind == VALUE_PLACE) &&
            value_alike(value_plain(value->operands[i]), key))
            return true;
    return false;
}

/* Whether a check looks at anything that is stored under the key, or at the variable itself. */
static bool is_looked_up(const struct step *write, const struct value *key)
{
    FOR_EACH_STEP (check, STEP_CHECK, write->entry)
        if (value_trace(check->value, is_keyed_by, key) ||
            value_reading(check->value, write->place->slot))
            return true;
    return false;
}

static bool is_given(const struct value *key)
{
    while (value_is(key, OP_MEMBER) || value_is(key, OP_INDEX))
        key = key->operands[0];
    return key->kind == VALUE_ARGUMENT || value_is_caller(key);
}

static bool is_push(const struct step *write)
{
    const struct step *before = write->predecessors[0];

    return before->kind == STEP_WRITE && before->node == write->node &&
           before->place->slot->parent == write->place->slot->parent &&
           value_is_binary(before->value, OP_ADD);
}

/* A step that adds something to a sum once for each item. */
static const struct step *counting(const struct slot *items)
{
    FOR_EACH (const struct step, read, items->reads)
        if (read->loop)
            FOR_EACH_STEP (step, STEP_ARITHMETIC, read->entry)
                if (step_in_loop(step, read->loop) && step_computes(step, OP_ADD) &&
                    value_trace(step->value, value_is_read_of, items))
                    return step;
    return NULL;
}

/* A list may be new, or be cleared first, or have a second list beside it that gives each copy a
 * share of its own. */
static bool stands_alone(const struct step *push)
{
    for (unsigned i = 0; i + 1 < push->place->count; i++)
        if (!is_given(value_plain(push->place->operands[i])) ||
            is_looked_up(push, value_plain(push->place->operands[i])))
            return false;
    FOR_EACH_STEP (write, STEP_WRITE, push->entry)
        if (write->place->slot == push->place->slot->parent ||
            (is_push(write) && write->place->slot != push->place->slot))
            return false;
    return true;
}

static void check_push(struct audit *audit, const struct step *push)
{
    const struct value *item = value_plain(push->value);
    const struct step *sum = type_is_address(item->type) && is_given(item) &&
                                     !value_is_caller(item) && !is_looked_up(push, item) &&
                                     stands_alone(push)
                                 ? counting(push->place->slot)
                                 : NULL;

    if (!sum)
        return;

    cJSON *finding =
        audit_report(audit, "duplicate-entry", push, NULL,
                     "%s adds `%s` to `%s` even if it is there already, and it then "
                     "counts twice.",
                     push->entry->name, value_text(item), push->place->slot->parent->name);
    audit_evidence(finding, push, "`%s` can add a second copy", step_text(push));
    audit_evidence(finding, sum, "in %s, `%s` runs once for each copy", sum->entry->name,
                   step_text(sum));
}

/* A write of another function that adds to the slot as users come and go. */
static const struct step *accruing(const struct step *reset)
{
    struct tally tally;

    FOR_EACH (const struct step, write, reset->place->slot->writes)
        if (write->entry != reset->entry && write->place->slot == reset->place->slot &&
            write_tallies(write, &tally) && tally.adds)
            return write;
    return NULL;
}

/* Whether the write is one member of a struct that is written out, with arguments in others. */
static bool begins_record(const struct step *write)
{
    FOR_EACH_STEP (other, STEP_WRITE, write->entry)
        if (other != write && other->node == write->node && other->frame == write->frame &&
            other->value->taint & FROM_SENDER)
            return true;
    return false;
}

static void check_record(struct audit *audit, const struct step *write)
{
    const struct value *place = write->place;

    for (unsigned i = 0; i < place->count; i++)
        if (!is_given(value_plain(place->operands[i])))
            return;

    const struct value *key = value_plain(place->operands[place->count - 1]);
    const struct step *kept = begins_record(write) ? accruing(write) : NULL;
    if (!kept || is_looked_up(write, key))
        return;

    cJSON *finding = audit_report(audit, "overwritten-entry", write, NULL,
                                  "%s makes a new record under `%s` even if there is one, and so "
                                  "sets its `%s` back to zero.",
                                  write->entry->name, value_text(key), place->slot->key);
    audit_evidence(finding, kept, "in %s, `%s` keeps count", kept->entry->name, step_text(kept));
    audit_evidence(finding, write, "a second call with the same key wipes that out");
}

void rule_repeated_entry(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || entry->is_opaque)
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->once || !write->place->count || write->place->slot->is_unknown)
            continue;
        if (is_push(write))
            check_push(audit, write);
        else if (value_is_number(write->value, 0))
            check_record(audit, write);
    }
}
