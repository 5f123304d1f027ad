/* Runs actions in one EVM, and keeps a trace of what the last one did. */
#pragma once

#include "execution/world/world.h"

/* What happened in an action, in frames that were not reverted. */
enum event {
    EVENT_CHANGED = 1 << 0,       /* storage or a balance */
    EVENT_OVERWROTE = 1 << 1,     /* storage that held something */
    EVENT_REENTERED = 1 << 2,     /* the attacker's contract made a call from inside another */
    EVENT_ASKED_STUB = 1 << 3,    /* a mock made up an answer */
    EVENT_DESTROYED = 1 << 4,     /* an audited contract */
    EVENT_WRAPPED = 1 << 5,       /* unchecked arithmetic did */
    EVENT_STORED_WRAP = 1 << 6,   /* and the result was stored */
    EVENT_UNPAID = 1 << 7,        /* a payment failed, and its result was dropped */
    EVENT_PAID_STRANGER = 1 << 8, /* an asset went to an address that is no account */
    EVENT_CALLED_ATTACKER = 1 << 9,
    EVENT_PAID = 1 << 10, /* ether or tokens, by anyone */
    EVENT_PAID_USER = 1 << 11,
};

/* Why a frame failed, where that says something of the audited contract that made the call. */
enum fault {
    FAULT_OTHER,
    FAULT_SHORT_OF_FUNDS,
    FAULT_NO_ALLOWANCE,  /* tokens are pulled from the contract that was called */
    FAULT_REFUSES_ETHER, /* or ether is sent to it, and it has no function to take that */
};

struct comparison {
    Word left, right;
};

enum {
    COMPARISONS_KEPT = 8,
    WORDS_KEPT = 6,
    CHILDREN_KEPT = 8,
    EDGE_COUNT = 1 << 16,
    FRESH_EDGES_KEPT = 64,
};

struct trace {
    enum evm_end end;
    struct bytes output;
    Word created;
    unsigned events;
    unsigned branches, frames;
    enum fault fault;

    /* The last places in audited code, or NULL. They are exact only with `records_sites`. */
    const struct site *last, *failure, *payment, *store, *wrap, *unpaid, *destruction;
    const struct site *market; /* the last call to a pool or a router */
    const struct site *yield;  /* the call during which the attacker re-entered */
    const struct account *destroyed;
    const struct account *signer; /* whose signature it checked last, or NULL */
    bool wrapped_below_zero;

    unsigned comparison_count, word_count, child_count, fresh_count;
    bool has_left_project; /* for the attacker's code or a made-up answer, even if it then failed */
    bool has_failed_in_mock;
    bool has_salted; /* it ran create2 */
    bool recovered;  /* it checked a signature on `digest` */
    bool is_further; /* it took a branch that none has, even in failing */

    /* The rest is not cleared between actions. */
    Word digest;
    struct comparison comparisons[COMPARISONS_KEPT]; /* a ring */
    Word words[WORDS_KEPT];           /* that it logged, such as the id of a new item */
    Word children[CHILDREN_KEPT];     /* that it created */
    uint16_t fresh[FRESH_EDGES_KEPT]; /* branches that no success has taken */
};

enum { EDGE_TAKEN = 1, EDGE_SUCCEEDED = 2 };

struct machine {
    const struct world *world;
    struct evm *evm;
    uint64_t time;
    uint64_t spent; /* in calls; a long one counts as several */
    uint64_t calls; /* that could change state */
    struct trace trace;
    uint8_t edges[EDGE_COUNT];
    double takings[ASSET_LIMIT]; /* the attacker's, by the tokens' logs; the caller may reset it */
    GHashTable *sites;           /* the audited ones that were run, if they are recorded */
    struct observation *observation;
};

typedef struct machine Machine;

/* In the state of `original`, or for NULL with nothing but the libraries. */
struct machine *machine_new(const struct world *world, const struct machine *original);
void machine_free(struct machine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Machine, machine_free)

enum attention {
    WATCH_BRANCHES,
    WATCH_ARITHMETIC, /* too */
    WATCH_EVERYTHING, /* and record the sites; this is several times slower */
};

/* Gives what it was before. */
enum attention machine_watch(struct machine *machine, enum attention attention);

/* One that fails changes nothing, not even the time. */
bool machine_run(struct machine *machine, const struct action *action);

/* Stops at the first that fails. */
bool machine_run_all(struct machine *machine, const GPtrArray *script);

/* The first word that a call returns, or zero if it fails or is NULL. It changes nothing, and
 * leaves the trace as it was. */
Word machine_ask(struct machine *machine, const struct action *call);

Word machine_holding(struct machine *machine, const struct account *holder,
                     const struct asset *asset);

/* In whole units. */
double machine_worth(struct machine *machine, const struct account *holder,
                     const struct asset *asset);

Word machine_address_of(struct machine *machine, uint64_t key);

struct moment {
    size_t mark;
    uint64_t time;
};

struct moment machine_now(struct machine *machine);
void machine_return_to(struct machine *machine, struct moment moment);

uint64_t block_at(uint64_t time);
