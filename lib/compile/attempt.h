/* One run of one compiler on some sources, remembered in the cache. For compile.c. */
#pragma once

#include "solidity/target.h"
#include "toolchain/solc.h"

/* An error in the audited code. */
struct diagnostic {
    const struct source *source; /* NULL if the compiler names none */
    char *text;                  /* "Bank.sol:12: ParserError: Expected ';' (solc 0.8.20)" */
    int progress;                /* greater when the compiler got further */
    bool is_grammar;             /* no older compiler of this series would read it either */
};

/* Exactly one of output, diagnostics and failure is set. */
struct attempt {
    char *key;
    const char *evm_version; /* interned; NULL for the compiler's default */
    GString *output;
    GPtrArray *diagnostics;
    char *failure; /* the compiler itself failed */
};

typedef struct attempt Attempt;

/* The attempts on one target. From the first that is not in the cache, other processes wait. */
struct campaign {
    const struct target *target;
    void (*meanwhile)(void);
    bool has_turn;
    int lock;
};

void campaign_end(struct campaign *campaign);

/* `evm_version` is the project's, or NULL. The user's choice overrides it. */
struct attempt *attempt_compile(struct campaign *campaign, const struct solc *solc,
                                const char *evm_version, const GPtrArray *sources);
void attempt_free(struct attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)
