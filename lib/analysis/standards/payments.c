#include "analysis/standards/payments.h"

#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"
#include "analysis/standards/calls.h"

/* ERC-20 and ERC-721 share transferFrom; only the former returns a value. */
static bool moves_nft(const struct call *call)
{
    const struct node *interface = call->function ? call->function->parent : NULL;

    if (call_is(call, ROLE_NFT_TRANSFER))
        return true;
    if (!interface || !call_marked(call, ROLE_TRANSFER, MARK_FROM))
        return false;
    FOR_EACH (const struct node, base, interface->parameters)
        if (contract_declares(base, ROLE_NFT_ONLY))
            return true;
    return false;
}

static bool moves_tokens(const struct call *call, enum role role, struct payment *payment)
{
    if (!call_is(call, role))
        return false;

    const struct value *token = call_marked(call, role, MARK_TOKEN);
    const struct value *from = call_marked(call, role, MARK_FROM);
    *payment =
        (struct payment){moves_nft(call) ? ASSET_NFT : ASSET_TOKEN, token ? token : call->receiver,
                         value_is(from, OP_THIS) ? NULL : from, call_marked(call, role, MARK_TO),
                         call_marked(call, role, MARK_AMOUNT)};
    return true;
}

/* A contract that redeems its own shares for itself pays nobody. */
static bool leaves_vault(const struct call *call, struct payment *payment)
{
    return moves_tokens(call, ROLE_VAULT_EXIT, payment) &&
           (payment->from || !value_is(payment->to, OP_THIS));
}

bool step_pays(const struct step *step, struct payment *payment)
{
    const struct call *call = step->call;

    if (!call || call->kind == CALL_DELEGATE || call->is_static)
        return false;
    if (!call->ether)
        return moves_tokens(call, ROLE_TRANSFER, payment) || leaves_vault(call, payment);
    *payment = (struct payment){ASSET_ETHER, NULL, NULL, call->receiver, call->ether};
    return true;
}

bool step_pays_out(const struct step *step, struct payment *payment)
{
    return step_pays(step, payment) && !payment->from;
}

bool step_collects(const struct step *step, struct payment *payment)
{
    return step_pays(step, payment) && payment->from;
}

bool entry_is_paid(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment))
            return true;
    return entry_relies_on(entry, value_is_payment, NULL) != NULL;
}

const struct step *payout_after(const struct step *step)
{
    struct payment payment;

    FOR_EACH_STEP (later, STEP_CALL, step->entry)
        if (step_reaches(step, later) && step_pays(later, &payment) && !payment.from)
            return later;
    return NULL;
}

static bool is_token_of(const struct entry *entry, const struct value *value)
{
    struct payment payment;

    FOR_EACH (const struct step, step, entry->steps)
        if (step->call && step_pays(step, &payment) && payment.token &&
            value_same(value_plain(payment.token), value))
            return true;
    return false;
}

static bool selects_ether(const struct predicate *predicate, const void *entry)
{
    const struct value *left = value_plain(predicate->left), *right = value_plain(predicate->right);

    return predicate->relation == EQUAL && !predicate->check->required &&
           ((right->kind == VALUE_CONSTANT && is_token_of(entry, left)) ||
            (left->kind == VALUE_CONSTANT && is_token_of(entry, right)));
}

bool step_is_ether_option(const struct step *step)
{
    const struct node *home = node_within(step->node, NODE_CONTRACT);

    return home && home->traits & (IS_LIBRARY | IS_ABSTRACT) &&
           guard_of(step, selects_ether, step->entry);
}
