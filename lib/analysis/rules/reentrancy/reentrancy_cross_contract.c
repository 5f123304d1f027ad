/* The books may be kept in another contract, such as a token for the shares. An entry asks that
 * contract, hands control to an outsider, and only then has it make the change. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/exclusion.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callees.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

/* A call that has a trusted contract change its books. A payment out of ours does not. */
static bool updates_books(const struct step *step)
{
    struct payment payment;

    return step->call->kind == CALL_FUNCTION && step_is_effect(step) &&
           !step_pays_out(step, &payment) && !call_is(step->call, ROLE_APPROVAL) &&
           step->call->receiver->kind == VALUE_STATE && !outsider_chooses(step->call->receiver);
}

struct attack {
    const struct step *call, *update;
};

static bool shares_argument(const struct call *one, const struct call *other)
{
    FOR_EACH (const struct value, argument, one->arguments)
        FOR_EACH (const struct value, another, other->arguments)
            if (argument->taint & FROM_SENDER && value_alike(argument, another))
                return true;
    return false;
}

/* Where the project has both functions, one must write what the other reads. */
static bool may_change_answer(const struct step *update, const struct step *question)
{
    const struct summary *writer = call_summary(update), *reader = call_summary(question);

    if (!writer || !reader || writer->writes.count == SUMMARY_SLOTS)
        return call_is(question->call, ROLE_SUPPLY) ||
               shares_argument(question->call, update->call);
    for (unsigned i = 0; i < reader->reads.count; i++)
        if (footprint_touching(&writer->writes, reader->reads.steps[i]->place->slot))
            return true;
    return false;
}

static bool is_asked_before(const struct value *value, const void *context)
{
    const struct attack *attack = context;

    return value->kind == VALUE_REPLY && value->step->call->is_view && !is_own_balance(value) &&
           value->step->index < attack->call->index && step_reaches(value->step, attack->call) &&
           (keyed_by(value, FROM_SENDER) || call_is(value->step->call, ROLE_SUPPLY)) &&
           value_alike(value->operands[0], attack->update->call->receiver) &&
           may_change_answer(attack->update, value->step);
}

/* An update that names no amount, such as burning all, cannot fail for shares that have been moved
 * away meanwhile. No lock of ours stops that move. */
static bool escapes_lock(const struct value *answer, const struct step *update)
{
    FOR_EACH (const struct value, argument, update->call->arguments)
        if (!type_is_address(argument->type))
            return false;
    return call_is(answer->step->call, ROLE_BALANCE);
}

void rule_reentrancy_cross_contract(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        if (!outsider_can_reach(call) || step_runner(call) != RUNS_OUTSIDER)
            continue;

        g_autoptr(Window) window = window_new(call, ACCESS_UNKNOWN);
        FOR_EACH_STEP (update, STEP_CALL, entry) {
            if (update->index <= call->index || !step_reaches(call, update) ||
                !updates_books(update) || step_excludes(call, update))
                continue;

            const struct value *answer =
                entry_relies_on(entry, is_asked_before, &(struct attack){call, update});
            const struct step *lock = answer ? window_shuts(window, answer->step) : NULL;
            if (!answer || (lock && !escapes_lock(answer, update)))
                continue;
            const char *abuse = lock ? "move their balance to another account" : "call again";

            const struct node *site = step_site_with(call, update);
            cJSON *finding =
                audit_report(audit, "reentrancy-cross-contract", call, site,
                             "`%s` runs an outsider's code before `%s`. An attacker can %s from "
                             "there, while the other contract still gives the old answer.",
                             node_text(site), step_text(update), abuse);
            audit_evidence(finding, answer->step, "this value comes from another contract");
            audit_evidence(finding, call, "control passes to the attacker");
            audit_evidence(finding, update, "only now is the other contract updated");
        }
    }
}
