/* The contract has an administrator, and yet takes a stranger's word for a number that goes into
 * its totals: a profit, a loss, a reward to be spread. Nothing is paid in, and no account is
 * charged. */
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/sinks.h"
#include "analysis/security/toll.h"

static bool books_to_someone(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    if (step->kind != STEP_WRITE)
        return step_deals_elsewhere(step);
    if (keyed_by(step->place, FROM_CALLER))
        return !write_only_paces(step);
    return keyed_by(step->place, FROM_SENDER) || keyed_by_address(step->place) ||
           value_is_caller(step->value);
}

/* A number that only says how far to go is capped by the state that it walks. */
static bool is_capped(const struct value *value)
{
    return value_plain(value)->kind == VALUE_PHI;
}

void rule_open_books(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *number = value_find(write->value, is_number_argument, NULL);

        if (!number || write->place->count || caller_picks(write->value) ||
            is_capped(write->value) || write->place->slot->is_unknown ||
            !contract_has_admin(entry->contract) || !step_is_free(write) ||
            barrier_of(write, books_to_someone, NULL, NULL) || step_depends_on_caller(write))
            continue;

        const struct step *harmed = funds_governed_by(write);
        if (!harmed)
            continue;

        const char *state = write->place->slot->name;
        cJSON *finding = audit_report(
            audit, "open-books", write, step_entry_site(write),
            "%s lets anyone change `%s`, which governs funds in %s, by a `%s` of their choice.",
            entry->name, state, harmed->entry->name, number->name);
        audit_evidence(finding, write, "a number that the attacker chooses changes `%s`", state);
        audit_evidence(finding, harmed, "this transfer of funds depends on the changed value");
        return;
    }
}
