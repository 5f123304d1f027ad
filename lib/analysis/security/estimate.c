#include "analysis/security/estimate.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/magnitude.h"
#include "analysis/dataflow/bounds/order.h"
#include "analysis/dataflow/bounds/wrapping.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

#include <math.h>

#define TOKEN_AMOUNT 0x1p100
#define ETHER_AMOUNT 0x1p88
#define TIME_OR_SETTING 0x1p30
#define LIST_LENGTH 0x1p16

static bool is_set_freely(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (outsider_can_reach(write) && write->value->kind == VALUE_ARGUMENT &&
            integer_compare_to(likely_interval(write->value, write).high, TOKEN_AMOUNT) > 0)
            return true;
    return false;
}

static bool is_paid(const struct entry *entry, const struct value *value)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays(step, &payment) && payment.amount && same_number(payment.amount, value))
            return true;
    return false;
}

static double ordinary_size(const struct solver *solver, const struct value *value)
{
    const unsigned amounts = FROM_ARGUMENT | FROM_PAYMENT | FROM_REPLY | FROM_BALANCE;

    if (value_is_member(value, "length"))
        return LIST_LENGTH;
    if (value_is(value, OP_MSG_VALUE) || value_is(value, OP_BALANCE))
        return ETHER_AMOUNT;
    if (value->kind == VALUE_GLOBAL)
        return TIME_OR_SETTING;
    if (value->kind == VALUE_STATE) {
        if (value->slot->writers >= ACCESS_APPOINTED && value->count == 0)
            return TIME_OR_SETTING;
        if (!(value->slot->taint & amounts) || g_str_has_suffix(value->slot->name, ".length"))
            return TIME_OR_SETTING;
        return solver->chain == 0 && is_set_freely(value->slot) ? INFINITY : TOKEN_AMOUNT;
    }
    if (value_is_loop_variable(value))
        return value->taint & amounts ? TOKEN_AMOUNT : LIST_LENGTH;
    if (value_replies_to(value, ROLE_DECIMALS))
        return 18;
    return value->taint & FROM_ARGUMENT && !is_paid(solver->entry, value) ? INFINITY : TOKEN_AMOUNT;
}

static struct interval ordinary_interval(const struct solver *solver, const struct value *value)
{
    double size = ordinary_size(solver, value);

    return interval_between(-size, size);
}

static struct interval small_interval(const struct value *value)
{
    return interval_meet(interval_of_type(value->type), interval_between(0, TIME_OR_SETTING));
}

/* State is taken to be as it was checked. Where a call in between changes it, the fault is
 * reentrancy. */
static bool look_equal(const struct value *one, const struct value *other)
{
    return value_alike(value_bare(one), value_bare(other));
}

/* An earlier operation that wraps is a finding of its own. */
static bool always(const struct value *operation G_GNUC_UNUSED)
{
    return true;
}

/* A fee or a share that no argument sets. */
static bool looks_like_fraction(const struct value *part)
{
    return part->kind != VALUE_CONSTANT && !(part->taint & FROM_ARGUMENT);
}

/* A divisor that the caller does not choose has its ordinary size, and a power is a unit that is
 * made from a count of decimals. */
static struct interval likely_results(const struct value *operation, struct interval left,
                                      struct interval right)
{
    const struct value *second = operation->operands[1];

    if (value_is(operation, OP_DIV) && !(second->taint & FROM_ARGUMENT))
        right.low = integer_min(right.high, integer_greatest("uint256"));

    struct interval results = interval_apply(operation->op, left, right);
    if (value_is(operation, OP_EXP) && second->kind != VALUE_ARGUMENT)
        results.high = integer_min(results.high, integer_of(1e18));
    return results;
}

static const struct axioms guesses = {
    look_equal, always, looks_like_fraction, likely_results, ordinary_interval, small_interval};

bool likely_to_wrap(const struct step *step)
{
    const struct step *check;

    return step->value->kind != VALUE_CONSTANT && !result_fits(step, &guesses, &check);
}

struct interval likely_interval(const struct value *value, const struct step *at)
{
    struct solver solver = solver_at(at, &guesses);
    struct interval interval = solve_interval(&solver, value);

    g_array_unref(solver.predicates);
    return interval;
}

bool likely_at_most(const struct value *small, const struct value *large, const struct step *at)
{
    struct solver solver = solver_at(at, &guesses);
    bool holds = solve_at_most(&solver, small, large);

    g_array_unref(solver.predicates);
    return holds;
}

/* That they hold as much as they offer is no floor, and nor is the end of a list. */
static bool sets_floor(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct value *floor = predicate->left, *offer = predicate->right;

    return predicate->check->required && predicate->relation != UNEQUAL &&
           offer->taint & (FROM_ARGUMENT | FROM_PAYMENT) && type_bits(offer->type) &&
           !value_is_member(offer, "length") && !(floor->taint & (FROM_ARGUMENT | FROM_PAYMENT)) &&
           (floor->taint & FROM_STATE || value_is_at_least(floor, 2));
}

bool dust_can_reach(const struct step *step)
{
    return !check_beside(step, sets_floor, NULL);
}

bool entry_takes_any_amount(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment) && payment.asset == ASSET_TOKEN)
            return payment.amount->taint == FROM_ARGUMENT;
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (value_is(value_plain(write->value), OP_MSG_VALUE))
            return true;
    return false;
}
