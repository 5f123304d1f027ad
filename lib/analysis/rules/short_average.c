/* A time-weighted price over so few blocks that holding the pool off its price costs little. */
#include "analysis/calls.h"
#include "analysis/rule.h"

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
    const struct value *age = value_is(value, "with") ? fixed_value(value->operands[2]) : NULL;

    return age && age->kind == VALUE_CONSTANT && age->number > 0 && age->number < SOUND_WINDOW;
}

void rule_short_average(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!call_is(step->call, "observe getTimepoints"))
            continue;

        const struct value *window =
            value_find(call_argument(step->call, 0), is_short_window, NULL);
        if (!window)
            continue;

        cJSON *finding = audit_report(audit, "short-average", step, NULL,
                                      "The price is averaged over only %.0Lf seconds, so an "
                                      "attacker who holds the pool for a few blocks sets it.",
                                      fixed_value(window->operands[2])->number);
        audit_evidence(finding, step, "the average is read");
    }
}
