/* A function for an owner or a role that no one has, and no one can be given. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/lock.h"
#include "analysis/security/state/deployment.h"

/* A role's admin role is zero, if nothing sets it. NULL if the key may be anything. */
static const struct value *fixed_key(const struct value *key)
{
    key = value_plain(key);
    if (key->kind == VALUE_STATE && !key->slot->is_unknown && !key->slot->writes->len)
        return key->step->entry->values->pdata[0];
    return value_is_fixed(key) ? key : NULL;
}

static bool may_grant(const struct step *write, const struct value *authority)
{
    for (unsigned i = 0; i < MIN(write->place->count, authority->count); i++) {
        const struct value *given = fixed_key(write->place->operands[i]);
        const struct value *asked = fixed_key(authority->operands[i]);

        if (given && asked && given->kind == asked->kind && !value_alike(given, asked))
            return false;
        if (given && asked && value_is_number(given, 0) != value_is_number(asked, 0))
            return false;
    }
    return write_fills(write);
}

/* `possible` holds the restricted writes that someone is known to be able to make. */
static bool admits_no_one(const struct predicate *predicate, const void *possible)
{
    const struct value *authority =
        predicate_access(predicate) >= ACCESS_APPOINTED ? predicate_authority(predicate) : NULL;

    /* What has no write at all is for unset_state. */
    if (!authority || authority->kind != VALUE_STATE || !authority->slot->writes->len)
        return false;
    FOR_EACH (const struct step, write, authority->slot->writes)
        if ((!write->gate || write->entry->kind != ENTRY_EXTERNAL ||
             g_hash_table_contains((GHashTable *)possible, write)) &&
            may_grant(write, authority))
            return false;
    return slot_is_exclusive(predicate->check->entry->contract, authority->slot);
}

/* Adds the writes of an entry that those already possible open the way to. */
static bool admit_writes(const struct entry *entry, GHashTable *possible)
{
    g_autofree const struct step **barred = guards_of(entry, admits_no_one, possible);
    bool grew = false;

    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (!barred[write->index])
            grew |= g_hash_table_add(possible, (void *)write);
    return grew;
}

static bool is_restricted(const struct entry *entry)
{
    return entry_transacts(entry) && entry->end->gate && entry->end->access >= ACCESS_APPOINTED;
}

/* The checks that no one passes, one for each function of the project's own that has any. */
static GPtrArray *shut_gates(const struct contract *contract, GHashTable *possible)
{
    GPtrArray *gates = g_ptr_array_new();

    FOR_EACH (const struct entry, entry, contract->entries) {
        const struct step *gate =
            is_restricted(entry) ? guard_before(entry->end, admits_no_one, possible) : NULL;

        if (gate && step_site(gate)->source->audited)
            g_ptr_array_add(gates, (void *)gate);
    }
    return gates;
}

/* The role should have been given where the contract is set up. */
static const struct node *setup_of(const struct entry *constructor)
{
    FOR_EACH (const struct entry, entry, constructor->contract->entries)
        if (entry_transacts(entry) && entry->end->once && entry->function->source->audited)
            return entry->function;
    return constructor->function->source->audited ? constructor->function
                                                  : constructor->contract->node;
}

void rule_unheld_role(struct audit *audit, const struct entry *entry)
{
    const struct contract *contract = entry->contract;

    if (entry->kind != ENTRY_CONSTRUCTOR)
        return;

    g_autoptr(GHashTable) possible = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) gates = shut_gates(contract, possible);
    for (bool grew = true; grew && gates->len;) {
        grew = false;
        FOR_EACH (const struct entry, other, contract->entries)
            grew |= entry_transacts(other) && admit_writes(other, possible);
        g_ptr_array_unref(gates);
        gates = shut_gates(contract, possible);
    }
    if (!gates->len || !contract_is_whole(contract))
        return;

    const struct step *first = gates->pdata[0];
    cJSON *finding = audit_report(audit, "unheld-role", first, setup_of(entry),
                                  "%s is kept for an owner or a role that no one has and no one "
                                  "can be given, so it can never be called.",
                                  first->entry->name);
    FOR_EACH (const struct step, gate, gates)
        audit_evidence(finding, gate, "no caller of %s passes this check", gate->entry->name);
}
