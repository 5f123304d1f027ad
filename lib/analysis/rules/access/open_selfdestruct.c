/* Anyone can make the contract destroy itself, or at least send all its ether away. */
#include "analysis/ir/site.h"
#include "analysis/rules/rule.h"
#include "analysis/security/toll.h"

void rule_open_selfdestruct(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_DESTROY, entry) {
        /* A contract may let anyone wind it up once it is finished, in favour of a fixed heir. */
        bool winds_up = !(step->value->taint & FROM_SENDER) && step_ends_phase(step);

        if (step->access != ACCESS_ANYONE || winds_up || step_is_earned(step))
            continue;

        cJSON *finding =
            audit_report(audit, "open-selfdestruct", step, step_entry_site(step),
                         "%s lets anyone run `%s`.", entry->name, node_text(step->node));
        audit_evidence(finding, step,
                       "the contract sends away all its ether, and may lose its code");
    }
}
