/* Proofs by example, against charges that a contract lacks something. */
#include "analysis/proofs/proof.h"

bool prove_state_written(const struct trial *trial)
{
    FOR_EACH (const struct slot, slot, trial->contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (slot->variable == trial->charge->place && !value_is_number(write->value, 0)) {
                cite(trial, step_site(write), "writes `%s`", write->place->slot->name);
                return true;
            }
    return false;
}

bool prove_ether_free(const struct trial *trial)
{
    FOR_EACH (const struct entry, entry, trial->contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (entry_is_callable(entry) &&
                (step->kind == STEP_DESTROY || (step->call && step->call->ether))) {
                cite(trial, step_site(step), "sends ether out, from %s", entry->name);
                return true;
            }
    return false;
}
