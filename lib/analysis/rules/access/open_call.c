/* Anyone can have the contract make a call of their choice, and so spend its tokens, the allowances
 * that users have given it, and any right that it holds elsewhere. An approval of a spender of
 * their choice comes to the same. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_argument_of(const struct value *value, const void *context)
{
    const struct call *call = context;

    return value->taint == FROM_ARGUMENT && !value->count &&
           (value_contains(call->receiver, value) || value_contains(call->data, value));
}

static bool is_lookup(const struct value *value, const void *call)
{
    return (value->kind == VALUE_STATE ||
            (value->kind == VALUE_REPLY && value->step->call->is_view)) &&
           value_trace(value, is_argument_of, call) && !(value->taint & FROM_BALANCE) &&
           !value_replies_to(value, ROLE_ALLOWANCE);
}

/* The call, or a hash of it, has to be on a list. */
static bool restricts(const struct predicate *predicate, const void *call)
{
    if (value_find(predicate->left, is_lookup, call))
        return predicate->relation >= BELOW ||
               (predicate->relation == UNEQUAL) == value_is_number(predicate->right, 0);
    return predicate->relation == EQUAL && predicate->right->taint & (FROM_STATE | FROM_REPLY) &&
           predicate->left->taint == FROM_ARGUMENT &&
           value_find(predicate->left, is_argument_of, call);
}

/* A contract that keeps nothing and is approved for nothing, such as a multicall, has no more
 * rights than its caller. */
static bool has_something_to_lose(const struct contract *contract)
{
    struct payment payment;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if ((step->kind == STEP_WRITE && entry->kind == ENTRY_EXTERNAL) ||
                (step_pays(step, &payment) && payment.token))
                return true;
    return contract_has_admin(contract);
}

static void check_approval(struct audit *audit, const struct step *step)
{
    const struct value *spender = call_marked(step->call, ROLE_APPROVAL, MARK_TO);

    if (!spender || !caller_picks(spender) || !type_is_address(spender->type) ||
        value_is_number(call_marked(step->call, ROLE_APPROVAL, MARK_AMOUNT), 0) ||
        !step_is_free(step) || value_is_vetted(spender, step) ||
        !has_something_to_lose(step->entry->contract))
        return;

    cJSON *finding =
        audit_report(audit, "open-approval", step, step_entry_site(step),
                     "%s lets anyone name a spender of this contract's tokens.", step->entry->name);
    audit_evidence(finding, step, "the attacker is approved to spend this contract's tokens");
}

void rule_open_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        check_approval(audit, step);

        if (call->kind != CALL_LOW_LEVEL || call->is_static || step->access != ACCESS_ANYONE ||
            *call->name || !call->data || call->receiver->taint != FROM_ARGUMENT ||
            !(call->data->taint & FROM_ARGUMENT) || value_is(call->data, OP_TUPLE) ||
            value_is(call->data, OP_ENCODE_WITH_SELECTOR))
            continue;
        if (guard_of(step, restricts, call) || step_needs_signature(step) ||
            !has_something_to_lose(entry->contract))
            continue;

        cJSON *finding = audit_report(
            audit, "open-call", step, step_entry_site(step),
            "%s lets anyone choose both the target and the data of a call that this contract "
            "makes, such as a token's transfer or transferFrom.",
            entry->name);
        audit_evidence(finding, step, "the attacker's call is made in this contract's name");
    }
}
