/* Anyone can add dust to a stream of rewards, and so spread what is left of it over a whole new
 * period, again and again. */
#include "analysis/dataflow/formula.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/estimate.h"

/* (added + time left * rate) / period */
static bool spreads_remainder(const struct value *value, const void *rate)
{
    return value_is_binary(value, OP_DIV) && value->operands[0]->taint & FROM_TIME &&
           value->operands[0]->taint & (FROM_ARGUMENT | FROM_PAYMENT | FROM_BALANCE) &&
           value_reading(value->operands[0], rate) && !(value->operands[1]->taint & FROM_TIME);
}

/* The write that moves the end, from which the time left was computed, to a whole period away. */
static const struct step *restart_of(const struct step *rate, const struct value *spread)
{
    FOR_EACH_STEP (write, STEP_WRITE, rate->entry) {
        const struct value *end = value_formula(write->value);

        if (value_is_binary(end, OP_ADD) && end->taint & FROM_TIME &&
            value_reading(spread->operands[0], write->place->slot) &&
            (value_alike(value_plain(end->operands[0]), value_plain(spread->operands[1])) ||
             value_alike(value_plain(end->operands[1]), value_plain(spread->operands[1]))) &&
            steps_share_path(write, rate))
            return write;
    }
    return NULL;
}

void rule_diluted_reward(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *spread =
            write->access == ACCESS_ANYONE && write->value->taint & FROM_TIME
                ? value_find(write->value, spreads_remainder, write->place->slot)
                : NULL;
        const struct step *restart = spread ? restart_of(write, spread) : NULL;
        if (!restart || !dust_can_reach(write))
            continue;

        cJSON *finding = audit_report(
            audit, "diluted-reward", write, step_entry_site(write),
            "Anyone can call %s with the smallest amount. Each call spreads the rewards that are "
            "left over a new period, so `%s` keeps falling.",
            entry->name, write->place->slot->name);
        audit_evidence(finding, write, "what is left is divided by a whole period");
        audit_evidence(finding, restart, "the period starts again");
    }
}
