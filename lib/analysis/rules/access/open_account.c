/* Anyone may be let act for another account, to claim or to deposit, as long as that can do the
 * account no harm. It can if a number of the caller's choice ends up in the account's state, if
 * its balance is wiped, or if the act restarts a wait that the account must sit out. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"

/* A use of the same state for the caller shows that it is kept for users, and not for tokens. */
static const struct step *own_use_of(const struct step *write)
{
    FOR_EACH (const struct step, use, write->place->slot->root->writes)
        if (use->entry != write->entry && keyed_by(use->place, FROM_CALLER))
            return use;
    return NULL;
}

static bool steers(const struct step *write)
{
    struct tally tally;
    bool is_read = entry_relies_on_slot(write->entry, write->place->slot->root);
    bool wipes = !is_read && value_is_number(write->value, 0) && slot_is_amount(write->place->slot);

    return (wipes || (is_read && !write_tallies(write, &tally) &&
                      value_find(write->value, is_number_argument, NULL))) &&
           step_is_free(write) && !step_depends_on_caller(write) &&
           !step_weighs(write, named_account(write->place));
}

/* A vault's exit names the owner, who is the caller or has approved them. */
static bool is_own_timer(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && value->slot == slot &&
           (keyed_by(value, FROM_CALLER) || entry_is(value->step->entry, ROLE_VAULT_EXIT));
}

static bool waits_for(const struct predicate *predicate, const void *slot)
{
    const struct value *elapsed =
        value_is(predicate->right, OP_SUB) ? predicate->right->operands[1] : NULL;

    return predicate->relation >= BELOW && predicate->right->taint & (FROM_TIME | FROM_HEIGHT) &&
           (value_find(predicate->left, is_own_timer, slot) ||
            value_find(elapsed, is_own_timer, slot));
}

static bool is_named_record(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && keyed_by(value, FROM_ARGUMENT);
}

static bool has_waited(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate->relation >= BELOW && predicate->right->taint & (FROM_TIME | FROM_HEIGHT) &&
           value_find(predicate->check->value, is_named_record, NULL);
}

static const struct step *wait_restarted_by(const struct step *write)
{
    const struct step *wait = NULL;

    if (write->access != ACCESS_ANYONE || !(write->value->taint & (FROM_TIME | FROM_HEIGHT)) ||
        value_reading(write->value, write->place->slot) || guard_before(write, has_waited, NULL))
        return NULL;
    FOR_EACH (const struct entry, entry, write->entry->contract->entries)
        if (!wait && entry != write->entry && entry_is_callable(entry) &&
            entry_relies_on_slot(entry, write->place->slot))
            wait = guard_before(entry->end, waits_for, write->place->slot);
    return wait;
}

void rule_open_account(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!named_account(write->place) || keyed_by(write->place, FROM_CALLER))
            continue;

        const char *state = write->place->slot->name;
        const struct step *wait = wait_restarted_by(write);
        const struct step *use = !wait && steers(write) ? own_use_of(write) : NULL;
        if (!wait && !use)
            continue;

        cJSON *finding = audit_report(
            audit, wait ? "restarted-wait" : "open-account", write, step_entry_site(write),
            wait ? "%s lets anyone reset another account's `%s`, which restarts its waiting period "
                   "and can keep it waiting for ever."
                 : "%s lets anyone overwrite another account's `%s`.",
            entry->name, state);
        audit_evidence(finding, write, "the attacker names the victim, and `%s` is written", state);
        audit_evidence(finding, wait,
                       "the victim's wait has started again, so they fail this check");
        audit_evidence(finding, use, "here, each account sets this value for itself");
    }
}
