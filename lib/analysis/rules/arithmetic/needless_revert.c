/* Checked arithmetic done in a type too small for results that the code expects, so that ordinary
 * input reverts. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/estimate.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* Whether the result goes on into a wider type, where it would have fitted. */
static bool is_widened(const struct value *result)
{
    const struct entry *entry = result->step->entry;
    int bits = type_bits(result->type);
    struct payment payment;

    FOR_EACH (const struct value, value, entry->values)
        for (unsigned i = 0; value->kind == VALUE_OPERATION && i < value->count; i++)
            if (value->operands[i] == result &&
                (type_bits(value->type) > bits ||
                 (value->count == 2 && value_is(value->operands[1 - i], OP_MSG_VALUE))))
                return true;
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->value == result && type_bits(write->place->slot->type) > bits)
            return true;
    FOR_EACH_STEP (call, STEP_CALL, entry)
        if (step_pays(call, &payment) && payment.amount == result)
            return true;
    return entry->results->len == 1 && entry->results->pdata[0] == result &&
           type_bits(((const struct node *)entry->function->returns->pdata[0])->type) > bits;
}

/* amount * elapsed / duration fits the amount's type, but the product on the way to it does not. */
static bool is_prorated(const struct value *product)
{
    for (unsigned i = 0; i < 2; i++) {
        const struct value *amount = product->operands[i];
        if (amount->kind == VALUE_STATE && g_str_equal(amount->type, product->type) &&
            product->operands[1 - i]->taint & FROM_TIME)
            return type_bits(product->type) < 128 && value_is_dividend(product);
    }
    return false;
}

static void check_product(struct audit *audit, const struct step *step)
{
    const struct value *product = step->value;
    bool is_tight = type_bits(product->type) <= 64 && product->operands[0]->taint &&
                    product->operands[1]->taint;

    bool outgrows =
        type_bits(product->type) <= 128 && is_widened(product) &&
        (likely_to_wrap(step) ||
         (is_tight && integer_compare_to(likely_interval(product, step).high, 0x1p32) > 0));
    if (!outgrows && !is_prorated(product))
        return;

    cJSON *finding = audit_report(
        audit, "needless-revert", step, NULL,
        "`%s` is computed as %s, so it reverts on products that a wider type could hold.",
        step_text(step), step->value->type);
    audit_evidence(finding, step, "the product must fit in %s", step->value->type);
}

static bool is_never_negative(const struct predicate *predicate, const void *cast)
{
    return predicate->check->required && value_is_number(predicate->left, 0) &&
           value_same(predicate->right, cast);
}

static void check_signed_difference(struct audit *audit, const struct step *cast)
{
    const struct value *difference = cast->value->operands[0];

    if (!type_is_signed(cast->value->type) || !value_is_binary(difference, OP_SUB) ||
        type_is_signed(difference->type) || difference->step->wraps ||
        !difference->operands[0]->taint || !difference->operands[1]->taint ||
        difference->taint & (FROM_TIME | FROM_BALANCE) ||
        check_beside(cast, is_never_negative, cast->value) ||
        likely_at_most(difference->operands[1], difference->operands[0], difference->step))
        return;

    cJSON *finding = audit_report(audit, "needless-revert", cast, NULL,
                                  "`%s` is meant to be signed, but subtracts unsigned numbers "
                                  "first, so it reverts whenever it would be negative.",
                                  step_text(cast));
    audit_evidence(finding, difference->step, "a negative difference reverts");
}

/* A pool's running total, or the clock taken modulo a power of two. */
static bool is_counter(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    value = value_plain(value);
    return value_is_marked_reply(value, ROLE_WRAPS, MARK_COUNTER) ||
           (value_is_binary(value, OP_MOD) && value->operands[0]->taint == FROM_TIME &&
            value_is_number(value->operands[1], 0x1p32));
}

/* The growth beyond a tick is its own record, or the whole less that record. The record is relative
 * to the time that the tick was first used, so that what lies between two ticks may be negative. */
static bool is_growth_beyond_tick(const struct value *value)
{
    for (unsigned i = 0; value->kind == VALUE_PHI && value->count == 2 && i < 2; i++)
        if (value_is_binary(value->operands[i], OP_SUB) &&
            value_alike(value->operands[i]->operands[1], value->operands[1 - i]))
            return value->operands[1 - i]->taint & (FROM_STATE | FROM_REPLY);
    return false;
}

static bool takes_growth_within_range(const struct value *value)
{
    const struct value *rest = value->operands[0];

    return value_is_binary(rest, OP_SUB) && is_growth_beyond_tick(rest->operands[1]) &&
           is_growth_beyond_tick(value->operands[1]);
}

static bool has_ceiling(const struct predicate *predicate, const void *number)
{
    return predicate->relation >= BELOW && value_same(value_plain(predicate->left), number) &&
           value_is_at_most(predicate->right, 0x1p128);
}

/* Uniswap's counters wrap by design, and its square root of a price has up to 160 bits. */
static void check_pool_number(struct audit *audit, const struct step *step)
{
    const struct value *left = value_plain(step->value->operands[0]);
    bool must_wrap = step_computes(step, OP_SUB) && (value_may_be(left, is_counter, NULL) ||
                                                     takes_growth_within_range(step->value));
    bool is_squared =
        g_str_equal(left->type, "uint160") && left->taint &&
        !guard_before(step, has_ceiling, left) &&
        (step_computes(step, OP_EXP) ||
         (step_computes(step, OP_MUL) && value_plain(step->value->operands[1]) == left));

    if (!must_wrap && !is_squared)
        return;

    cJSON *finding = audit_report(
        audit, "needless-revert", step, NULL,
        must_wrap ? "`%s` subtracts from a counter that wraps by design. The arithmetic is "
                    "checked, so it reverts once the counter has wrapped."
                  : "`%s` squares a number of up to 160 bits, so it "
                    "reverts in pools whose price is high.",
        step_text(step));
    audit_evidence(finding, step, "the compiler's overflow check reverts the call");
}

void rule_needless_revert(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step_computes(step, OP_MUL) && !step->wraps)
            check_product(audit, step);
        if (step->kind == STEP_ARITHMETIC && !step->wraps)
            check_pool_number(audit, step);
        if (step->kind == STEP_CAST && value_is(step->value, OP_CAST))
            check_signed_difference(audit, step);
    }
}
