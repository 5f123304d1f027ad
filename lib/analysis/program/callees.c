#include "analysis/program/callees.h"

#include "analysis/ast/type.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/program/program.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/program/trust/allow_list.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/calls.h"

bool step_keeps_control(const struct step *step)
{
    if (!step_yields_control(step))
        return true;

    const struct node *callee = call_created_callee(step), *function = step->call->function;
    bool is_named =
        step->call->kind == CALL_FUNCTION && function && function->kind == NODE_FUNCTION;
    if (!callee || !(is_named || step->call->kind == CALL_CREATE))
        return false;

    const struct entry *entry = program_function(
        step->entry->contract->program, callee,
        step->call->kind == CALL_CREATE ? NULL : node_override(callee, function, NULL));
    bool yields = entry->is_opaque;
    FOR_EACH (const struct step, inner, entry->steps)
        yields |= step_yields_control(inner);
    return !yields;
}

static bool is_given_outsider(const struct call *call)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (type_is_address(argument->type) && outsider_chooses(argument))
            return true;
    return false;
}

static bool is_plainly_chosen(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    bool is_blurred = value_is(value, OP_MEMBER) && !(value->taint & FROM_SENDER);

    return value->kind != VALUE_PHI && !is_blurred && outsider_chooses(value);
}

/* A struct in memory that was not followed is made of all its members. That outsiders have stored
 * one of them says nothing of the one that is called. */
static bool outsider_names_callee(const struct call *call)
{
    return value_may_be(call->receiver, is_plainly_chosen, NULL);
}

/* Of a call to one of the project's own functions. */
static enum runner runner_beyond(const struct step *step)
{
    if (call_flows_to_outsider(step, FLOW_CONTROL))
        return RUNS_OUTSIDER;
    return call_flows_to_outsider(step, FLOW_HANDED) || call_summary(step)->escape ? RUNS_HOOK
                                                                                   : RUNS_TRUSTED;
}

enum runner step_runner(const struct step *step)
{
    const struct call *call = step->call;

    if (step_keeps_control(step))
        return RUNS_NOTHING;
    if (call->kind == CALL_CREATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER
                                                                       : RUNS_TRUSTED;
    if ((outsider_names_callee(call) && !call_runs_listed_code(step)) ||
        (call_is(call, ROLE_RECEIVER_HOOK) && call->receiver->taint & FROM_ARGUMENT))
        return RUNS_OUTSIDER;
    if (call->kind == CALL_DELEGATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER : RUNS_HOOK;
    if (call_entries(step)->len)
        return runner_beyond(step);
    if (call_pays_party(call))
        return RUNS_HOOK;
    if (call->is_view || !is_given_outsider(call))
        return RUNS_TRUSTED;

    const struct value *notified = call_marked(call, ROLE_NOTIFIES, MARK_TO);
    return notified && outsider_chooses(notified) ? RUNS_OUTSIDER : RUNS_HOOK;
}
