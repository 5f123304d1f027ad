/* A contract creates another and so becomes its owner, but has no code to use all of the owner's
 * functions, nor to hand them on. Nobody can ever call those. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"

static bool seats_creator(const struct step *write, const struct step *creation)
{
    const struct value *account = value_plain(write->value);

    if (write->entry->kind != ENTRY_CONSTRUCTOR)
        return false;
    return account->kind == VALUE_ARGUMENT
               ? value_is(value_plain(call_argument(creation->call, account->position)), OP_THIS)
               : value_is_caller(account);
}

/* Only its holder can pass the seat on, and the creator calls nothing that does. */
static bool stays_with_creator(const struct slot *account, const struct step *creation,
                               const GPtrArray *used)
{
    bool is_seated = false;
    struct principal setter;

    FOR_EACH (const struct step, write, account->writes) {
        if (write->entry->kind == ENTRY_CONSTRUCTOR)
            is_seated = seats_creator(write, creation);
        else if (!entry_admits_one(write->entry, &setter) || setter.account != account ||
                 g_ptr_array_find((GPtrArray *)used, write->entry, NULL))
            return false;
    }
    return is_seated;
}

static void report(struct audit *audit, const struct step *creation, const GPtrArray *stranded)
{
    const struct entry *first = stranded->pdata[0];
    const char *creator = creation->entry->contract->name;
    g_autoptr(GString) names = g_string_new("");

    FOR_EACH (const struct entry, entry, stranded)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", entry->name);

    cJSON *finding =
        audit_report(audit, "stranded-privilege", creation, NULL,
                     "%s keeps some functions for its creator, and %s has no code that "
                     "calls them or hands them on. Nobody can ever call %s.",
                     first->contract->name, creator, names->str);
    audit_evidence(finding, creation, "%s creates %s, and takes charge of it", creator,
                   first->contract->name);
    FOR_EACH (const struct entry, entry, stranded) {
        g_autofree char *note = g_strdup_printf("only %s may call %s", creator, entry->name);

        audit_evidence_at(finding, entry->function, note);
    }
}

void rule_stranded_privilege(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (creation, STEP_CALL, entry) {
        if (creation->call->kind != CALL_CREATE || !call_contracts(creation)->len ||
            !contract_is_deployable(entry->contract) || contract_can_call_anything(entry->contract))
            continue;

        const struct contract *created = call_contracts(creation)->pdata[0];
        g_autoptr(GPtrArray) used = entries_called(entry->contract, created);
        g_autoptr(GPtrArray) stranded = g_ptr_array_new();
        struct principal owner;

        /* What a library gives every heir, such as a way to renounce, need not be used. */
        FOR_EACH (struct entry, kept, created->entries)
            if (kept->function->parent == created->node && entry_effect(kept) &&
                !g_ptr_array_find(used, kept, NULL) && entry_admits_one(kept, &owner) &&
                !entry_writing(kept, owner.account) &&
                stays_with_creator(owner.account, creation, used))
                g_ptr_array_add(stranded, kept);
        if (stranded->len)
            report(audit, creation, stranded);
    }
}
