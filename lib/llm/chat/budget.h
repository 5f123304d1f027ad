/* --max-cost. A request sets aside the most that it could cost before it is sent, in a ledger
 * that all processes of a run share, so that no race takes the total past the limit. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct budget {
    double dollars;
    char *ledger; /* the path of the file; NULL means no limit */
};

struct reservation {
    int ledger;
    double allowance; /* what the request may cost at our prices */
    double dollars;   /* set aside, which is more if the server has charged more than those */
};

/* Sets aside enough for an allowance of `most`. While that is not left and others may yet give some
 * back, it waits; then it takes what is left, if that allows at least `least`. */
bool budget_reserve(const struct budget *budget, double least, double most,
                    struct reservation *reservation, GError **error);

/* Replaces the reservation with what was really spent. `expected` is what our prices make of the
 * tokens that the server counted, or 0 if it counted none. */
void budget_settle(struct reservation *reservation, double spent, double expected);
