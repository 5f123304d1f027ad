#include "analysis/standards/payments.h"

#include "analysis/ast/words.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/call.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"

bool call_is_receiver_hook(const struct call *call)
{
    return call_is(call, "onERC721Received onERC1155Received onERC1155BatchReceived "
                         "tokensReceived onTokenTransfer onTransferReceived tokenFallback");
}

/* ERC-20 and ERC-721 share transferFrom; only the former returns a value. */
static bool moves_nft(const struct call *call)
{
    const struct node *interface = call->function ? call->function->parent : NULL;

    if (call_is(call, "safeTransferFrom safeBatchTransferFrom"))
        return true;
    if (!interface || !call_is(call, "transferFrom"))
        return false;
    FOR_EACH (const struct node, base, interface->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (word_among(item->name, "ownerOf setApprovalForAll getApproved"))
                return true;
    return false;
}

bool step_pays(const struct step *step, struct payment *payment)
{
    const struct call *call = step->call;

    if (!call || call->kind == CALL_DELEGATE || call->is_static)
        return false;
    if (call->ether) {
        *payment = (struct payment){ASSET_ETHER, NULL, NULL, call->receiver, call->ether};
    } else if (call_is(call, "transfer") && call_argument(call, 1)) {
        *payment = (struct payment){ASSET_TOKEN, call->receiver, NULL, call_argument(call, 0),
                                    call_argument(call, 1)};
    } else if (call_is(call, "transferFrom safeTransferFrom safeBatchTransferFrom") &&
               call_argument(call, 2)) {
        const struct value *from = call_argument(call, 0);
        *payment = (struct payment){moves_nft(call) ? ASSET_NFT : ASSET_TOKEN, call->receiver,
                                    value_is(from, OP_THIS) ? NULL : from, call_argument(call, 1),
                                    call_argument(call, 2)};
    } else {
        return false;
    }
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

static bool is_ether_sent(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_MSG_VALUE);
}

bool entry_is_paid(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment))
            return true;
    return entry_relies_on(entry, is_ether_sent, NULL) != NULL;
}

const struct step *payout_after(const struct step *step)
{
    struct payment payment;

    FOR_EACH_STEP (later, STEP_CALL, step->entry)
        if (step_reaches(step, later) && step_pays(later, &payment) && !payment.from)
            return later;
    return NULL;
}
