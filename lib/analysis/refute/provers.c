#include "analysis/refute/provers.h"

#include "analysis/ast/words.h"
#include "analysis/refute/proofs/access.h"
#include "analysis/refute/proofs/overflow.h"
#include "analysis/refute/proofs/presence.h"
#include "analysis/refute/proofs/randomness.h"
#include "analysis/refute/proofs/reentrancy.h"
#include "analysis/refute/proofs/results.h"

#define ANOTHER_VICTIM                                                                             \
    "read.?only|cross.?(contract|protocol)|integrat|"                                              \
    "(other|external|third.party) (contract|protocol)s? (that|which|rel|read)"

#define INSIDER "(owner|admin\\w*|governance|governor|operator|minter|manager|keeper|role)s?"

#define MISUSE_OF_PRIVILEGE                                                                        \
    "centrali|rug.?pull|\\brug\\b|backdoor|too much|excessive|single point|two.step|2.step|"       \
    "zero.address|address\\(0\\)|renounc|timelock|tx.origin|escalat|initiali[sz]|"                 \
    "(malicious|compromised|rogue|any|former|previous|old) " INSIDER "\\b|compromis\\w+ key|"      \
    "key (is |gets )?(compromis|lost|stolen)|" INSIDER " (can|could|may|is able)(?! be \\w+ed)|"   \
    "(wrong|incorrect|different|broad|weak\\w*) (role|modifier)|instead of|rather than|"           \
    "(cannot|can't|never) (be )?call|uncallable|locked out|bypass"

#define ANOTHER_ARITHMETIC_FAULT                                                                   \
    "revert|panic|denial|\\bDoS\\b|brick|stuck|precision|round|by zero|divi\\w+ before"

#define ANOTHER_CALL_FAULT "USDT|non.?standard|fee.on|no return|not return|stale|ecrecover|grief"

const struct prover provers[] = {
    {"reentrancy",
     "reentrancy-eth reentrancy-no-eth reentrancy-benign reentrancy-balance reentrancy-events "
     "reentrancy-unlimited-gas reentrancy-state-change",
     ANOTHER_VICTIM, prove_no_reentrancy},
    {"access_control", "suicidal gelato-unprotected-randomness", MISUSE_OF_PRIVILEGE,
     prove_caller_checked},
    {"access_control", "arbitrary-send-eth send-ether-no-checks eth-send-unchecked-address", NULL,
     prove_recipient_fixed},
    {"access_control", "arbitrary-send-erc20 arbitrary-transfer-from", NULL, prove_payer_consents},
    {"delegatecall", "controlled-delegatecall delegate-call-unchecked-address",
     MISUSE_OF_PRIVILEGE "|collision|layout|exist|selfdestruct|msg.value", prove_delegate_fixed},
    {"unchecked_call",
     "unchecked-lowlevel unchecked-low-level-call unchecked-send unchecked-transfer",
     ANOTHER_CALL_FAULT, prove_results_checked},
    {"integer_overflow", "unsafe-casting unsafe-casting-detector", ANOTHER_ARITHMETIC_FAULT,
     prove_no_overflow},
    {"bad_randomness", "weak-prng weak-randomness", NULL, prove_no_draw},
    {"uninitialized_storage", "uninitialized-state uninitialized-state-variable", NULL,
     prove_state_written},
    {"locked_ether", "locked-ether contract-locks-ether", NULL, prove_ether_free},
    {NULL},
};

proof_method *proof_method_for(const struct claim *claim)
{
    /* The rules have weighed these same facts, and some find fault with what a proof relies on. */
    if (g_str_equal(claim->family, "rules"))
        return NULL;
    for (const struct prover *prover = provers; prover->type; prover++)
        if (g_str_equal(prover->type, claim->type) &&
            (claim_is_exact(claim) ? word_among(claim->check, prover->checks)
                                   : prover->unless && !claim_speaks_of(claim, prover->unless)))
            return prover->prove;
    return NULL;
}
