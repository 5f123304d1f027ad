/* An entry's gas grows with a list that outsiders can lengthen without limit, until no block can
 * hold it: a loop over the list, or its deletion, which clears every element. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

static bool caps(const struct predicate *predicate, const void *slot)
{
    return value_reading(predicate->left, slot) && !(predicate->right->taint & FROM_ARGUMENT) &&
           (predicate->relation >= BELOW ||
            (predicate->relation == UNEQUAL && value_is_at_least(predicate->right, 1))) &&
           !value_reading(predicate->right, slot) && predicate->check->required;
}

static bool is_alike(const struct value *value, const void *other)
{
    return value_alike(value, other);
}

static bool names_keeper(const struct predicate *predicate, const void *key)
{
    return predicate->relation == EQUAL && value_is_caller(predicate->left) &&
           predicate->right->taint & (FROM_STATE | FROM_REPLY) &&
           value_trace(predicate->right, is_alike, key);
}

/* The caller had to be in charge of the account or item whose list it is. */
static bool is_keepers_list(const struct step *write)
{
    for (unsigned i = 0; i < write->place->count; i++)
        if (guard_of(write, names_keeper, write->place->operands[i]))
            return true;
    return false;
}

/* A list that only its own user can lengthen harms no one else. */
static const struct step *growth_of(const struct slot *slot)
{
    struct tally tally;

    FOR_EACH (const struct step, write, slot->writes)
        if (outsider_can_reach(write) && !write->once && write->place->slot == slot &&
            write_tallies(write, &tally) && tally.adds && value_is_number(tally.amount, 1) &&
            !keyed_by(write->place, FROM_CALLER) && !guard_of(write, caps, slot) &&
            !is_keepers_list(write) && !step_is_scheduled(write))
            return write;
    return NULL;
}

/* What the loop itself counts up is its cursor, not its bound. */
static bool is_growing(const struct value *value, const void *loop)
{
    const struct step *growth =
        value->kind == VALUE_STATE && !value->slot->is_unknown ? growth_of(value->slot) : NULL;

    return growth && !(growth->loop && growth->loop->node == ((const struct step *)loop)->node);
}

static bool is_page_end(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is_binary(value, OP_ADD) && value_is_at_least(value->operands[1], 2);
}

/* It halves its range, or decides by the gas that is left. Passing that on to a call is neither. */
static bool ends_early(const struct step *loop)
{
    FOR_EACH_STEP (check, STEP_CHECK, loop->entry)
        if (step_in_loop(check, loop) && value_find(check->value, value_is_gas_left, NULL))
            return true;
    FOR_EACH (const struct value, value, loop->entry->values)
        if (step_in_loop(value->step, loop) &&
            (value_is_binary(value, OP_DIV) || value_is_binary(value, OP_SHR)) &&
            value_is_number(value->operands[1], value_is(value, OP_DIV) ? 2 : 1) &&
            value_contains(value, loop->value->operands[0]))
            return true;
    return false;
}

/* The size that a loop runs up to, unless the caller or a constant can cut it short. */
static const struct value *growing_bound(const struct step *loop)
{
    const struct value *condition = loop->value;

    if (!condition || condition->count != 2 || value_is(condition, OP_AND) ||
        condition->taint & (FROM_ARGUMENT | FROM_BALANCE) ||
        value_may_be(condition->operands[1], is_page_end, NULL))
        return NULL;

    const struct value *bound = value_find(condition, is_growing, loop);
    return bound && !ends_early(loop) ? bound : NULL;
}

static const struct step *costly_step_in(const struct step *loop)
{
    FOR_EACH (const struct step, step, loop->entry->steps)
        if (step_in_loop(step, loop) && (step->kind == STEP_WRITE || step->kind == STEP_CALL))
            return step;
    return NULL;
}

static const struct slot *length_of(const struct step *write)
{
    const struct slot *slot = write->place->slot;

    if (g_str_equal(slot->key, "length"))
        return value_is_number(write->value, 0) ? slot : NULL;
    FOR_EACH (const struct slot, part, write->entry->contract->slots)
        if (part->parent == slot && g_str_equal(part->key, "length"))
            return part;
    return NULL;
}

static void report(struct audit *audit, const char *check, const struct step *work,
                   const struct slot *size, const char *verb)
{
    const struct step *growth = growth_of(size);
    cJSON *finding = audit_report(
        audit, check, work, NULL,
        "%s %s `%s`, which outsiders can raise without limit through %s. In time it needs more "
        "gas than a block has.",
        work->entry->name, verb, size->name, growth->entry->name);

    audit_evidence(finding, growth, "the attacker repeats this step to raise the size");
    audit_evidence(finding, work, "this step then runs out of gas");
}

/* The caller says how many elements to append, and pays nothing for them. */
static void check_for_flooding(struct audit *audit, const struct step *write)
{
    const struct value *condition = write->loop ? write->loop->value : NULL;

    if (!condition || condition->count != 2 || !g_str_equal(write->place->slot->key, "length") ||
        growth_of(write->place->slot) != write || write->access != ACCESS_ANYONE ||
        entry_is_paid(write->entry))
        return;

    const struct value *bound = value_plain(condition->operands[1]);
    if (bound->kind != VALUE_ARGUMENT && bound->kind != VALUE_CONSTANT)
        return;

    cJSON *finding =
        audit_report(audit, "list-flooding", write, NULL,
                     "%s lets anyone lengthen `%s` in a loop, free of charge, until it "
                     "is too long to walk or clear.",
                     write->entry->name, write->place->slot->parent->name);
    audit_evidence(finding, write, "each iteration of the loop adds an element");
}

void rule_unbounded_work(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || entry->function->traits & IS_VIEW)
        return;
    FOR_EACH_STEP (loop, STEP_LOOP, entry) {
        const struct value *bound = growing_bound(loop);

        if (bound)
            report(audit,
                   costly_step_in(loop) || payout_after(loop) ? "unbounded-loop"
                                                              : "unbounded-search",
                   loop, bound->slot, "loops up to");
    }
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *length = length_of(write);

        if (length && growth_of(length))
            report(audit, "unbounded-deletion", write, length, "clears as many elements as");
        if (write->place->slot->parent)
            check_for_flooding(audit, write);
    }
}
