/* A trade whose least result is the very amount that goes in, so that any fee, rounding or move of
 * the price makes it fail. */
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/trades.h"

/* How often the value stands in an argument, or among its fields. */
static unsigned times_within(const struct value *argument, const struct value *value)
{
    unsigned times = 0;

    for (; value_is(argument, OP_WITH); argument = argument->operands[0])
        times += value_same(argument->operands[2], value);
    for (unsigned i = 0; value_is(argument, OP_TUPLE) && i < argument->count; i++)
        times += value_same(argument->operands[i], value);
    return times + value_same(argument, value);
}

/* A remainder is what a bridge's dust is cleared with. */
static bool is_trimmed(const struct value *amount)
{
    return value_is(amount, OP_MUL) ||
           (value_is(amount, OP_SUB) && value_is(amount->operands[amount->count - 1], OP_MOD));
}

static bool is_also_amount(const struct step *step, const struct trade *trade, unsigned side)
{
    const struct value *least = trade->least[side];
    unsigned times = 0;

    if (!least || !least->taint || is_trimmed(value_plain(least)))
        return false;
    FOR_EACH (const struct value, argument, step->call->arguments)
        times += times_within(argument, least);
    return times > 1U + value_same(trade->least[0], trade->least[1]);
}

void rule_exact_limit(struct audit *audit, const struct entry *entry)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!step_trades(step, &trade) || trade.is_raw || step->once ||
            entry->kind == ENTRY_CONSTRUCTOR || !is_also_amount(step, &trade, 0) ||
            (trade.least[1] && !is_also_amount(step, &trade, 1)))
            continue;

        cJSON *finding = audit_report(audit, "exact-limit", step, NULL,
                                      "The least that %s may give is the very amount that goes in, "
                                      "so any fee, rounding or move of the price makes %s fail.",
                                      step->call->name, entry->name);
        audit_evidence(finding, step, "the amount is also passed as the limit");
    }
}
