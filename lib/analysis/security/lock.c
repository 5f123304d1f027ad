#include "analysis/security/lock.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/interval.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"

#include <math.h>

/* Within a transaction the clock stands still, so that any one number can stand for it. */
enum { THE_PRESENT = 1 << 30, TERMS_LIMIT = 6 };

static bool is_clear(const struct predicate *predicate, const void *flag)
{
    return predicate->relation == EQUAL && value_same(predicate->left, flag) &&
           value_is_number(predicate->right, 0);
}

static bool sets_bits(const struct value *value)
{
    return value_is_binary(value, OP_BIT_OR) && value_is_at_least(value->operands[1], 1);
}

static bool is_literal_hash(const struct value *value)
{
    return value_is(value, OP_KECCAK256) && value->count == 1 &&
           value->operands[0]->kind == VALUE_CONSTANT;
}

bool value_is_fixed(const struct value *value)
{
    return value->kind == VALUE_CONSTANT || value_is(value, OP_THIS) || is_literal_hash(value);
}

/* Whether a cast on the way from the constant to the value changes its number. */
static bool is_cut_short(const struct value *value, struct integer integer)
{
    for (; !value->integer; value = value->stored ? value->stored : value->operands[0])
        if (type_bits(value->type) && (integer_compare(integer, integer_least(value->type)) < 0 ||
                                       integer_compare(integer, integer_greatest(value->type)) > 0))
            return true;
    return false;
}

static struct interval interval_held(const struct step *write)
{
    const struct value *held = value_plain(write->value);
    struct tally tally;

    if (held->integer && !is_cut_short(write->value, *held->integer))
        return interval_of_integer(*held->integer);
    if (value_is_clock(held))
        return interval_between(THE_PRESENT, THE_PRESENT);
    if (value_is(held, OP_NOT) && guard_before(write, is_clear, held->operands[0]))
        return interval_between(1, 1);
    if (value_is(held, OP_THIS) || value_is_caller(held) || is_literal_hash(held) ||
        sets_bits(held))
        return interval_between(1, INFINITY);
    if (write_tallies(write, &tally) && tally.adds && value_is_number(tally.amount, 1) &&
        !type_is_signed(held->type))
        return interval_between(1, INFINITY);
    return interval_between(-INFINITY, INFINITY);
}

bool write_leaves_mark(const struct step *write)
{
    return !interval_held(write).low.is_infinite;
}

static bool reads_mark(const struct value *value, const void *write)
{
    if (value->kind != VALUE_STATE || !value_alike(value, ((const struct step *)write)->place))
        return false;
    FOR_EACH (const struct step, other, value->slot->writes)
        if (step_reaches(other, value->step))
            return false;
    return true;
}

static struct interval interval_under(const struct value *value, const struct step *lock, int terms)
{
    const struct value *held = value_plain(lock->value);

    if (value->stored)
        return interval_under(value->stored, lock, terms);
    if (reads_mark(value, lock))
        return interval_held(lock);
    if (value->integer)
        return interval_of_integer(*value->integer);
    if (value_is_clock(value) && value_alike(value, held))
        return interval_between(THE_PRESENT, THE_PRESENT);
    if (value_is_binary(value, OP_BIT_AND) && sets_bits(held) &&
        reads_mark(value->operands[0], lock) && value_alike(value->operands[1], held->operands[1]))
        return interval_held(lock);
    if (terms && (value_is_binary(value, OP_ADD) || value_is_binary(value, OP_SUB)))
        return interval_apply(value->op, interval_under(value->operands[0], lock, terms - 1),
                              interval_under(value->operands[1], lock, terms - 1));
    return interval_between(-INFINITY, INFINITY);
}

static bool cannot_hold(struct interval left, enum relation relation, struct interval right)
{
    if (relation == BELOW)
        return integer_compare(left.low, right.high) >= 0;
    return relation != UNEQUAL && integer_compare(left.low, right.high) > 0;
}

bool fails_under(const struct predicate *predicate, const void *write)
{
    const struct step *lock = write;
    const struct value *held = value_plain(lock->value);
    unsigned taint = predicate->left->taint | predicate->right->taint;

    if (!(taint & FROM_STATE) || (value_is_clock(held) && !(taint & held->taint)) ||
        !(value_find(predicate->left, reads_mark, lock) ||
          value_find(predicate->right, reads_mark, lock)))
        return false;
    if (reads_mark(predicate->left, lock) && value_alike(predicate->right, held) &&
        (value_is_fixed(held) || value_is_clock(held)))
        return predicate->relation == UNEQUAL || predicate->relation == BELOW;
    return cannot_hold(interval_under(predicate->left, lock, TERMS_LIMIT), predicate->relation,
                       interval_under(predicate->right, lock, TERMS_LIMIT));
}

bool wants_idle(const struct predicate *predicate, const void *context)
{
    const struct step *release = context;

    return predicate->relation == EQUAL && predicate->check->required &&
           reads_mark(predicate->left, release) && value_alike(predicate->right, release->value);
}

const struct step *lock_release(const struct step *write)
{
    if (write->place->count || value_is_fixed(value_plain(write->value)))
        return NULL;
    FOR_EACH (const struct step, release, write->place->slot->writes)
        if (release->entry == write->entry && release->value->integer &&
            release->place->slot == write->place->slot && step_reaches(write, release) &&
            guard_before(write, wants_idle, release))
            return release;
    return NULL;
}
