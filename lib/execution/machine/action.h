/* Accounts, and the actions that they take. A script is a list of actions. */
#pragma once

#include "execution/code/artifact.h"

enum side {
    SIDE_USER,
    SIDE_ADMIN,
    SIDE_ATTACKER,
    SIDE_PROJECT, /* an audited contract */
    SIDE_OUTSIDE, /* a mock, or whoever deploys them */
};

struct account {
    const char *name; /* unique in its world, and fit to be a variable in a test */
    Word address;
    enum side side;
    const struct artifact *artifact; /* how it is called; for a proxy, its logic; else NULL */
    uint64_t key;                    /* the private key of a person; else 0 */
    const struct account *operator;  /* tx.origin when this one calls, if not itself */
    const struct account *logic;     /* behind a proxy */
    int asset;                       /* its position among the world's assets; 0 if it is none */
    const char *wanted_name;
};

enum action_kind {
    ACTION_CALL,
    ACTION_CREATE, /* `to` is what comes of it */
    ACTION_PLACE,  /* a mock's code at an address that the source has written out */
    ACTION_FUND,   /* `to` is given `value` in ether */
    ACTION_NAME,   /* `to` is what `function` of the set-up contract returns */
};

/* Once it is in a script it never changes, so threads share it. */
struct action {
    enum action_kind kind;
    const struct account *sender, *to;
    const struct function *function;
    GByteArray *arguments; /* as the ABI encodes them */
    Word value;
    uint64_t wait;        /* seconds that pass before it */
    uint64_t nonce;       /* of the sender, in a creation */
    struct action *inner; /* the call that its bytes are, if it arms the attacker's contract */
};

typedef struct action Action;

/* One value for each word, array length or string of a function's inputs, in order. */
struct argument {
    Word word;
    struct bytes bytes;
};

struct action *action_new(enum action_kind kind, const struct account *sender,
                          const struct account *to, const struct function *function);
struct action *action_copy(const struct action *action);
struct action *action_ref(const struct action *action);
void action_unref(struct action *action);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Action, action_unref)

void action_encode(struct action *action, const struct argument *arguments);

/* NULL if the callee has no such function. */
struct action *action_call(const struct account *sender, const struct account *to,
                           const char *signature, const struct argument *arguments);

/* CALL(alice, token, "approve(address,uint256)", {bank->address}, {WORD_MAX}) */
#define CALL(sender, to, signature, ...)                                                           \
    action_call(sender, to, signature, (const struct argument[]){__VA_ARGS__})

/* Appends the selector or the creation code, and the arguments. */
void action_append_data(const struct action *action, GByteArray *data);

enum { LEAF_LIMIT = 48 };

struct abi_value action_arguments(const struct action *action);

/* Whether this is among its arguments. */
bool action_names(const struct action *action, Word word);

/* The same action by another sender, who takes the first one's place among its arguments too. */
struct action *action_by(const struct action *action, const struct account *sender);

/* A contract that calls in, be it outside or audited, is trusted as the admin is. */
static inline bool action_is_by(const struct action *action, enum side side)
{
    return action->sender &&
           (action->sender->side >= SIDE_PROJECT ? SIDE_ADMIN : action->sender->side) == side;
}

GPtrArray *script_new(void);
void script_add(GPtrArray *script, const struct action *action);
void script_add_all(GPtrArray *script, const GPtrArray *more);
GPtrArray *script_slice(const GPtrArray *script, guint start, guint end);
GPtrArray *script_copy(const GPtrArray *script);
