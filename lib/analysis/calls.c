#include "analysis/calls.h"
#include "analysis/flow.h"
#include "analysis/value.h"
#include "analysis/words.h"

/* What `send` and `transfer` forward: too little to move a balance or to pay, even twice over. */
enum { STIPEND = 2300 };

const struct value *call_argument(const struct call *call, unsigned position)
{
    return position < call->arguments->len ? call->arguments->pdata[position] : NULL;
}

bool call_is(const struct call *call, const char *names)
{
    return call && word_among(call->name, names);
}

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
                                    value_is(from, "this") ? NULL : from, call_argument(call, 1),
                                    call_argument(call, 2)};
    } else {
        return false;
    }
    return true;
}

static bool is_precompile(const struct value *address)
{
    return address->kind == VALUE_CONSTANT && address->number >= 1 && address->number <= 10;
}

bool step_yields_control(const struct step *step)
{
    const struct call *call = step->call;

    if (!call || call->is_static || call->kind == CALL_SEND || call->kind == CALL_TRANSFER)
        return false;
    if (call->kind == CALL_DELEGATE)
        return true;

    bool is_starved =
        call->gas && call->gas->kind == VALUE_CONSTANT && call->gas->number <= STIPEND;
    return !is_starved && !is_precompile(call->receiver);
}

static bool has_succeeded(const struct claim *claim, const void *success)
{
    return claim->left == success && claim->relation == UNEQUAL;
}

bool call_must_succeed(const struct step *step)
{
    return !step->call->success || guard_after(step, has_succeeded, step->call->success);
}

bool step_writes_anywhere(const struct step *step)
{
    return step->kind == STEP_UNKNOWN || (step->call && step->call->kind == CALL_DELEGATE) ||
           (step->kind == STEP_WRITE && step->place->slot->is_unknown);
}

static bool stored_by_outsider(const struct value *value, const void *unused)
{
    (void)unused;
    if (value->kind != VALUE_STATE || value->slot->is_unknown)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->access <= ACCESS_MEMBER && !write->once &&
            write->value->influences & FROM_SENDER &&
            (write->value->origins & FROM_SENDER ||
             (value_plain(write->value)->slot &&
              value_plain(write->value)->slot->writers <= ACCESS_MEMBER)))
            return true;
    return false;
}

bool outsider_chooses(const struct value *address)
{
    if (!address || !address->step)
        return false;

    const struct step *end = address->step->entry->end;
    if (address->origins & FROM_SENDER && end && end->access <= ACCESS_UNKNOWN)
        return true;
    return value_find(address, stored_by_outsider, NULL) != NULL;
}
