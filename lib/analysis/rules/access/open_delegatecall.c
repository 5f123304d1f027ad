/* Code run by delegatecall has the contract's storage and funds. An outsider must choose neither
 * the code nor, unless the contract is a proxy that keeps clear of its storage, the function. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"

static bool is_delegation(const struct step *step)
{
    return step->call && step->call->kind == CALL_DELEGATE && outsider_can_reach(step) &&
           !value_is(step->call->receiver, OP_THIS);
}

/* A proxy hands back the reply, in assembly or as its result. */
static bool forwards_blindly(const struct step *step)
{
    return is_delegation(step) && !step->in_assembly && step->access == ACCESS_ANYONE &&
           !entry_returns(step->entry, step->call->replies->pdata[0]) && !*step->call->name &&
           step->call->data && step->call->data->taint & FROM_ARGUMENT &&
           !caller_picks(step->call->receiver);
}

/* An immutable lies in the code, where no write reaches it. */
static bool is_in_storage(const struct value *value)
{
    return value->kind == VALUE_STATE && value->slot->variable &&
           !(value->slot->variable->traits & IS_IMMUTABLE);
}

static const struct step *blind_forward_in(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (forwards_blindly(step))
                return step;
    return NULL;
}

void rule_open_delegatecall(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!is_delegation(step) || step->once)
            continue;

        const struct value *target = step->call->receiver;
        const struct step *forward = NULL;
        cJSON *finding = NULL;
        if (outsider_chooses(target)) {
            if (step->access == ACCESS_ANYONE && !value_is_vetted(target, step) &&
                !step_needs_signature(step))
                finding =
                    audit_report(audit, "open-delegatecall", step,
                                 step_site(step)->source->audited ? NULL : step_entry_site(step),
                                 "Anyone can choose the code that `%s` runs with this "
                                 "contract's storage and funds.",
                                 step_text(step));
        } else if (forwards_blindly(step)) {
            finding =
                audit_report(audit, "forwarded-delegatecall", step, NULL,
                             "`%s` lets anyone run any function of the other contract on this "
                             "one's storage, its setters and initializers too.",
                             step_text(step));
        } else if (is_in_storage(target) && (forward = blind_forward_in(entry->contract))) {
            finding = audit_report(audit, "forwarded-delegatecall", step, NULL,
                                   "`%s` runs the code at `%s`, which the delegatecall in %s lets "
                                   "anyone overwrite.",
                                   step_text(step), target->slot->name, forward->entry->name);
            audit_evidence(finding, forward,
                           "the attacker uses this delegatecall to overwrite the address");
        }
        audit_evidence(finding, step, "code of the attacker's choice runs as this contract");
    }
}
