/* A pool, lender, bridge or oracle calls back through a public function, whose arguments are to be
 * believed only if it really is that contract that calls, and on this contract's own request. */
#include "analysis/effects.h"
#include "analysis/rule.h"
#include "analysis/search.h"
#include "analysis/words.h"

#define CALLBACKS                                                                                  \
    "uniswapV2Call pancakeCall uniswapV3SwapCallback uniswapV3MintCallback "                       \
    "uniswapV3FlashCallback pancakeV3SwapCallback algebraSwapCallback unlockCallback onFlashLoan " \
    "executeOperation receiveFlashLoan callFunction onMorphoFlashLoan rawFulfillRandomWords "      \
    "rawFulfillRandomness __callback lzReceive lzCompose sgReceive ccipReceive xReceive "          \
    "beforeSwap afterSwap beforeAddLiquidity afterAddLiquidity beforeRemoveLiquidity "             \
    "afterRemoveLiquidity"

/* Any token may call these, so they are at fault only if they do not note which one did. */
#define RECEIVERS                                                                                  \
    "onERC721Received onERC1155Received onERC1155BatchReceived tokensReceived tokenFallback "      \
    "onTokenTransfer onTransferReceived"

static bool is_caller(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is(value, "msg.sender");
}

static const struct step *open_effect(const struct entry *entry, enum access access)
{
    const struct step *first = NULL;
    struct payment payment;

    FOR_EACH (const struct step, step, entry->steps) {
        if (!step_is_effect(step) || step->access > access)
            continue;
        if (step_pays(step, &payment))
            return step;
        first = first ? first : step;
    }
    return first;
}

/* Who asked for the loan, in ERC-3156, Uniswap V2 and Aave. */
static const struct value *initiator_of(const struct entry *entry)
{
    const GPtrArray *arguments = ((struct frame *)entry->frames->pdata[0])->arguments;

    if (word_among(entry->name, "onFlashLoan uniswapV2Call pancakeCall") && arguments->len > 3)
        return arguments->pdata[0];
    return g_str_equal(entry->name, "executeOperation") && arguments->len == 5 ? arguments->pdata[3]
                                                                               : NULL;
}

/* A flag or hash set for the length of its own request serves as well. */
static bool expects_request(const struct claim *claim, const void *unused)
{
    (void)unused;
    return claim->left->kind == VALUE_STATE && claim->left->slot->writers < ACCESS_DEPLOYER &&
           !type_is_address(claim->left->type) && claim->relation <= UNEQUAL &&
           (claim->relation == UNEQUAL ? value_is_number(claim->right, 0)
                                       : claim->right->origins != 0);
}

void rule_open_callback(struct audit *audit, const struct entry *entry)
{
    bool is_receiver = word_among(entry->name, RECEIVERS);

    if (!entry_is_callable(entry) || (!is_receiver && !word_among(entry->name, CALLBACKS)) ||
        (is_receiver && entry_relies_on(entry, is_caller, NULL)))
        return;

    const struct step *effect = open_effect(entry, ACCESS_ANYONE);
    const struct value *initiator = initiator_of(entry);
    cJSON *finding = NULL;
    if (effect && (!is_receiver || effect->kind != STEP_WRITE || effect->place->count))
        finding = audit_report(audit, "open-callback", effect, step_entry_site(effect),
                               "%s does not check who calls it, so anyone can feed it made-up "
                               "arguments.",
                               entry->name);
    else if (initiator && !initiator->matters && (effect = open_effect(entry, ACCESS_PRIVILEGED)) &&
             !guard_of(effect, expects_request, NULL))
        finding = audit_report(audit, "unchecked-initiator", effect, step_entry_site(effect),
                               "%s does not check who asked for the loan, so anyone can take one "
                               "out in this contract's name, with data of their own.",
                               entry->name);
    audit_evidence(finding, effect, "the contract acts on the attacker's word");
}
