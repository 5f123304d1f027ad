/* A conversion between integer types that can silently change the number. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/wrapping.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/rounds.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/estimate.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

#define DRIVERS (FROM_ARGUMENT | FROM_PAYMENT | FROM_BALANCE)

/* Hashes, addresses and packed words are bits, and cutting them is the point. */
static bool is_bits(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_UNKNOWN || value_is(value, OP_KECCAK256) ||
           value_is(value, OP_SHR) || value_is(value, OP_BIT_OR) || value_is(value, OP_BIT_XOR) ||
           (value_is(value, OP_CAST) && !type_bits(value->operands[0]->type) &&
            value->operands[0]->kind != VALUE_CONSTANT);
}

static bool is_unpacked(const struct value *cast)
{
    FOR_EACH (const struct value, value, cast->step->entry->values) {
        if (value_is_binary(value, OP_SHR) && value_same(value->operands[0], cast->operands[0]))
            return true;
        if (value_is(value, OP_CAST) && value->operands[0] == cast && !type_bits(value->type))
            return true;
    }
    return false;
}

/* As in require(int256(x) >= 0) and require(uint64(x) == x). */
static bool tests_result(const struct predicate *predicate, const void *context)
{
    const struct value *cast = context;

    if (predicate->relation == EQUAL)
        return value_same(value_plain(predicate->left), value_plain(predicate->right)) &&
               value_contains(predicate->left, cast);
    return type_is_signed(cast->type) && value_is_number(predicate->left, 0) &&
           value_same(predicate->right, cast);
}

/* Code that asks for the sign handles both, unless it casts in the branch for the wrong one. */
static bool minds_sign(const struct step *cast)
{
    const struct value *number = cast->value->operands[0], *tested = number;

    if (value_is_binary(number, OP_SUB) && value_is_number(number->operands[0], 0))
        tested = number->operands[1];
    FOR_EACH (const struct value, test, cast->entry->values)
        if (type_is_signed(number->type) &&
            type_bits(cast->value->type) >= type_bits(number->type) &&
            value_is_binary(test, OP_LT) && value_same(test->operands[0], tested) &&
            value_is_number(test->operands[1], 0))
            return integer_compare_to(likely_interval(number, cast).high, 0) >= 0;
    return false;
}

static bool is_signed_state(const struct value *value)
{
    return value->kind == VALUE_STATE && type_is_signed(value->type);
}

/* A difference, a sum with a signed term, or an account that outsiders move both ways. */
static bool may_turn_negative(const struct value *number)
{
    if (number->kind == VALUE_STATE)
        return number->slot->writers <= ACCESS_MEMBER && number->slot->taint & FROM_ARGUMENT;
    if (value_is_binary(number, OP_ADD))
        return is_signed_state(number->operands[0]) || is_signed_state(number->operands[1]);
    return value_is_binary(number, OP_SUB) && !entry_is_helper(number->step->entry) &&
           number->operands[0]->taint && number->operands[1]->taint;
}

/* A setting or a reply that is cast as it stands is taken to be in range by design. */
static bool is_driven(const struct value *number)
{
    if (type_is_signed(number->type) && (value_is(number, OP_DIV) || value_is(number, OP_MOD)))
        return false;
    if (type_is_signed(number->type) && may_turn_negative(number))
        return true;
    if (number->kind == VALUE_REPLY && !number->step->call->is_view &&
        !type_is_signed(number->type))
        return number->transitive_taint & DRIVERS;
    if (type_is_signed(number->type) || value_plain(number)->kind != VALUE_OPERATION)
        return number->taint & DRIVERS;
    return number->transitive_taint & DRIVERS;
}

static bool is_wanted(const struct value *value, const void *cast)
{
    while (value != cast && value_is(value, OP_CAST))
        value = value->operands[0];
    return value == cast;
}

static bool is_cast_of(const struct value *value, const struct value *cast)
{
    return value_may_be(value, is_wanted, cast);
}

static bool is_summed(const struct value *cast)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, cast->step->entry)
        if (step->index > cast->step->index && !step_computes(step, OP_SHL) &&
            (is_cast_of(step->value->operands[0], cast) ||
             is_cast_of(step->value->operands[1], cast)))
            return true;
    return false;
}

static bool is_returned_as_number(const struct value *cast)
{
    FOR_EACH (const struct value, result, cast->step->entry->results)
        if (!g_str_has_prefix(result->type, "bytes") && value_contains(result, cast))
            return true;
    return false;
}

/* A number that only serves as a key or goes into bytes or a hash is a name, and may be cut. */
static bool is_quantity(const struct value *cast)
{
    FOR_EACH (const struct step, step, cast->step->entry->steps) {
        if (step->kind == STEP_WRITE && is_cast_of(step->value, cast))
            return true;
        if (step->call && is_cast_of(step->call->ether, cast))
            return true;
        for (guint i = 0; step->call && i < step->call->arguments->len; i++)
            if (is_cast_of(call_argument(step->call, i), cast))
                return true;
    }
    return is_summed(cast) || is_returned_as_number(cast);
}

/* A trusted caller who adds to an account is most often another contract, passing on what its own
 * caller said. One who stores a setting is not, and nor is one who initializes. */
static bool is_grave(const struct step *step)
{
    if (entry_is_helper(step->entry))
        return !helper_has_callers(step->entry);
    if (step->entry->function->traits & IS_VIEW)
        return type_is_signed(step->value->operands[0]->type) &&
               may_turn_negative(step->value->operands[0]);
    if (step->once)
        return false;
    return step->access <= ACCESS_UNKNOWN ||
           (is_summed(step->value) && type_bits(step->value->type) < 256 &&
            !(step->value->taint & FROM_STATE));
}

static bool has_ceiling(const struct predicate *predicate, const void *amount)
{
    const struct value *left = predicate->left;

    return predicate->relation >= BELOW && !(predicate->right->taint & FROM_ARGUMENT) &&
           (left == amount || (value_is_binary(left, OP_ADD) &&
                               (left->operands[0] == amount || left->operands[1] == amount)));
}

/* The amount itself, or what it is measured to have added to the contract's balance. */
static bool stands_for(const struct value *number, const struct payment *payment)
{
    if (payment->amount->kind != VALUE_ARGUMENT)
        return false;
    return number == payment->amount || (payment->from && value_is_binary(number, OP_SUB) &&
                                         value_is_own_balance(number->operands[0], NULL) &&
                                         value_is_own_balance(number->operands[1], NULL));
}

/* However large an amount has to be for that, the books and the payment would then differ. */
static bool is_paid_uncut(const struct step *cast)
{
    const struct value *amount = cast->value->operands[0];
    const struct step *check;
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, cast->entry)
        if (type_bits(cast->value->type) <= 128 && step_pays(step, &payment) &&
            payment.asset != ASSET_ETHER && payment.amount && stands_for(amount, &payment))
            return !arithmetic_cannot_wrap(cast, &check) && !guard_of(cast, has_ceiling, amount) &&
                   !guard_of(cast, has_ceiling, payment.amount);
    return false;
}

void rule_unsafe_cast(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CAST, entry) {
        const struct value *cast = step->value;
        if (!value_is(cast, OP_CAST) || step->access == ACCESS_DEPLOYER)
            continue;

        const struct value *number = cast->operands[0];
        if (!is_driven(number) || step_in_numeric_kernel(step) ||
            !(likely_to_wrap(step) || is_paid_uncut(step)) || value_find(number, is_bits, NULL) ||
            is_unpacked(cast) || check_beside(step, tests_result, cast) || minds_sign(step) ||
            (type_bits(cast->type) >= 32 && value_counts_rounds(number, entry)) ||
            !(is_quantity(cast) || is_paid_uncut(step)))
            continue;

        cJSON *finding =
            audit_report(audit, is_grave(step) ? "unsafe-cast" : "unsafe-cast-minor", step, NULL,
                         "`%s` converts %s to %s with no check that the number fits, so a caller "
                         "of %s can have it changed silently.",
                         step_text(step), number->type, cast->type, entry->name);
        audit_evidence(finding, step, "a number that does not fit in %s silently becomes another",
                       cast->type);
        audit_evidence(finding, value_use(cast), "the changed number is used here");
    }
}
