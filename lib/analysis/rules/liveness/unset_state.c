/* State that a transaction relies on, and that can only ever be zero. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"

static bool is_ever_filled(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write_fills(write))
            return true;
    return false;
}

static bool is_read_of(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && value->slot == slot && value->node->source->audited;
}

static bool needs_set(const struct predicate *predicate, const void *slot)
{
    const struct value *set = predicate_affirms(predicate);

    return set && set->kind == VALUE_STATE && set->slot == slot;
}

/* A switch that must be clear is for stuck_switch, and so a dependency's counts only if it must be
 * set. */
static const struct step *relying_on(const struct slot *slot)
{
    const struct entry *seen = NULL;

    FOR_EACH (const struct step, read, slot->reads) {
        if (read->entry == seen || !entry_transacts(read->entry) || read->once)
            continue;
        seen = read->entry;

        const struct value *value = entry_relies_on(seen, is_read_of, slot);
        const struct step *step = slot_is_switch(slot) ? entry_requiring(seen, needs_set, slot)
                                  : value              ? value->step
                                                       : NULL;
        if (step && step_site(step)->source->audited)
            return step;
    }
    return NULL;
}

/* Numbers under keys are for the rules of accounting. */
static bool is_account(const struct slot *slot)
{
    return type_bits(slot->type) && slot_is_keyed(slot) && !g_str_equal(slot->key, "length");
}

/* Zero is a good default for the name of something, as it is for the admin of every role. */
static bool is_table_of_names(const struct slot *slot)
{
    return type_fixed_bytes(slot->type) && slot_is_keyed(slot);
}

/* An initializer that counts beyond one follows an earlier version, which may have set anything. */
static bool is_later_version(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (write, STEP_WRITE, entry)
            if (entry->kind == ENTRY_EXTERNAL && write->once &&
                value_is_at_least(write->value, 2) &&
                value_reading(write->once->value, write->place->slot))
                return true;
    return false;
}

/* The write of a constructor that a proxy never sees. */
static const struct step *lost_write(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (!value_is_number(value_plain(write->value), 0))
            return write;
    return NULL;
}

static void report_lost(struct audit *audit, const struct step *use, const struct slot *slot)
{
    const struct contract *contract = use->entry->contract;
    cJSON *finding = audit_report(audit, "unset-behind-proxy", lost_write(slot), NULL,
                                  "Only the constructor sets `%s`, but %s runs behind a proxy, "
                                  "where it stays zero.",
                                  slot->name, contract->name);

    audit_evidence(finding, contract_proxy_sign(contract),
                   "the constructor shuts the initializer, as an implementation's does");
    audit_evidence(finding, use, "%s finds zero here", use->entry->name);
}

/* If several variables are never set, other code sets them or the contract is unfinished. */
void rule_unset_state(struct audit *audit, const struct entry *entry)
{
    const struct contract *contract = entry->contract;
    const struct slot *unset = NULL;
    bool is_alone = true;

    if (entry->kind != ENTRY_CONSTRUCTOR)
        return;
    FOR_EACH (const struct slot, slot, contract->slots) {
        if (is_ever_filled(slot) || is_account(slot) || is_table_of_names(slot))
            continue;

        const struct step *use = relying_on(slot);

        if (!use || !slot_is_exclusive(contract, slot) || !contract_is_whole(contract))
            continue;
        if (lost_write(slot))
            report_lost(audit, use, slot);
        else if (unset)
            is_alone &= unset->root == slot->root;
        else
            unset = slot;
    }
    if (!unset || !is_alone || !contract_is_configured(contract) || is_later_version(contract))
        return;

    const struct step *use = relying_on(unset);
    cJSON *finding =
        audit_report(audit, "unset-state", use, NULL,
                     "%s relies on `%s`, which nothing ever sets, so it is always zero.",
                     use->entry->name, unset->name);
    audit_evidence(finding, use, "`%s` finds zero", step_text(use));
}
