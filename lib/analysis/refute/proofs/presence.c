#include "analysis/refute/proofs/presence.h"

#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/effects.h"

bool prove_state_written(const struct proof_context *proof)
{
    FOR_EACH (const struct slot, slot, proof->contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (slot->variable == proof->claim->place && !value_is_number(write->value, 0) &&
                !value_alike(write->value, write->place) && write->entry->kind != ENTRY_INTERNAL) {
                cite(proof, step_site(write), "writes `%s`", write->place->slot->name);
                return true;
            }
    return false;
}

/* Passing on what has just come in frees nothing that lies there. */
static bool can_empty(const struct step *step)
{
    return step->kind == STEP_DESTROY ||
           (step->call && step->call->ether && !value_is(step->call->receiver, OP_THIS) &&
            !(step->call->ether->taint & FROM_PAYMENT));
}

/* As an owner or an amount that nothing sets, which would keep the way out shut. */
static bool is_never_set(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && !value->slot->writes->len;
}

bool prove_ether_free(const struct proof_context *proof)
{
    FOR_EACH (const struct entry, entry, proof->contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (entry_is_callable(entry) && can_empty(step) &&
                !entry_relies_on(entry, is_never_set, NULL)) {
                cite(proof, step_site(step), "sends ether out when `%s` is called", entry->name);
                return true;
            }
    return false;
}
