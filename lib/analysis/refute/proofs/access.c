#include "analysis/refute/proofs/access.h"

#include "analysis/ast/type.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/refute/proofs/privilege.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* The privileged caller passes on the word of a user, whom the function then checks in turn. */
static bool vets_named_user(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && predicate->left->kind == VALUE_ARGUMENT &&
           type_is_address(predicate->left->type) &&
           predicate->right->taint & (FROM_STATE | FROM_REPLY);
}

static bool invites_doubt(const struct step *step)
{
    if (step->kind == STEP_WRITE)
        return write_ends_setup(step);
    return step->kind == STEP_CHECK && (step->value->transitive_taint & FROM_TX_ORIGIN ||
                                        check_mentions(step, vets_named_user, NULL));
}

/* A claim against a constructor is about whom it appoints, not about who calls it. */
bool prove_caller_checked(const struct proof_context *proof)
{
    bool has_effect = false;

    FOR_EACH (const struct step, step, proof->steps) {
        if (invites_doubt(step))
            return false;
        if (!step_is_effect(step) && step->kind != STEP_EMIT)
            continue;
        if (!cite_privilege(proof, step))
            return false;
        has_effect |= step->access != ACCESS_DEPLOYER;
    }
    return has_effect;
}

static bool is_fixed(const struct proof_context *proof, const struct value *address)
{
    return value_is(address, OP_THIS) || value_is_reserved(address, proof->contract);
}

static const char *fixed_address(const struct value *address)
{
    return value_is(address, OP_THIS) ? "the contract itself"
                                      : "an address that the deployer or a privileged caller chose";
}

static bool delegates_anywhere(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (step->call->kind == CALL_DELEGATE)
                return true;
    return false;
}

/* The ether that came in must not go out twice: by a loop, a second call or a multicall. */
static bool is_refund(const struct step *step)
{
    const struct value *amount = step->call->ether;
    bool is_checked_rest = value_is(amount, OP_SUB) &&
                           value_is(amount->operands[0], OP_MSG_VALUE) &&
                           amount->step->value == amount && !amount->step->wraps;

    FOR_EACH_STEP (other, STEP_CALL, step->entry)
        if (other->call->ether && other->call->ether->taint & FROM_PAYMENT &&
            (step_reaches(other, step) || step_reaches(step, other)))
            return false;
    return (value_is(amount, OP_MSG_VALUE) || is_checked_rest) &&
           step->entry->kind != ENTRY_INTERNAL && !delegates_anywhere(step->entry->contract);
}

bool prove_recipient_fixed(const struct proof_context *proof)
{
    bool pays = false;

    FOR_EACH (const struct step, step, proof->steps) {
        const struct call *call = step->call;

        if (!call || !call->ether)
            continue;
        pays = true;

        bool is_steered = call->data && call->data->taint & FROM_SENDER;
        FOR_EACH (const struct value, argument, call->arguments)
            is_steered |= (argument->taint & FROM_SENDER) != 0;
        if (call->kind != CALL_CREATE && !is_steered && is_fixed(proof, call->receiver))
            cite(proof, step_site(step), "pays %s", fixed_address(call->receiver));
        else if (is_refund(step))
            cite(proof, step_site(step), "pays out no more than the caller has just paid in");
        else if (!cite_privilege(proof, step))
            return false;
    }
    return pays;
}

static bool is_answer(const struct value *reply, enum role role, const struct value *token)
{
    return value_replies_to(reply, role) && value_same(reply->operands[0], token);
}

/* from == msg.sender, or the token itself says that the caller acts for the holder. */
static bool shows_consent(const struct predicate *predicate, const void *context)
{
    const struct payment *payment = context;
    const struct value *left = predicate->left;

    if (predicate->relation == EQUAL && value_is_caller(predicate->right) &&
        !caller_can_be_faked(predicate->right))
        return value_same(left, payment->from) ||
               (is_answer(left, ROLE_NFT_SPENDER, payment->token) && left->count == 2 &&
                value_same(left->operands[1], payment->amount));
    return predicate->relation == UNEQUAL && value_is_number(predicate->right, 0) &&
           is_answer(left, ROLE_NFT_OPERATOR, payment->token) && left->count == 3 &&
           value_same(left->operands[1], payment->from) && value_is_caller(left->operands[2]) &&
           !caller_can_be_faked(left);
}

static bool names_payer(const struct meaning *meaning, const void *unused G_GNUC_UNUSED)
{
    return pattern_has(&meaning->arguments, MARK_FROM);
}

/* By its name alone, so that a call with unusual arguments is not passed over. */
static bool may_collect(const struct call *call)
{
    return call && (meaning_find(call->name, ROLE_TRANSFER, names_payer, NULL) ||
                    call_is(call, ROLE_VAULT_EXIT) || call_is(call, ROLE_SIGNED_TRANSFER));
}

/* Privilege is no answer: those who gave an allowance did not give it to the administrator. */
bool prove_payer_consents(const struct proof_context *proof)
{
    struct payment payment;
    bool transfers = false;

    FOR_EACH (const struct step, step, proof->steps) {
        if (!may_collect(step->call))
            continue;
        if (!step_pays(step, &payment) || !payment.token)
            return false;
        transfers = true;

        const struct step *check = payment.from ? guard_of(step, shows_consent, &payment) : NULL;
        if (!payment.from)
            cite(proof, step_site(step), "spends the contract's own tokens");
        else if (value_is_caller(payment.from) && !caller_can_be_faked(payment.from))
            cite(proof, step_site(step), "takes tokens only from the caller");
        else if (check)
            cite(proof, step_site(check), "checks that the caller is the payer or is approved");
        else if (is_fixed(proof, payment.from) && !(payment.amount->taint & FROM_ARGUMENT))
            cite(proof, step_site(step), "takes tokens from %s", fixed_address(payment.from));
        else
            return false;
    }
    return transfers;
}

/* A call to itself can end in any address, which ERC-2771 would take for the caller. */
static bool reads_caller_from_data(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct value, value, entry->values)
            if (value->taint & FROM_ARGUMENT && value_is_caller(value))
                return true;
    return false;
}

static bool is_multicall(const struct step *step)
{
    return value_is(step->call->receiver, OP_THIS) && step->entry->kind == ENTRY_EXTERNAL &&
           !(step->entry->function->traits & IS_PAYABLE) &&
           !reads_caller_from_data(step->entry->contract);
}

static bool runs_fixed_function(const struct call *call, const struct contract *contract)
{
    const struct value *selector =
        call->data && call->data->count ? call->data->operands[0] : call->data;

    return *call->name && selector && !selector->taint && !value_is(call->data, OP_MEMORY) &&
           value_is_unchangeable(call->receiver) && value_is_reserved(call->receiver, contract);
}

static bool is_planted(const struct value *value, const void *contract)
{
    return (value->kind == VALUE_STATE || value->kind == VALUE_REPLY) &&
           !value_is_reserved(value, contract);
}

bool prove_delegate_fixed(const struct proof_context *proof)
{
    bool delegates = false;

    FOR_EACH (const struct step, step, proof->steps) {
        const struct call *call = step->call;

        if (!call || call->kind != CALL_DELEGATE)
            continue;
        delegates = true;
        if (is_multicall(step))
            cite(proof, step_site(step),
                 "delegates to the contract itself, in a function that takes no ether");
        else if (runs_fixed_function(call, proof->contract))
            cite(proof, step_site(step),
                 "runs one named function at an address that cannot change");
        else if (value_find(call->receiver, is_planted, proof->contract) ||
                 !cite_privilege(proof, step))
            return false;
    }
    return delegates;
}
