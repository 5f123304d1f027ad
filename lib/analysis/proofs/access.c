/* Proofs that what a function does is kept for privileged callers, or is not a caller's to steer. */
#include "analysis/access.h"
#include "analysis/authority.h"
#include "analysis/proofs/proof.h"

#define MISUSE_OF_PRIVILEGE                                                                        \
    "centrali|compromis|malicious|rug|two.step|zero.address|renounc|timelock|tx\\.origin|"         \
    "(wrong|incorrect|different) (role|modifier)|(owner|admin\\w*|governance) (can|could|may)|"    \
    "cannot be called|never be called|re-?initiali"

/* The privileged caller passes on the word of a user, whom the function then checks in turn. */
static bool vets_named_user(const struct claim *claim, const void *unused)
{
    (void)unused;
    return claim->relation == EQUAL && claim->left->kind == VALUE_ARGUMENT &&
           type_is_address(claim->left->type) && claim->right->origins & (FROM_STATE | FROM_REPLY);
}

bool prove_caller_checked(const struct trial *trial)
{
    if (charge_speaks_of(trial->charge, MISUSE_OF_PRIVILEGE))
        return false;

    bool has_effect = false;
    FOR_EACH (const struct step, step, trial->steps) {
        if (step->kind == STEP_CHECK &&
            (step->value->influences & FROM_TX_ORIGIN || check_mentions(step, vets_named_user, NULL)))
            return false;
        if (!step_is_effect(step))
            continue;
        if (!cite_privilege(trial, step) || (step->kind == STEP_WRITE && write_ends_setup(step)))
            return false;
        has_effect = true;
    }
    return has_effect;
}

static bool is_fixed(const struct value *address)
{
    return value_is(address, "this") || trust_in(address) >= ACCESS_PRIVILEGED;
}

static bool is_refund(const struct step *step, const struct value *amount)
{
    bool is_checked_rest = value_is(amount, "-") && value_is(amount->operands[0], "msg.value") &&
                           amount->step->value == amount && !amount->step->wraps;

    return !step->loop && (value_is(amount, "msg.value") || is_checked_rest);
}

bool prove_recipient_fixed(const struct trial *trial)
{
    bool pays = false;

    FOR_EACH (const struct step, step, trial->steps) {
        if (!step->call || !step->call->ether)
            continue;
        pays = true;
        if (step->call->kind != CALL_CREATE && is_fixed(step->call->receiver) &&
            !(step->call->data && step->call->data->origins & FROM_SENDER))
            cite(trial, step_site(step), "pays an address that only privileged callers can set");
        else if (is_refund(step, step->call->ether))
            cite(trial, step_site(step), "pays out no more than the caller has just paid in");
        else if (!cite_privilege(trial, step))
            return false;
    }
    return pays;
}

static bool equals_caller(const struct claim *claim, const void *payer)
{
    return claim->relation == EQUAL && value_same(claim->left, payer) &&
           value_is_caller(claim->right);
}

bool prove_payer_consents(const struct trial *trial)
{
    struct payment payment;
    bool transfers = false;

    FOR_EACH (const struct step, step, trial->steps) {
        if (!step_pays(step, &payment) || !call_is(step->call, "transferFrom safeTransferFrom"))
            continue;
        transfers = true;
        if (!payment.from)
            cite(trial, step_site(step), "spends the contract's own tokens");
        else if (value_is_caller(payment.from) || guard_of(step, equals_caller, payment.from))
            cite(trial, step_site(step), "takes tokens only from the caller");
        else if (is_fixed(payment.from))
            cite(trial, step_site(step), "takes tokens from an account that only privileged callers can set");
        else if (!cite_privilege(trial, step))
            return false;
    }
    return transfers;
}

bool prove_delegate_fixed(const struct trial *trial)
{
    bool delegates = false;

    if (charge_speaks_of(trial->charge, MISUSE_OF_PRIVILEGE "|collision|layout|exist|selfdestruct"))
        return false;
    FOR_EACH (const struct step, step, trial->steps) {
        const struct call *call = step->call;

        if (!call || call->kind != CALL_DELEGATE)
            continue;
        delegates = true;
        if (value_is(call->receiver, "this") && !(step->entry->function->traits & IS_PAYABLE) &&
            step->entry->kind == ENTRY_EXTERNAL && charge_is_exact(trial->charge))
            cite(trial, step_site(step), "delegates to the contract itself, with no ether to count twice");
        else if (*call->name && value_is_unchangeable(call->receiver))
            cite(trial, step_site(step), "runs one named function of code that no caller can choose");
        else if (!cite_privilege(trial, step))
            return false;
    }
    return delegates;
}
