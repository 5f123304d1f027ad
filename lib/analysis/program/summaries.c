/* Looks one call deep into other contracts. */
#include "analysis/program/summaries.h"

#include "analysis/ast/type.h"
#include "analysis/program/program.h"
#include "analysis/standards/calls.h"

static bool returns_spot_price(const struct entry *view, unsigned position)
{
    FOR_EACH (const struct value, value, view->values)
        if (value->taint & FROM_ORACLE)
            return false;
    return position < view->results->len &&
           ((const struct value *)view->results->pdata[position])->taint & FROM_RESERVES;
}

const struct node *reply_relays_spot_price(const struct value *reply)
{
    if (reply->kind != VALUE_REPLY || reply->taint != FROM_REPLY || !type_bits(reply->type))
        return NULL;

    const struct call *call = reply->step->call;
    struct program *program = reply->step->entry->contract->program;
    const struct node *found = NULL;

    if (!call->is_view || !call->function || call->function->kind != NODE_FUNCTION ||
        call_is(call, ROLE_SUPPLY) || call_is(call, ROLE_DECIMALS) || call_is(call, ROLE_ALLOWANCE))
        return NULL;
    FOR_EACH (const struct node, contract, program->ast->contracts) {
        if (contract->traits & (IS_INTERFACE | IS_ABSTRACT | IS_LIBRARY) ||
            !g_ptr_array_find(contract->parameters, call->function->parent, NULL))
            continue;

        found = node_override(contract, call->function, NULL);
        if (!found || found->body->kind == NODE_EMPTY ||
            !returns_spot_price(program_function(program, contract, found), reply->position))
            return NULL;
    }
    return found;
}
