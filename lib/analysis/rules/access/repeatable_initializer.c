/* A function sets the contract up and raises a flag that says so for good, but never looks at the
 * flag: it can run again, and replace the terms that users have relied on. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"

enum { SETTINGS_OF_A_SETUP = 2 };

void rule_repeatable_initializer(struct audit *audit, const struct entry *entry)
{
    const struct step *flag = NULL, *setting = NULL;
    unsigned settings = 0;

    if (!entry_is_callable(entry) || entry->end->once || entry->is_opaque)
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (entry_relies_on_slot(entry, write->place->slot) &&
            !type_is_address(write->place->slot->type))
            return;
        if (write_ends_setup(write)) {
            flag = write;
        } else if (!write->place->count && write->value->taint == FROM_ARGUMENT) {
            settings++;
            setting = type_is_address(write->place->slot->type) ? write : setting;
        }
    }
    if (!flag || !setting || settings < SETTINGS_OF_A_SETUP)
        return;

    cJSON *finding = audit_report(
        audit, "repeatable-initializer", flag, step_entry_site(flag),
        "%s sets `%s` but never checks it, so it can be called again to replace `%s` and the "
        "other settings.",
        entry->name, flag->place->slot->name, setting->place->slot->name);
    audit_evidence(finding, flag,
                   "the flag is set here, but nothing checks that it was still unset");
    audit_evidence(finding, setting, "a second call replaces `%s`", setting->place->slot->name);
}
