/* Compiles some contracts to bytecode, for the EVM in memory. */
#pragma once

#include "stream/json.h"
#include "toolchain/solc.h"

/* Optimising makes a compiler slow and its source maps vague, so each of these is tried only where
 * the one before it runs out of stack. */
enum optimization { OPTIMIZE_NOTHING, OPTIMIZE_LEGACY, OPTIMIZE_VIA_IR };

struct bytecode_request {
    const struct solc *solc;
    const char *evm_version;  /* may be NULL */
    const GPtrArray *sources; /* of struct source, closed under imports */
    const cJSON *contracts;   /* {"a source's name": ["Contract"]} */
};

/* solc's standard JSON output, with each contract's ABI, code, source maps and link references. */
cJSON *compile_bytecode(const struct bytecode_request *request, enum optimization *used,
                        GError **error);
