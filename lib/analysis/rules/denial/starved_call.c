/* Whoever relays a message picks the gas. If the inner call may fail and the message is used up all
 * the same, they can give just too little: the EVM keeps 1/64 back, which pays for the rest. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/toll.h"

static bool measures_gas(const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_find(check->value, value_is_gas_left, NULL))
            return true;
    return false;
}

/* A write that stands whether the call fails or not, to state that the entry has checked. */
static const struct step *using_up(const struct step *call)
{
    FOR_EACH_STEP (write, STEP_WRITE, call->entry) {
        if (!write->place->count || !step_dominates(write, call))
            continue;
        FOR_EACH_STEP (check, STEP_CHECK, call->entry)
            if (check->required && check->value->transitive_taint & FROM_STATE &&
                value_reading(check->value, write->place->slot))
                return write;
    }
    return NULL;
}

static bool carries_message(const struct call *call)
{
    return call->kind == CALL_LOW_LEVEL && !*call->name && call->data &&
           call->data->taint & (FROM_ARGUMENT | FROM_STATE) &&
           !value_is_caller(value_plain(call->receiver));
}

/* The message is another's: it is signed, or was stored earlier. */
static bool is_relayed(const struct step *step)
{
    return step_needs_signature(step) ||
           (step->access == ACCESS_ANYONE && !(step->call->data->taint & FROM_ARGUMENT));
}

void rule_starved_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!carries_message(step->call) || !step_yields_control(step) || call_must_succeed(step) ||
            !is_relayed(step) || measures_gas(entry))
            continue;

        const struct step *write = using_up(step);
        if (!write)
            continue;

        cJSON *finding = audit_report(audit, "starved-call", step, NULL,
                                      "Whoever calls %s can send too little gas for the inner "
                                      "call. It fails, and the message is used up all the same.",
                                      entry->name);
        audit_evidence(finding, write, "the message is marked as done");
        audit_evidence(finding, step, "this call runs out of gas, and %s goes on", entry->name);
    }
}
