/* A time-weighted price over so few blocks that holding the pool off its price costs little. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"

enum { SOUND_WINDOW = 300 }; /* seconds */

/* A constant, or the one value that the deployer gives to a setting. */
static const struct value *fixed_value(const struct value *value)
{
    value = value_plain(value);
    if (value->kind == VALUE_STATE && value->slot->writes->len == 1)
        value = value_plain(((const struct step *)value->slot->writes->pdata[0])->value);
    return value;
}

/* observe takes a list of ages, of which one is zero and the other is the window. */
static bool is_short_window(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    const struct value *age = value_is(value, OP_WITH) ? fixed_value(value->operands[2]) : NULL;

    return value_is_at_least(age, 1) && value_is_at_most(age, SOUND_WINDOW - 1);
}

static bool is_cumulative(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, ROLE_CUMULATIVE_PRICE);
}

/* A test of the time that has passed, against a setting or a constant that is long enough. */
static bool demands_window(const struct predicate *predicate, const void *last_update)
{
    const struct value *least = value_plain(predicate->left);

    return predicate->relation >= BELOW && predicate->right->taint & FROM_TIME &&
           value_reading(predicate->check->value, last_update) &&
           (least->kind == VALUE_CONSTANT
                ? value_is_at_least(least, SOUND_WINDOW)
                : least->taint & FROM_STATE &&
                      (least->kind != VALUE_STATE || least->slot->writers >= ACCESS_APPOINTED));
}

/* With Uniswap 2 the window is the time since the last update, which anyone can make short. */
static void check_own_window(struct audit *audit, const struct step *step)
{
    const struct value *divisor = step->value->operands[1];

    if (step->access != ACCESS_ANYONE || !(divisor->taint & FROM_TIME) ||
        !value_find(step->value->operands[0], is_cumulative, NULL) || !entry_effect(step->entry))
        return;

    const struct value *start = value_source(divisor, FROM_STATE);
    if (!start || !entry_writing(step->entry, start->slot) ||
        check_beside(step, demands_window, start->slot))
        return;

    cJSON *finding = audit_report(audit, "short-average", step, NULL,
                                  "The price is averaged since the last call of %s, and an "
                                  "attacker can make that a single block.",
                                  step->entry->name);
    audit_evidence(finding, step, "the average is computed over a period that may be one block");
}

void rule_short_average(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry)
        if (step_computes(step, OP_DIV))
            check_own_window(audit, step);
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct value *ages = call_marked(step->call, ROLE_AVERAGE, MARK_WINDOW);
        const struct value *window = ages ? value_find(ages, is_short_window, NULL) : NULL;
        if (!window)
            continue;

        cJSON *finding =
            audit_report(audit, "short-average", step, NULL,
                         "The price is averaged over only %.0f seconds, so an "
                         "attacker who holds the pool for a few blocks sets it.",
                         integer_to_double(*fixed_value(window->operands[2])->integer));
        audit_evidence(finding, step, "the average is read over this short period");
    }
}
