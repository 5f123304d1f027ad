/* A call that fails unless it is the one to submit an ERC-2612 permit, which anyone can copy from
 * the pending transaction and submit first. */
#include "analysis/ir/cfg.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static const struct step *collection(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment))
            return step;
    return NULL;
}

static bool can_do_without(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_is_callable(entry) && collection(entry) && !entry_calling(entry, ROLE_PERMIT))
            return true;
    return false;
}

void rule_front_run_permit(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!call_is(step->call, ROLE_OPEN_PERMIT) || step->call->success || !entry->end ||
            !step_dominates(step, entry->end) || !collection(entry))
            continue;

        cJSON *finding = audit_report(
            audit, can_do_without(entry->contract) ? "front-run-permit" : "permit-only", step, NULL,
            "Anyone can copy the permit from the pending transaction and submit it first, and "
            "then %s reverts.",
            entry->name);
        audit_evidence(finding, step,
                       "this call reverts, because the attacker has already used the permit");
        audit_evidence(finding, collection(entry), "this transfer of the tokens is never reached");
    }
}
