/* A harm: calls that show it, and the one expectation that they break. A test is made from this and
 * nothing else, so what harm_shows sees is what forge will see. */
#pragma once

#include "execution/machine/machine.h"

enum harm_kind {
    HARM_GAIN,         /* the attacker gains what others put in */
    HARM_PRIVILEGE,    /* or can call what only the admin could */
    HARM_DESTRUCTION,  /* or destroys the code */
    HARM_WRAP,         /* a wrapped number is stored */
    HARM_UNPAID,       /* a failed payment is booked as made */
    HARM_EXCESS,       /* a re-entry gets past a limit on what is issued */
    HARM_REPLAY,       /* a signed payment is made twice */
    HARM_REPEAT,       /* a claim pays again at once, without end */
    HARM_BLOCKADE,     /* the attacker refuses a payment, and so an honest call fails */
    HARM_LOCK,         /* a user can no longer get out */
    HARM_INSOLVENCY,   /* the last user out finds too little */
    HARM_LOST_DEPOSIT, /* of two by one user, only one comes back */
    HARM_TOTAL,        /* a total differs from its sum */
    HARM_ERC20,
    HARM_ERC4626,
    HARM_DEAD_FUNCTION,
    HARM_ASSERTION,
    HARM_KINDS
};

/* That the attacker's contract is armed for. */
enum { MOST_REENTRIES = 2 };

/* One number in a sum: what a call returns, else a holder's ether, else a constant. */
struct term {
    struct action *call;
    const struct account *holder;
    Word constant;
    unsigned exponent; /* it is multiplied by this power of ten */
    bool is_early;     /* read before the attack, and not at the end */
};

enum expectation {
    EXPECT_AT_MOST, /* the sum of `left` is at most that of `right` */
    EXPECT_REFUSAL, /* of the attack */
    EXPECT_SUCCESS, /* of the epilogue, unless there are sums and `left` is at most `right` */
    EXPECT_NO_PANIC,
};

/* What one action of the attack did. */
struct visit {
    const struct action *action;
    struct trace trace;
    GHashTable *sites;
};

struct harm {
    enum harm_kind kind;
    const struct world *world;
    char *text;
    const struct site *site; /* at fault */

    GPtrArray *set_up;   /* as much of the world's as it needs; NULL until harm_trim_set_up */
    GPtrArray *prelude;  /* honest calls */
    GPtrArray *attack;   /* a fix may make these revert */
    GPtrArray *epilogue; /* honest calls that ought to succeed */
    enum expectation expectation;
    GArray *left, *right;            /* of struct term */
    enum fault fault;                /* for which the epilogue fails */
    const struct site *exit_failure; /* and where, in a lock */

    GPtrArray *visits;
    unsigned events; /* of the whole attack */
    double gain;     /* in whole units */
    bool is_cheap;   /* a lock costs the attacker next to nothing */
    bool is_owed;    /* users could have taken out what the attacker gained */
};

typedef struct harm Harm;

struct harm *harm_new(enum harm_kind kind, const struct world *world);
struct harm *harm_ref(struct harm *harm);
void harm_unref(struct harm *harm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harm, harm_unref)
GPtrArray *harms_new(void);

/* Takes the term's call. */
void add_term(GArray *sum, struct term term);
struct term holding_term(const struct account *holder, const struct asset *asset, bool is_early);

/* Runs an action, and adds it to the attack with its visit if it succeeds. */
bool harm_strike(struct harm *harm, struct machine *machine, const struct action *action);

/* Runs the epilogue, and takes the place and the fault of its failure for the harm's own. */
bool harm_epilogue_fails(struct harm *harm, struct machine *machine);

/* Whether the expectation breaks, from the machine's present state, to which it returns. */
bool harm_shows(const struct harm *harm, struct machine *machine);

/* The prelude and the attack. */
GPtrArray *harm_script(const struct harm *harm);

bool admin_takes_part(const struct harm *harm);

/* Of the attack. */
bool harm_has_call_by(const struct harm *harm, enum side side);
bool harm_trades(const struct harm *harm);
bool harm_waits(const struct harm *harm);
