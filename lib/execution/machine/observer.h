/* Follows the EVM as it runs, and fills the machine's trace. For machine.c. */
#pragma once

#include "execution/machine/machine.h"

enum { DEPTH_LIMIT = 1026, WRAPS_KEPT = 16 };

struct call_frame {
    const struct code *code; /* NULL if it is unknown */
    const struct account *account, *caller;
    const struct account *payer;  /* in a transferFrom */
    const struct site *site;      /* the last in audited code, here or in a caller */
    const struct site *call_site; /* of the call that it makes, or NULL */
    uint32_t selector;
    unsigned salt; /* sets its branches apart from those of other code */
    unsigned events;
    bool pays, recovers, creates;
};

struct observation {
    enum attention attention;
    struct call_frame frames[DEPTH_LIMIT + 1], *top; /* the first stands for the sender */
    const struct code *creation;
    GHashTable *codes; /* a frame's code_id -> struct code, or NULL */
    GByteArray *data;
    Word wraps[WRAPS_KEPT]; /* numbers that wrapped, or were computed from one that did */
    unsigned wrap_count;
    unsigned failed_at; /* the branches when a frame last failed */
};

struct observation *observation_new(void);
void observation_free(struct observation *observation);

struct evm_observer observer_for(struct machine *machine);
void observer_watch(struct machine *machine, enum attention attention);
void observer_begin(struct machine *machine, const struct action *action);
