/* The intermediate representation (IR) that the passes, the rules and the refuter share.
 * auditai-ir(7) has a worked example and a glossary.
 *
 * Each way into a contract is an entry: a control-flow graph (CFG) of the steps that one call can
 * take, with modifiers, overrides, internal functions and libraries inlined. Steps act on values in
 * static single assignment (SSA) form. Local variables and the borders between functions are gone,
 * so renaming or moving code changes nothing. Steps that can only end in a revert are left out, as
 * they have no effect. */
#pragma once

#include "analysis/ast/node.h"
#include "analysis/ir/integer.h"
#include "sys/list.h"

/* The sources that a value may be computed from. A set of them is an unsigned. */
enum taint {
    FROM_CALLER = 1 << 0,     /* msg.sender */
    FROM_TX_ORIGIN = 1 << 1,  /* tx.origin */
    FROM_ARGUMENT = 1 << 2,   /* the entry's arguments, or msg.data */
    FROM_PAYMENT = 1 << 3,    /* msg.value */
    FROM_TIME = 1 << 4,       /* block.timestamp */
    FROM_HEIGHT = 1 << 5,     /* block.number */
    FROM_BLOCK = 1 << 6,      /* blockhash, prevrandao, difficulty, coinbase, gaslimit, basefee */
    FROM_CHAIN = 1 << 7,      /* block.chainid */
    FROM_THIS = 1 << 8,       /* address(this) */
    FROM_STATE = 1 << 9,      /* storage */
    FROM_REPLY = 1 << 10,     /* of any external call */
    FROM_BALANCE = 1 << 11,   /* of ether, or a reply to balanceOf */
    FROM_RESERVES = 1 << 12,  /* a reply that tells a pool's present reserves or price */
    FROM_ORACLE = 1 << 13,    /* a reply of a price feed */
    FROM_SIGNATURE = 1 << 14, /* ecrecover */
    FROM_UNKNOWN = 1 << 15,   /* code that was not followed */

    FROM_SENDER = FROM_CALLER | FROM_TX_ORIGIN | FROM_ARGUMENT, /* the sender controls it */
};

/* Who can get to a step and have the call succeed, from the most callers to the fewest. */
enum access {
    ACCESS_ANYONE,
    ACCESS_MEMBER,     /* the caller is checked, but outsiders can qualify: a holder, a bidder */
    ACCESS_UNKNOWN,    /* an internal entry, or behind code that we cannot read */
    ACCESS_APPOINTED,  /* privileged, provided that the rightful party ran the initializer */
    ACCESS_PRIVILEGED, /* those whom the deployer chose, and their successors */
    ACCESS_DEPLOYER,   /* in the constructor */
};

/* A part of storage with its keys left out, such as `accounts[].balance`: one object for each
 * contract. Immutable and transient variables are slots too. */
struct slot {
    const char *name;
    const char *key; /* what sets it apart within its parent: a member's name, or "[]" */
    const char *type;
    const char *layout;          /* the struct that assembly takes it for, or NULL */
    const struct slot *parent;   /* NULL for a whole variable */
    const struct slot *root;     /* the whole variable */
    const struct node *variable; /* NULL where assembly chose the position */
    bool is_unknown;             /* it may be any part of storage */
    GPtrArray *reads, *writes;   /* of struct step, in all entries, of it or what overlaps it */
    unsigned taint;              /* the transitive taint of all that is ever written to it */
    enum access granters;        /* who can get an address of their choice into it, or its keys */
    enum access writers; /* the widest access of its writes; an initializer's are APPOINTED */
};

enum value_kind {
    VALUE_UNKNOWN,
    VALUE_CONSTANT,  /* an integer, where true is 1; or else a string, whose text is the name */
    VALUE_ARGUMENT,  /* node is the parameter of the entry, at `position` */
    VALUE_GLOBAL,    /* op: OP_SENDER, OP_TIMESTAMP and so on, or OP_NONE for a type */
    VALUE_PLACE,     /* a pointer to slot; the operands are its keys, outermost first */
    VALUE_STATE,     /* what step read from slot; the operands are its keys */
    VALUE_REPLY,     /* result `position` of the call at step; operands: receiver, then arguments */
    VALUE_SUCCESS,   /* whether the low-level or tried call at step succeeded */
    VALUE_OPERATION, /* op, on the operands */
    VALUE_PHI, /* operand i if control came to step from step->predecessors[i]; in a loop, cyclic */
};

/* A value is defined once, and its operands are the values that it is computed from. */
struct value {
    enum value_kind kind;
    enum op op;
    const char *name;
    const char *type;
    const struct integer *integer; /* of a constant that is no string; else NULL */
    unsigned position;
    const struct node *node;
    const struct step *step; /* that made it, or else the last one before it was made */
    const struct slot *slot;
    const struct value *stored; /* for state: what this call is sure to have written there */
    struct object *object;      /* within the builder only: the memory that it refers to */
    unsigned taint;             /* direct: it stops at reads of storage and at replies */
    unsigned transitive_taint;  /* also through keys, calls' arguments and earlier transactions */
    guint64 value_number, loose_number; /* for value_same and value_alike */
    unsigned index;                     /* in entry->values */
    bool matters;                       /* it is live: see dataflow/liveness.h */
    unsigned count;                     /* of its operands */
    const struct value *operands[];
};

enum call_kind {
    CALL_FUNCTION,  /* token.transfer(...) */
    CALL_LOW_LEVEL, /* call and staticcall, also in assembly */
    CALL_DELEGATE,  /* delegatecall and callcode */
    CALL_SEND,
    CALL_TRANSFER,
    CALL_CREATE,
};

/* Where the data of a low-level call is plain to see, as in SafeERC20, `name` and `arguments` are
 * those of the function that it calls. */
struct call {
    enum call_kind kind;
    const char *name;            /* "" if unknown */
    const struct node *function; /* the declaration, or the contract created, or NULL */
    const struct value *receiver;
    const char *receiver_type; /* "contract IVault", in a call of a declared function; else NULL */
    const struct value *ether, *gas, *data, *success; /* each may be NULL */
    GPtrArray *arguments, *replies;                   /* of struct value */
    bool is_static;                                   /* the EVM forbids it to change state */
    bool is_view;                                     /* declared so; static only since 0.5 */
    const struct value *salt;                         /* of a creation by create2; else NULL */
};

/* One inlined run of a function or modifier. */
struct frame {
    const struct node *function;
    const struct frame *caller;     /* NULL for the entry's own function */
    const struct node *site;        /* the call or invocation, in the caller */
    GPtrArray *arguments, *results; /* of struct value */
    unsigned depth;
};

enum step_kind {
    STEP_START,
    STEP_END,        /* the one successful end */
    STEP_JOIN,       /* where two paths meet */
    STEP_LOOP,       /* the head of a loop; value is its condition, or NULL */
    STEP_CHECK,      /* control passes only if value is `truth`: a require, or one side of an if */
    STEP_READ,       /* of place, giving value */
    STEP_WRITE,      /* of value to place; push writes a length and an element, delete a zero */
    STEP_CALL,       /* call */
    STEP_ARITHMETIC, /* value is an operation: + - * / % ** << */
    STEP_CAST,       /* value is an OP_CAST between integer types, as written in the source */
    STEP_BUILTIN,    /* value is a hash, an OP_ECRECOVER or an OP_BLOCKHASH */
    STEP_EMIT,       /* value is a tuple of the arguments */
    STEP_DESTROY,    /* selfdestruct(value) */
    STEP_UNKNOWN,    /* may do anything: unread assembly, a missing body, the limit of inlining */
};

/* A node of the CFG. A branch is a step with two successors, both of them checks. */
struct step {
    enum step_kind kind;
    unsigned index; /* in entry->steps; only the edge back to a loop's head leads to a lower one */
    const struct entry *entry;
    const struct frame *frame;
    const struct node *node;
    const struct step *predecessors[2], *successors[2]; /* NULL where there are fewer */
    const struct step *dominator; /* its immediate dominator; NULL for the start */
    const struct step *loop;      /* the head of the innermost loop around it */
    const struct value *value, *place;
    const struct call *call;
    bool truth;    /* of a check */
    bool required; /* of a check: otherwise the call reverts */
    bool wraps;    /* of arithmetic: the compiler adds no check */
    bool in_assembly;
    enum access access;
    const struct step *gate; /* a check of the caller that accounts for `access`, or NULL */
    const struct step *once; /* a check that only the first call passes, as in an initializer */
};

enum entry_kind {
    ENTRY_EXTERNAL,    /* public and external functions, fallback and receive */
    ENTRY_CONSTRUCTOR, /* initial values and all constructors */
    ENTRY_INTERNAL,    /* a function that no other entry runs: its callers are not in sight */
};

/* One way into a contract, with its CFG and its values. */
struct entry {
    enum entry_kind kind;
    const char *name;
    const struct contract *contract;
    const struct node *function; /* the contract, for a constructor that is not written out */
    GPtrArray *steps;            /* of struct step, the start first */
    GPtrArray *values;           /* of struct value, the constant zero first */
    GPtrArray *frames;           /* of struct frame, the entry's own first */
    GPtrArray *results;          /* of struct value: what it returns */
    const struct step *end;      /* NULL if it always reverts */
    bool is_opaque;              /* it has a STEP_UNKNOWN */
    bool is_cut;                 /* some of its code was skipped, for one of the builder's limits */
    bool is_blurred;             /* it writes memory in a way that was not followed */
    bool calls_blindly;          /* through a pointer that may be any internal function */
    guint64 *reach;              /* the matrix of bits behind step_reaches */
};

/* A contract as it would be deployed, with all that it inherits; or a library. */
struct contract {
    const char *name;
    const struct node *node;
    const struct ast *ast;
    GPtrArray *entries; /* of struct entry */
    GPtrArray *slots;   /* of struct slot */
    struct arena *arena;
    struct program *program; /* that owns it, and the contracts that it may call */
    bool overlays_storage;   /* assembly lets a write to one slot change another */
};

/* Whether writing one can change the other. */
bool slots_overlap(const struct slot *one, const struct slot *other);

/* Loops over the steps of one kind, in the order of their indices. */
#define FOR_EACH_STEP(item, wanted, entry)                                                         \
    FOR_EACH (const struct step, item, (entry)->steps)                                             \
        if ((item)->kind == (wanted))
