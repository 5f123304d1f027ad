/* Looks one call deep into other contracts. */
#include "analysis/program/summaries.h"

#include "analysis/ast/type.h"
#include "analysis/ir/call.h"
#include "analysis/program/model.h"

static bool returns_spot_price(const struct ast *ast, const struct node *contract,
                               const struct node *view, unsigned position)
{
    struct contract *model = function_model(ast, contract, view);
    bool is_spot = false;

    FOR_EACH (const struct entry, entry, model->entries) {
        is_spot = position < entry->results->len &&
                  ((const struct value *)entry->results->pdata[position])->taint & FROM_RESERVES;
        FOR_EACH (const struct value, value, entry->values)
            is_spot &= !(value->taint & FROM_ORACLE);
    }
    contract_free(model);
    return is_spot;
}

const struct node *reply_relays_spot_price(const struct value *reply)
{
    if (reply->kind != VALUE_REPLY || reply->taint != FROM_REPLY || !type_bits(reply->type))
        return NULL;

    const struct call *call = reply->step->call;
    const struct ast *ast = reply->step->entry->contract->ast;
    const struct node *found = NULL;

    if (!call->is_view || !call->function || call->function->kind != NODE_FUNCTION ||
        call_is(call, "totalSupply decimals allowance"))
        return NULL;
    FOR_EACH (const struct node, contract, ast->contracts) {
        if (contract->traits & (IS_INTERFACE | IS_ABSTRACT | IS_LIBRARY) ||
            !g_ptr_array_find(contract->parameters, call->function->parent, NULL))
            continue;

        found = node_override(contract, call->function, NULL);
        if (!found || found->body->kind == NODE_EMPTY ||
            !returns_spot_price(ast, contract, found, reply->position))
            return NULL;
    }
    return found;
}
