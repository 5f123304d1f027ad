/* Which checks guard a step, and what they establish. */
#pragma once

#include "analysis/ir/cfg.h"

enum relation { EQUAL, UNEQUAL, BELOW, AT_MOST };

/* What a check establishes, with !, &&, || and boolean functions resolved: a > b is b BELOW a,
 * and a lone boolean is UNEQUAL or EQUAL to the constant 0. A test sees an EQUAL or UNEQUAL claim
 * both ways round. */
struct claim {
    const struct value *left;
    enum relation relation;
    const struct value *right;
    const struct step *check;
};

typedef bool claim_test(const struct claim *claim, const void *context);

/* If every path to the step establishes a claim that passes the test, one such check. */
const struct step *guard_before(const struct step *step, claim_test *test, const void *context);

/* The same for every path from the step to the successful end. */
const struct step *guard_after(const struct step *step, claim_test *test, const void *context);

/* Either: the step has no effect unless such a claim holds. */
const struct step *guard_of(const struct step *step, claim_test *test, const void *context);

/* As guard_of, but a step that passes `stops` serves as well as a claim, the step itself included.
 * So does another loop with such a step in it, although it may have no rounds. `test` may be NULL.
 */
const struct step *barrier_of(const struct step *step, step_test *stops, claim_test *test,
                              const void *context);

/* guard_of for all steps at once, by their index. The caller frees the array. */
const struct step **guards_of(const struct entry *entry, claim_test *test, const void *context);

/* The side of a claim that it holds to be something, as opposed to nothing; or NULL. */
const struct value *claim_affirms(const struct claim *claim);

/* Appends to an array of struct claim all that surely holds past a check. */
void check_claims(const struct step *check, GArray *claims);

/* Whether any comparison within a check passes the test, be it sure to hold or not. */
bool check_mentions(const struct step *check, claim_test *test, const void *context);
