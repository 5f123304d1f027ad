/* A pool, lender, bridge or oracle calls back through a public function, whose arguments are to be
 * believed only if it really is that contract that calls, and on this contract's own request. */
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/payments.h"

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
    return value_is(value, OP_SENDER);
}

static const struct step *open_effect(const struct entry *entry, enum access access)
{
    const struct step *first = NULL;
    struct payment payment;

    FOR_EACH (const struct step, step, entry->steps) {
        if (!step_is_effect(step) || (step->access > access && !caller_vouches_for_self(step)))
            continue;
        if (step_pays(step, &payment))
            return step;
        first = first ? first : step;
    }
    return first;
}

/* The argument that tells who asked for the loan, or who sent the message from another chain. */
static const struct value *initiator_of(const struct entry *entry)
{
    static const struct {
        const char *names;
        unsigned count, position;
    } standards[] = {
        {"onFlashLoan lzReceive lzCompose", 5, 0},
        {"uniswapV2Call pancakeCall", 4, 0},
        {"executeOperation", 5, 3},
        {"callFunction", 3, 0},
        {"lzReceive", 4, 1},
        {"xReceive", 6, 3},
    };
    const GPtrArray *arguments = ((struct frame *)entry->frames->pdata[0])->arguments;

    for (size_t i = 0; i < G_N_ELEMENTS(standards); i++)
        if (word_among(entry->name, standards[i].names) && arguments->len == standards[i].count)
            return arguments->pdata[standards[i].position];
    return NULL;
}

static bool is_set_around_call(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        FOR_EACH_STEP (call, STEP_CALL, write->entry)
            if (step_is_effect(call) && step_reaches(write, call))
                return true;
    return false;
}

/* A flag or hash set for the length of its own request serves as well. */
static bool expects_request(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate->left->kind == VALUE_STATE && !type_is_address(predicate->left->type) &&
           predicate->relation <= UNEQUAL && is_set_around_call(predicate->left->slot) &&
           (predicate->relation == UNEQUAL ? value_is_number(predicate->right, 0)
                                           : predicate->right->taint != 0);
}

static bool is_same(const struct value *value, const void *other)
{
    return value_same(value, other);
}

/* Books that are kept under the party, or calls made on it or for it, answer for who it is. */
static bool acts_for(const struct step *step, const void *party)
{
    const struct call *call = step->call;

    for (unsigned i = 0; call && step_is_effect(step) && i < call->arguments->len; i++)
        if (value_trace(call_argument(call, i), is_same, party))
            return true;
    if (call)
        return step_is_effect(step) && value_trace(call->receiver, is_same, party);
    return step->kind == STEP_WRITE &&
           (value_trace(step->place, is_same, party) || value_trace(step->value, is_same, party));
}

static bool vets(const struct predicate *predicate, const void *party)
{
    return value_trace(predicate_affirms(predicate), is_same, party) &&
           !(predicate->right->taint & FROM_TX_ORIGIN);
}

static bool takes_account_of(const struct step *effect, const struct value *party)
{
    return party && barrier_of(effect, acts_for, vets, party);
}

void rule_open_callback(struct audit *audit, const struct entry *entry)
{
    bool is_receiver = word_among(entry->name, RECEIVERS);

    if (!entry_is_callable(entry) || (!is_receiver && !word_among(entry->name, CALLBACKS)))
        return;

    const struct step *effect = open_effect(entry, ACCESS_ANYONE);
    const struct value *initiator = initiator_of(entry);
    cJSON *finding = NULL;
    if (effect && is_receiver && takes_account_of(effect, entry_relies_on(entry, is_caller, NULL)))
        return;
    if (effect && (!is_receiver || effect->kind != STEP_WRITE || effect->place->count))
        finding = audit_report(audit, "open-callback", effect, step_entry_site(effect),
                               "%s does not check who calls it, so anyone can feed it made-up "
                               "arguments.",
                               entry->name);
    else if (initiator && (effect = open_effect(entry, ACCESS_PRIVILEGED)) &&
             !takes_account_of(effect, initiator) && !guard_of(effect, expects_request, NULL))
        finding =
            audit_report(audit, "unchecked-initiator", effect, step_entry_site(effect),
                         "%s never checks `%s`, so anyone can start a loan or a message that the "
                         "trusted caller delivers here, with data of the attacker's choice.",
                         entry->name, initiator->name);
    audit_evidence(finding, effect, "the contract acts on data that the attacker supplied");
}
