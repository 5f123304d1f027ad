/* A draw made from block data, which a contract can compute in the same block and a block's
 * producer can choose. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/randomness.h"

struct draw {
    struct audit *audit;
    const struct step *step;
};

/* The fix belongs where the seed is stored as much as where it is used. */
static bool report_seeds(const struct value *value, const void *context)
{
    const struct draw *draw = context;

    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++) {
        const struct step *write = value->slot->writes->pdata[i];
        if (!(write->value->taint & BLOCK_DATA) || draw->step->value->taint & FROM_BLOCK)
            continue;

        cJSON *finding = audit_report(draw->audit, "weak-randomness", write, NULL,
                                      "`%s` seeds a random number, but is made of block data and "
                                      "stored where anyone can read it.",
                                      value->slot->name);
        audit_evidence(finding, write, "the seed is stored where anyone can read it");
        audit_evidence(finding, draw->step, "the random number is computed from that seed");
    }
    return false;
}

static bool is_drawn(const struct value *value, const void *later)
{
    return value->step != later && value->step->value == value && step_draws(value->step);
}

void rule_weak_randomness(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *number = step_draws(step);
        if (!number || value_find(step->value, is_drawn, step))
            continue;

        cJSON *finding =
            audit_report(audit, "weak-randomness", step, NULL,
                         "`%s` makes a random number from public data. An attacker can compute the "
                         "outcome first, and take part only when they would win.",
                         step_text(step));
        audit_evidence(finding, step,
                       "the random number is computed from data that the attacker knows");
        audit_evidence(finding, value_use(step->value), "that number decides the outcome");
        value_find(number, report_seeds, &(struct draw){audit, step});
    }
}
