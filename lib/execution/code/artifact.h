/* A compiled contract: its functions, its code, and the way from the code back to the source. */
#pragma once

#include "analysis/ir/ir.h"
#include "evm/abi.h"

/* The source of one instruction. */
struct site {
    const struct source *source; /* NULL in the compiler's own routines */
    int line;
    unsigned start, length;
    unsigned short wraps_at; /* the width of an unchecked +, - or * in audited code; else 0 */
    bool is_vague;     /* a whole contract, which is all that the optimizer knows of shared code */
    bool drops_result; /* of a call in audited code that nobody looks at the result of */
};

struct code {
    const struct artifact *artifact;
    GByteArray *bytes;
    struct site *sites; /* by program counter */
};

enum function_kind { FUNCTION_NAMED, FUNCTION_FALLBACK, FUNCTION_CONSTRUCTOR };

struct function {
    enum function_kind kind;
    const struct artifact *artifact;
    const char *name, *signature;
    uint32_t selector;
    const struct abi_type *inputs, *outputs;
    bool is_payable, is_view;

    /* From the model, which only audited contracts have. */
    const struct entry *entry; /* NULL for a getter */
    bool is_restricted;        /* it checks who calls, and not what they hold */
    bool is_exclusive;         /* and lets one account through, not the members of a list */
    GArray *constants;         /* of Word */
};

/* In the order of Mocks.sol. */
enum mock {
    NO_MOCK,
    MOCK_STUB,
    MOCK_TOKEN,
    MOCK_WETH,
    MOCK_VAULT,
    MOCK_NFT,
    MOCK_FEED,
    MOCK_POOL,
    MOCK_ROUTER,
    MOCK_PROXY,
    MOCK_ATTACKER,
    MOCK_DESTROYER,
    MOCK_REFUSER,
    MOCK_COUNT
};

struct artifact {
    const char *name;
    const struct source *source;
    const struct node *node;      /* NULL for a mock */
    const struct contract *model; /* NULL unless it is audited */
    enum mock mock;
    struct function *constructor; /* NULL if no arguments can be made up for it */
    GPtrArray *functions;         /* of struct function, in the order of the ABI */
    GHashTable *by_signature;
    struct code creation, runtime;
    unsigned index; /* among the artifacts of its code base */
};

/* What the reader needs to know of the rest of the compiler's output. */
struct linkage {
    GHashTable *sources;   /* the compiler's id -> struct source */
    GHashTable *libraries; /* "file:Library" -> the number that is its address */
};

/* Fills an artifact from solc's output for it. It has its name, source, node and model already. */
void artifact_read(struct artifact *artifact, const cJSON *compiled, const struct linkage *linkage,
                   struct arena *arena);
void artifact_clear(struct artifact *artifact);

/* By a signature such as "transfer(address,uint256)", or "" for the fallback. May give NULL. */
const struct function *artifact_function(const struct artifact *artifact, const char *signature);

bool artifact_inherits(const struct artifact *artifact, const char *base);
bool artifact_is_erc20(const struct artifact *artifact);

static inline bool site_is_audited(const struct site *site)
{
    return site->source && site->source->audited && !site->is_vague;
}
