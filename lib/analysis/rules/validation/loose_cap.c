/* A cap that is held against the total so far, and not against what the total will be. */
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"

static bool is_cap(const struct value *value)
{
    if (value->kind != VALUE_STATE)
        return value_is_at_least(value, 2) && value_is_at_most(value, 0x1p100);
    return !value->slot->is_unknown && !slot_is_amount(value->slot) &&
           !g_str_equal(value->slot->key, "length");
}

static bool caps_old_total(const struct predicate *predicate, const void *context)
{
    const struct tally *tally = context;
    const struct value *total = value_plain(predicate->left), *cap = value_plain(predicate->right);

    return predicate->relation >= BELOW && predicate->check->required &&
           total->kind == VALUE_STATE && value_alike(total, tally->before) && is_cap(cap) &&
           !(cap->transitive_taint & (FROM_TIME | FROM_HEIGHT));
}

/* Any bound from above may be the one that keeps the excess small. */
static bool bounds_amount(const struct predicate *predicate, const void *amount)
{
    const struct value *offer = value_source(amount, FROM_ARGUMENT | FROM_PAYMENT);

    return predicate->relation >= BELOW && value_contains(predicate->left, offer) &&
           !value_is_at_least(predicate->right, 0x1p60) &&
           step_site(predicate->check) == predicate->check->node;
}

void rule_loose_cap(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!write_tallies(write, &tally) || !tally.adds || write->loop ||
            !(tally.amount->taint & (FROM_ARGUMENT | FROM_PAYMENT)) ||
            value_reading(tally.amount, write->place->slot))
            continue;

        const struct step *check = guard_before(write, caps_old_total, &tally);
        if (!check || check_beside(write, bounds_amount, tally.amount))
            continue;

        cJSON *finding = audit_report(audit, "loose-cap", check, NULL,
                                      "%s holds `%s` against its cap before adding to it, so one "
                                      "call can pass the cap by any amount.",
                                      entry->name, write->place->slot->name);
        audit_evidence(finding, check, "the total is still below the cap");
        audit_evidence(finding, write, "`%s` is then added, however large",
                       value_text(tally.amount));
    }
}
