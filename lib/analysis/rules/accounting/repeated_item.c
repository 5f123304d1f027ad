/* A loop adds up what is stored for each item of the caller's list, and nothing keeps the caller
 * from naming one item twice. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/books/books.h"
#include "analysis/security/effects.h"

static bool is_item(const struct value *value, const void *loop)
{
    return value_is_binary(value, OP_INDEX) && value->operands[0]->kind == VALUE_ARGUMENT &&
           value->operands[1]->kind == VALUE_PHI && value->operands[1]->step == loop;
}

static bool is_from_list(const struct value *value, const void *item)
{
    return value_is(value, OP_INDEX) &&
           value->operands[0] == ((const struct value *)item)->operands[0];
}

/* A number that is stored under an item, or that another contract tells of it. */
static bool is_worth_of_item(const struct value *value, const void *loop)
{
    return (value->kind == VALUE_STATE || value->kind == VALUE_REPLY) && type_bits(value->type) &&
           value_trace(value, is_item, loop);
}

static bool is_carried(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_PHI && value->step->kind == STEP_LOOP;
}

/* The item must follow the last one, or differ from each of the others. */
static bool tells_apart(const struct predicate *predicate, const void *item)
{
    const struct value *left = value_plain(predicate->left), *right = value_plain(predicate->right);

    for (unsigned i = 0; i < 2; i++) {
        const struct value *own = i ? right : left, *other = i ? left : right;

        if (value_find(own, is_from_list, item) &&
            (value_find(other, is_from_list, item) || value_may_be(other, is_carried, NULL)))
            return true;
    }
    return false;
}

/* The loop marks the item, or hands it to code that may, or another loop takes away what it has. */
static bool is_used_up(const struct value *item, const struct step *loop)
{
    const struct entry *entry = loop->entry;

    FOR_EACH (const struct step, step, entry->steps) {
        bool is_within = step_in_loop(step, loop);

        if (step->kind == STEP_WRITE && value_trace(step->place, is_from_list, item) &&
            (is_within || step->index < loop->index || !step->value->integer))
            return true;
        if (!step->call || !step_is_effect(step))
            continue;
        if (value_trace(step->call->receiver, is_from_list, item))
            return true;
        FOR_EACH (const struct value, argument, step->call->arguments)
            if (argument == item->operands[0] || value_find(argument, is_from_list, item))
                return true;
    }
    FOR_EACH (const struct value, value, entry->values)
        if ((value_is(value, OP_WITH) || value_is(value, OP_SHL)) &&
            value_find(value->operands[value->count - 1], is_from_list, item))
            return true;
    return false;
}

static bool is_same_step(const struct value *value, const void *sum)
{
    return value == sum;
}

/* A payment or a credit whose amount is the loop's running sum. */
static const struct step *gain_from(const struct step *addition)
{
    g_autoptr(GPtrArray) movements = entry_movements(addition->entry);

    FOR_EACH (const struct movement, movement, movements)
        if (movement->direction == (movement->slot ? RISES : FALLS) && !movement->replaces &&
            value_find(movement->amount, is_same_step, addition->value))
            return movement->step;
    return NULL;
}

void rule_repeated_item(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step->loop || !step_computes(step, OP_ADD) || !outsider_can_reach(step) ||
            !value_may_be(step->value->operands[0], is_carried, NULL) || !step_is_routine(step))
            continue;

        const struct value *worth =
            value_find(step->value->operands[1], is_worth_of_item, step->loop);
        const struct value *item = value_trace(worth, is_item, step->loop);
        if (!item || is_used_up(item, step->loop) || entry_comparing(entry, tells_apart, item))
            continue;

        const struct step *gain = gain_from(step);
        if (!gain)
            continue;

        cJSON *finding = audit_report(audit, "repeated-item", step, NULL,
                                      "%s adds up `%s` for each item of `%s`, and lets the caller "
                                      "name one item several times.",
                                      entry->name, value_text(worth), item->operands[0]->name);
        audit_evidence(finding, step, "`%s` counts the item again", step_text(step));
        audit_evidence(finding, gain, "`%s` hands out the sum", step_text(gain));
    }
}
