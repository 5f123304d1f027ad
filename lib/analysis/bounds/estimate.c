/* Ordinary sizes, for values whose making is out of sight. */
#include "analysis/bounds.h"
#include "analysis/bounds/prover.h"
#include "analysis/calls.h"
#include "analysis/markets.h"
#include "analysis/value.h"

#include <math.h>

#define TOKEN_AMOUNT 0x1p100L
#define ETHER_AMOUNT 0x1p88L
#define LIST_LENGTH 0x1p16L

static bool is_set_freely(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (outsider_can_reach(write) && write->value->kind == VALUE_ARGUMENT &&
            likely_range(write->value, write).high > TOKEN_AMOUNT)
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

long double ordinary_size(const struct prover *prover, const struct value *value)
{
    const unsigned amounts = FROM_ARGUMENT | FROM_PAYMENT | FROM_REPLY | FROM_BALANCE;

    if (value_is(value, ".length"))
        return LIST_LENGTH;
    if (value_is(value, "msg.value") || value_is(value, "balance"))
        return ETHER_AMOUNT;
    if (value->kind == VALUE_GLOBAL)
        return TIME_OR_SETTING;
    if (value->kind == VALUE_STATE) {
        if (value->slot->writers >= ACCESS_APPOINTED && value->count == 0)
            return TIME_OR_SETTING;
        if (!(value->slot->origins & amounts) || g_str_has_suffix(value->slot->name, ".length"))
            return TIME_OR_SETTING;
        return prover->chain == 0 && is_set_freely(value->slot) ? INFINITY : TOKEN_AMOUNT;
    }
    if (value_is_loop_variable(value))
        return value->origins & amounts ? TOKEN_AMOUNT : LIST_LENGTH;
    if (value_replies_to(value, "decimals"))
        return 18;
    return value->origins & FROM_ARGUMENT && !is_paid(prover->entry, value) ? INFINITY
                                                                            : TOKEN_AMOUNT;
}
