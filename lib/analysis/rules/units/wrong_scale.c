/* Amounts whose decimals do not agree: a count of decimals taken for their scale, an amount that is
 * paid while still scaled to a common unit, or any token valued as if all had the same decimals. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/ratios.h"

/* The reply of `decimals` that the value is, now or by way of storage; or NULL. */
static const struct value *decimals_in(const struct value *value)
{
    value = value_plain(value);
    if (value->kind == VALUE_STATE && value->slot->writes->len == 1)
        value = value_plain(((const struct step *)value->slot->writes->pdata[0])->value);
    return value_replies_to(value, ROLE_DECIMALS) ? value : NULL;
}

/* amount * decimals, where 10 ** decimals is meant. */
static void check_exponent(struct audit *audit, const struct step *step)
{
    for (unsigned i = step_computes(step, OP_DIV); i < 2; i++) {
        const struct value *decimals = decimals_in(step->value->operands[i]);
        const struct value *other = step->value->operands[1 - i];
        if (!decimals || (other->integer && !value_is_at_least(other, 10)))
            continue;

        cJSON *finding = audit_report(
            audit, "wrong-scale", step, NULL,
            "`%s` scales by the number of decimals itself, rather than by ten to that power.",
            step_text(step));
        audit_evidence(finding, decimals->step, "this gives a small number, such as 6 or 18");
        audit_evidence(finding, step, "the result is wrong by many orders of magnitude");
    }
}

static bool is_decimals_of(const struct value *value, const void *token)
{
    const struct value *decimals = decimals_in(value);

    return decimals && value_alike(value_plain(decimals->step->call->receiver), token);
}

/* 10 ** (18 - decimals) */
static bool is_upscaling(const struct value *value, const void *token)
{
    const struct value *gap =
        value_is_binary(value, OP_EXP) ? value_plain(value->operands[1]) : NULL;

    return value_is_binary(gap, OP_SUB) && value_plain(gap->operands[0])->integer &&
           is_decimals_of(gap->operands[1], token);
}

static bool is_power_of_decimals(const struct value *value, const void *token)
{
    return value_is_binary(value, OP_EXP) && value_find(value->operands[1], is_decimals_of, token);
}

static bool undoes_upscaling(const struct value *value, const void *token)
{
    return value_is_binary(value, OP_DIV) &&
           value_find(value->operands[1], is_power_of_decimals, token);
}

static bool is_upscaled(const struct value *value, const void *token)
{
    return value_is_binary(value, OP_MUL) && value_factor(value, is_upscaling, token);
}

/* An amount that is scaled up, and at most has a fee taken from it. */
static const struct value *upscaled_in(const struct value *amount, const struct value *token)
{
    amount = value_formula(amount);
    if (value_is_binary(amount, OP_SUB))
        amount = value_formula(amount->operands[0]);
    return value_may_be(amount, is_upscaled, token);
}

static void check_payment(struct audit *audit, const struct step *step)
{
    struct payment payment;

    if (!step_pays(step, &payment) || payment.asset != ASSET_TOKEN)
        return;

    const struct value *token = value_plain(payment.token);
    const struct value *scaled = upscaled_in(payment.amount, token);
    if (!scaled || value_find(payment.amount, undoes_upscaling, token))
        return;

    cJSON *finding = audit_report(audit, "wrong-scale", step, NULL,
                                  "`%s` moves an amount that is scaled to a common unit, but the "
                                  "token counts in its own decimals.",
                                  step_text(step));
    audit_evidence(finding, scaled->step, "the amount is scaled up from the token's decimals");
    audit_evidence(finding, step, "for a token with fewer decimals, far too much is moved");
}

/* The token by which a feed was looked up, if the value is that feed's price; or NULL. */
static const struct value *token_priced_by(const struct value *price)
{
    const struct value *feed = value_plain(price->operands[0]);

    if (price->kind != VALUE_REPLY || !(price->taint & FROM_ORACLE) || feed->kind != VALUE_STATE)
        return NULL;
    for (unsigned i = 0; i < feed->count; i++)
        if (type_is_address(feed->operands[i]->type) && feed->operands[i]->taint)
            return feed->operands[i];
    return NULL;
}

static bool is_looked_up_price(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_REPLY && value->count && token_priced_by(value);
}

static bool is_amount(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return type_bits(value->type) &&
           (value->kind == VALUE_ARGUMENT || value_replies_to(value, ROLE_BALANCE) ||
            (value->kind == VALUE_STATE && value->count && value->slot->writers <= ACCESS_MEMBER));
}

/* It asks some token for its decimals, or has been told a scale for each. */
static bool minds_decimals(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps) {
            const struct value *scale = step_computes(step, OP_EXP) || step_computes(step, OP_DIV)
                                            ? value_plain(step->value->operands[1])
                                            : NULL;

            if (call_is(step->call, ROLE_DECIMALS) && step->call->function &&
                !contract_declares(step->call->function->parent, ROLE_FEED))
                return true;
            if (scale && step_computes(step, OP_EXP) && scale->taint & (FROM_STATE | FROM_ARGUMENT))
                return true;
            if (scale && step_computes(step, OP_DIV) && scale->kind == VALUE_STATE &&
                keyed_by_address(scale) && scale->slot->writers > ACCESS_MEMBER)
                return true;
        }
    return false;
}

static void check_valuation(struct audit *audit, const struct step *step)
{
    for (unsigned i = 0; i < 2; i++) {
        const struct value *factor = step->value->operands[i];
        const struct value *price =
            factor->taint & FROM_ORACLE ? value_find(factor, is_looked_up_price, NULL) : NULL;
        if (!price || !value_factor(step->value->operands[1 - i], is_amount, NULL) ||
            minds_decimals(step->entry->contract))
            continue;

        cJSON *finding = audit_report(
            audit, "assumed-decimals", step, NULL,
            "`%s` values an amount of any listed token, and nothing allows for that token's "
            "decimals. One with 6 counts for a trillionth of one with 18.",
            step_text(step));
        audit_evidence(finding, price->step, "each token has its own feed, for one whole token");
        audit_evidence(finding, step, "the amount is in the token's smallest units");
    }
}

void rule_wrong_scale(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step_computes(step, OP_MUL) || step_computes(step, OP_DIV))
            check_exponent(audit, step);
        if (step_computes(step, OP_MUL))
            check_valuation(audit, step);
        if (step->kind == STEP_CALL)
            check_payment(audit, step);
    }
}
