#include "analysis/program/callees.h"

#include "analysis/ast/type.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/program/program.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/calls.h"

static const struct node *created_by(const struct value *address)
{
    const struct call *call = address->kind == VALUE_REPLY ? address->step->call : NULL;

    return call && call->kind == CALL_CREATE ? call->function : NULL;
}

/* The contract that a call is sure to run, since this one has created it; or NULL. */
static const struct node *known_callee(const struct step *step)
{
    const struct value *receiver = value_plain(step->call->receiver);
    const struct node *created = NULL;

    if (step->call->kind == CALL_CREATE)
        return step->call->function;
    if (step->call->kind != CALL_FUNCTION || !step->call->function ||
        step->call->function->kind != NODE_FUNCTION)
        return NULL;
    if (receiver->kind != VALUE_STATE)
        return created_by(receiver);
    FOR_EACH (const struct step, write, receiver->slot->writes) {
        if (!created_by(write->value) || (created && created != created_by(write->value)))
            return NULL;
        created = created_by(write->value);
    }
    return receiver->slot->granters >= ACCESS_PRIVILEGED ? created : NULL;
}

static bool keeps_control(const struct step *step)
{
    const struct node *callee = known_callee(step);

    if (!callee || callee->kind != NODE_CONTRACT)
        return false;

    const struct entry *entry = program_function(
        step->entry->contract->program, callee,
        step->call->kind == CALL_CREATE ? NULL : node_override(callee, step->call->function, NULL));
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

static bool is_listed_token(const struct step *step)
{
    return !step->call->ether && caller_picks(step->call->receiver) &&
           value_is_vetted(step->call->receiver, step);
}

enum runner step_runner(const struct step *step)
{
    const struct call *call = step->call;

    if (!step_yields_control(step) || keeps_control(step))
        return RUNS_NOTHING;
    if (call->kind == CALL_CREATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER
                                                                       : RUNS_TRUSTED;
    if ((outsider_chooses(call->receiver) && !is_listed_token(step)) ||
        (call_is(call, ROLE_RECEIVER_HOOK) && call->receiver->taint & FROM_ARGUMENT))
        return RUNS_OUTSIDER;
    if (call->kind == CALL_DELEGATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER : RUNS_HOOK;
    if (call->ether && !value_is(call->receiver, OP_THIS))
        return RUNS_HOOK;
    if (call->is_view || !is_given_outsider(call))
        return RUNS_TRUSTED;

    const struct value *notified = call_marked(call, ROLE_NOTIFIES, MARK_TO);
    return notified && outsider_chooses(notified) ? RUNS_OUTSIDER : RUNS_HOOK;
}
