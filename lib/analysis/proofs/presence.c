/* Proofs by example, against charges that a contract lacks something. */
#include "analysis/proofs/proof.h"

bool prove_state_written(const struct trial *trial)
{
    FOR_EACH (const struct slot, slot, trial->contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (slot->variable == trial->charge->place && !value_is_number(write->value, 0) &&
                write->entry->kind != ENTRY_INTERNAL) {
                cite(trial, step_site(write), "writes `%s`", write->place->slot->name);
                return true;
            }
    return false;
}

/* Passing on what has just come in frees nothing that lies there. */
static bool can_empty(const struct step *step)
{
    return step->kind == STEP_DESTROY ||
           (step->call && step->call->ether && !(step->call->ether->origins & FROM_PAYMENT));
}

bool prove_ether_free(const struct trial *trial)
{
    FOR_EACH (const struct entry, entry, trial->contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (entry_is_callable(entry) && can_empty(step)) {
                cite(trial, step_site(step), "sends ether out, from %s", entry->name);
                return true;
            }
    return false;
}
