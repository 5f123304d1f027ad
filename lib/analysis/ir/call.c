#include "analysis/ir/call.h"

#include "analysis/ir/value.h"

/* What `send` and `transfer` forward: too little to move a balance or to pay, even twice over. */
enum { STIPEND = 2300 };

const struct value *call_argument(const struct call *call, unsigned position)
{
    return position < call->arguments->len ? call->arguments->pdata[position] : NULL;
}

bool call_pays_party(const struct call *call)
{
    return call->ether && !*call->name && !value_is(call->receiver, OP_THIS) &&
           value_plain(call->receiver)->kind != VALUE_CONSTANT;
}

static bool is_precompile(const struct value *address)
{
    return value_is_at_least(address, 1) && value_is_at_most(address, 10);
}

bool step_yields_control(const struct step *step)
{
    const struct call *call = step->call;

    if (!call || call->is_static || call->kind == CALL_SEND || call->kind == CALL_TRANSFER)
        return false;
    if (call->kind == CALL_DELEGATE)
        return true;

    bool is_starved = call->gas && value_is_at_most(call->gas, STIPEND);
    return !is_starved && !is_precompile(call->receiver);
}

bool step_writes_anywhere(const struct step *step)
{
    return step->kind == STEP_UNKNOWN || (step->call && step->call->kind == CALL_DELEGATE) ||
           (step->kind == STEP_WRITE && step->place->slot->is_unknown);
}
