/* An EVM in memory: revm, through the library that `auditai setup` builds from shim/.
 *
 * It has no cheatcodes and no network. A message is bounded by its gas, and by 16 MiB of memory.
 * The structs here are those of shim.rs, field for field. One thread may use one EVM. */
#pragma once

#include "evm/word.h"

#include <glib.h>

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* It pays no fee and needs no signature, so the sender may be a contract. */
struct evm_message {
    Word origin, sender, to, value;
    struct bytes data;
    uint64_t gas, time, block;
    bool creates;
};

/* A call or creation, at any depth, as it begins. */
struct evm_frame {
    Word sender, address, value;
    struct bytes input, code;
    uint64_t code_id; /* a part of the code's hash; 0 in a creation */
    bool creates, delegates;
};

enum evm_end {
    EVM_RETURNED,
    EVM_REVERTED,
    EVM_EXHAUSTED, /* gas, stack or memory ran out, or the code broke a rule of the EVM */
    EVM_UNFUNDED,  /* the sender lacks the ether */
};

struct evm_outcome {
    enum evm_end end;
    struct bytes output; /* lasts until the next message */
    Word created;
    uint64_t gas; /* that it used */
};

/* `step` comes before each opcode that is watched; the stack's top is stack[depth - 1]. `log` and
 * `store` come at the end of a message that succeeded, for what it left behind. */
struct evm_observer {
    void *context;
    void (*step)(void *context, uint8_t opcode, size_t pc, const Word *stack, size_t depth);
    void (*enter)(void *context, const struct evm_frame *frame);
    void (*leave)(void *context, const struct evm_outcome *outcome);
    void (*log)(void *context, const Word *from, const uint8_t *topics, size_t count,
                struct bytes data);
    void (*store)(void *context, const Word *at, const Word *key, const Word *old, const Word *now);
};

struct evm;
struct evm_snapshot; /* immutable, and good in any copy of the EVM that it came from */

/* Filled by evm_load. */
extern struct revm {
    /* Copies the state of `original`, unless that is NULL. */
    struct evm *(*open)(const struct evm *original, const struct evm_observer *observer);
    void (*close)(struct evm *evm);
    void (*watch)(struct evm *evm, uint8_t opcode, bool watches);
    struct evm_outcome (*run)(struct evm *evm, const struct evm_message *message);

    Word (*balance)(struct evm *evm, const Word *of);
    struct bytes (*code)(struct evm *evm, const Word *of);
    void (*set_balance)(struct evm *evm, const Word *of, const Word *balance);
    void (*set_nonce)(struct evm *evm, const Word *of, uint64_t nonce);
    void (*set_code)(struct evm *evm, const Word *of, struct bytes code);

    /* To rewind to a mark undoes all that came after it. A snapshot holds the changes since a
     * mark, and is restored on the state that the EVM had there. */
    size_t (*mark)(struct evm *evm);
    void (*rewind)(struct evm *evm, size_t mark);
    struct evm_snapshot *(*capture)(struct evm *evm, size_t mark);
    void (*restore)(struct evm *evm, const struct evm_snapshot *snapshot);
    void (*forget)(struct evm_snapshot *snapshot);

    /* Gives v, r and s. */
    void (*sign)(const Word *key, const Word *digest, Word signature[3]);
} revm;

/* The error tells the user how to install it. */
bool evm_load(GError **error);

enum opcode {
    OPCODE_ADD = 0x01,
    OPCODE_MUL = 0x02,
    OPCODE_SUB = 0x03,
    OPCODE_DIV = 0x04,
    OPCODE_LT = 0x10,
    OPCODE_GT = 0x11,
    OPCODE_SLT = 0x12,
    OPCODE_SGT = 0x13,
    OPCODE_EQ = 0x14,
    OPCODE_SLOAD = 0x54,
    OPCODE_SSTORE = 0x55,
    OPCODE_JUMPI = 0x57,
    OPCODE_PUSH1 = 0x60,
    OPCODE_PUSH32 = 0x7f,
    OPCODE_CALL = 0xf1,
    OPCODE_CREATE2 = 0xf5,
    OPCODE_SELFDESTRUCT = 0xff,
};

enum {
    PRECOMPILE_ECRECOVER = 1,
    PRECOMPILE_MODEXP = 5,
    PRECOMPILE_LAST_BLS = 0x11,
    PRECOMPILE_LAST = 0x100
};
