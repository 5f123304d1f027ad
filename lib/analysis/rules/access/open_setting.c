/* Anyone can replace a setting on which other users' money depends: a price, a fee, a recipient,
 * the address of a token or an oracle. Or the contract has an administrator, and one of its setters
 * lacks the check that the others have. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/sinks.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/payments.h"

/* An administrator's write to the same state, if every other write is theirs. */
static const struct step *restricted_twin(const struct step *write)
{
    const struct step *twin = NULL;

    FOR_EACH (const struct step, other, write->place->slot->writes) {
        if (other->entry == write->entry
                ? other != write
                : outsider_can_reach(other) && !other->gate && !other->once)
            return NULL;
        if (other->entry != write->entry && other->entry->kind == ENTRY_EXTERNAL && other->gate &&
            (other->access > ACCESS_MEMBER || !write->place->count))
            twin = other;
    }
    return twin;
}

static bool slot_is_lock(const struct slot *slot)
{
    return slot->writes->len && write_is_locking(slot->writes->pdata[slot->writes->len - 1]);
}

static bool reads_other_state(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && value->slot != slot &&
           value->slot->writers <= ACCESS_UNKNOWN && !slot_is_lock(value->slot);
}

static bool awaits_users(const struct predicate *predicate, const void *slot)
{
    return value_find(predicate->left, reads_other_state, slot) ||
           value_find(predicate->right, reads_other_state, slot);
}

/* Anyone may be meant to move a process on, once what users have done allows. Not so to undo a
 * restricted switch. */
static bool is_unconditional(const struct step *write, const struct step *twin)
{
    bool undoes = twin && !write->place->count && g_str_equal(write->place->slot->type, "bool") &&
                  !value_alike(twin->value, write->value);

    return undoes || !(guard_of(write, awaits_users, write->place->slot) || step_ends_phase(write));
}

/* State that is in use, and that the entry does not put back. */
static bool is_setting(const struct step *write)
{
    const struct slot *slot = write->place->slot;
    bool is_used = !slot->variable || slot->variable->traits & IS_EXPOSED;

    FOR_EACH (const struct step, other, slot->writes)
        if (other->entry == write->entry
                ? other != write
                : outsider_can_reach(other) && !other->once && entry_is_paid(other->entry))
            return false;
    FOR_EACH (const struct step, read, slot->reads)
        is_used |= read->entry != write->entry;
    return is_used;
}

static bool is_switch(const struct step *write)
{
    FOR_EACH (const struct step, step, write->entry->steps)
        if (step != write &&
            (step->kind == STEP_WRITE ? !write_is_locking(step) : step_deals_elsewhere(step)))
            return false;
    return !write->place->count && g_str_equal(write->place->slot->type, "bool");
}

static bool lacks_admin_check(const struct step *write, const struct step *twin)
{
    struct tally tally;
    bool is_fixed = !write->value->taint || (write_tallies(write, &tally) && !tally.amount->taint);

    if (!contract_has_admin(write->entry->contract) || !is_setting(write))
        return false;
    if (caller_picks(write->value))
        return twin || !keyed_by(write->place, FROM_CALLER);
    return is_fixed &&
           (twin || is_switch(write) ||
            slot_commands(write->entry->contract, write->place->slot)) &&
           is_unconditional(write, twin);
}

/* A setter does nothing for its caller, and nothing on the strength of what it replaces. */
static bool is_plain_setter(const struct entry *entry)
{
    struct tally tally;

    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE &&
            !(keyed_by(step->place, FROM_CALLER) && write_only_paces(step)) &&
            (keyed_by(step->place, FROM_CALLER) ||
             (step->place->count &&
              (step->value->taint & FROM_CALLER || write_tallies(step, &tally) ||
               keyed_by(step->place, FROM_STATE) ||
               entry_relies_on_slot(entry, step->place->slot->root)))))
            return false;
    return true;
}

/* A set notes at which position of its list an address stands. */
static bool adds_to_set(const struct step *write)
{
    const struct value *position = write->value;

    return position->kind == VALUE_STATE && g_str_equal(position->slot->key, "length") &&
           write->place->count == 1 && caller_picks(write->place->operands[0]) &&
           !step_depends_on_caller(write) && !step_goes_with_dealings(write);
}

void rule_open_setting(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;

    bool is_setter = is_plain_setter(entry);
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!(is_setter || adds_to_set(write)) || write->place->slot->is_unknown ||
            write_is_locking(write) || !step_is_free(write))
            continue;

        bool is_chosen = write->value->taint && !(write->value->taint & ~FROM_SENDER);
        const struct step *harmed = is_chosen ? funds_governed_by(write) : NULL;
        const struct step *twin = restricted_twin(write);
        if ((!harmed && !(is_setter ? lacks_admin_check(write, twin) : twin != NULL)) ||
            write_appoints(write))
            continue;

        const char *state = write->place->slot->name;
        cJSON *finding =
            audit_report(audit, harmed || twin ? "open-setting" : "unguarded-setter", write,
                         step_entry_site(write),
                         harmed ? "%s lets anyone replace `%s`, which governs funds in %s."
                         : twin ? "%s lets anyone change `%s`, although %s checks its caller "
                                  "before it changes the same state."
                                : "%s lets anyone change `%s`, although %s has an administrator.",
                         entry->name, state,
                         harmed ? harmed->entry->name
                         : twin ? twin->entry->name
                                : entry->contract->name);
        audit_evidence(finding, write, "`%s` is changed, with no check of the caller", state);
        audit_evidence(finding, harmed,
                       "this transfer of funds depends on the value that the attacker set");
        audit_evidence(finding, twin,
                       "here the same state is written only after a check of the caller");
        return;
    }
}
