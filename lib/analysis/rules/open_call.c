/* Anyone can have the contract make a call of their choice, and so spend its tokens, the allowances
 * that users have given it, and any right that it holds elsewhere. */
#include "analysis/authority.h"
#include "analysis/calls.h"
#include "analysis/rule.h"

static bool restricts(const struct claim *claim, const void *context)
{
    const struct call *call = context;
    bool is_lookup = claim->left->kind == VALUE_STATE || claim->left->kind == VALUE_REPLY;

    for (unsigned i = 0; is_lookup && i < claim->left->count; i++)
        if (claim->left->operands[i]->origins & FROM_ARGUMENT)
            return (claim->relation == UNEQUAL) == value_is_number(claim->right, 0);
    return claim->relation == EQUAL && claim->right->origins & (FROM_STATE | FROM_REPLY) &&
           (value_contains(claim->left, call->receiver) || claim->left->influences & FROM_ARGUMENT);
}

/* A contract that keeps nothing and is approved for nothing, such as a multicall, has no more
 * rights than its caller. */
static bool has_something_to_lose(const struct contract *contract)
{
    struct payment payment;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->kind == STEP_WRITE || (step_pays(step, &payment) && payment.token))
                return true;
    return false;
}

void rule_open_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (call->kind != CALL_LOW_LEVEL || call->is_static || step->access != ACCESS_ANYONE ||
            *call->name || !call->data || call->receiver->origins != FROM_ARGUMENT ||
            !(call->data->origins & FROM_ARGUMENT) || value_is(call->data, "tuple") ||
            value_is(call->data, "abi.encodeWithSelector"))
            continue;
        if (guard_of(step, restricts, call) || !has_something_to_lose(entry->contract))
            continue;

        cJSON *finding = audit_report(
            audit, "open-call", step, step_entry_site(step),
            "%s lets anyone choose both the target and the data of a call that this contract "
            "makes, such as a token's transfer or transferFrom.",
            entry->name);
        audit_evidence(finding, step, "the attacker's call is made in this contract's name");
    }
}
