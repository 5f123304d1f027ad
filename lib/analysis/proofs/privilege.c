/* Privileged callers are trusted. But a check of the caller is no proof where that caller is a
 * contract that outsiders may steer, or where outsiders can overwrite any state. */
#include "analysis/access.h"
#include "analysis/proofs/proof.h"
#include "analysis/words.h"

/* Pools, lenders and tokens call these for whoever asks. */
#define CALLBACKS                                                                                  \
    "onFlashLoan executeOperation receiveFlashLoan callFunction uniswapV2Call pancakeCall "        \
    "uniswapV3SwapCallback uniswapV3FlashCallback uniswapV3MintCallback unlockCallback "           \
    "onERC721Received onERC1155Received onERC1155BatchReceived tokensReceived tokenFallback "      \
    "onTokenTransfer onTransferReceived receiveApproval lzReceive ccipReceive xReceive"

/* Before 0.6, an array whose length is set or wraps around can reach all of storage. */
static bool stretches_array(const struct step *write)
{
    struct tally tally;

    return g_str_equal(write->place->slot->key, "length") && write->access < ACCESS_PRIVILEGED &&
           write->node->kind != NODE_CALL && write->value->kind != VALUE_CONSTANT &&
           !(write_tallies(write, &tally) && tally.adds && tally.amount->kind == VALUE_CONSTANT);
}

static bool storage_is_exposed(const struct contract *contract)
{
    FOR_EACH (const struct slot, slot, contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (contract->ast->version < 600 && stretches_array(write))
                return true;
    return false;
}

static bool admits_contract(const struct claim *claim, const void *unused G_GNUC_UNUSED)
{
    const struct value *admitted = value_plain(claim->right);

    if (claim->relation != EQUAL || !value_is_caller(claim->left))
        return false;
    if (g_str_has_prefix(admitted->type, "contract "))
        return true;
    FOR_EACH (const struct entry, entry, claim->check->entry->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (*step->call->name && value_alike(value_plain(step->call->receiver), admitted))
                return true;
    return false;
}

bool step_is_reserved(const struct step *step)
{
    if (step->access != ACCESS_PRIVILEGED)
        return step->access == ACCESS_DEPLOYER;
    return !word_among(step->entry->name, CALLBACKS) &&
           !check_mentions(step->gate, admits_contract, NULL) &&
           !storage_is_exposed(step->entry->contract);
}

bool cite_privilege(const struct trial *trial, const struct step *step)
{
    if (!step_is_reserved(step))
        return false;
    if (step->access == ACCESS_DEPLOYER)
        cite(trial, step->entry->function, "runs only at deployment");
    else
        cite(trial, step_site(step->gate),
             "checks the caller (`%s`) against what only privileged callers can change",
             step_text(step->gate));
    return true;
}

bool value_is_reserved(const struct value *value, const struct contract *contract)
{
    return !(value->origins & ~FROM_STATE) && trust_in(value) >= ACCESS_PRIVILEGED &&
           !storage_is_exposed(contract);
}
