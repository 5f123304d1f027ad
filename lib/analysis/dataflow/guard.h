/* Which checks guard a step, and what they establish. */
#pragma once

#include "analysis/ir/cfg.h"

enum relation { EQUAL, UNEQUAL, BELOW, AT_MOST };

/* What a check establishes, with !, &&, || and boolean functions resolved: a > b is b BELOW a,
 * and a lone boolean is UNEQUAL or EQUAL to the constant 0. A test sees an EQUAL or UNEQUAL
 * predicate both ways round. */
struct predicate {
    const struct value *left;
    enum relation relation;
    const struct value *right;
    const struct step *check;
};

typedef bool predicate_test(const struct predicate *predicate, const void *context);

/* If every path to the step establishes a predicate that passes the test, one such check. */
const struct step *guard_before(const struct step *step, predicate_test *test, const void *context);

/* The same for every path from the step to the successful end. */
const struct step *guard_after(const struct step *step, predicate_test *test, const void *context);

/* Either: the step has no effect unless such a predicate holds. */
const struct step *guard_of(const struct step *step, predicate_test *test, const void *context);

/* As guard_of, but a step that passes `stops` serves as well as a predicate, the step itself
 * included. So does another loop with such a step in it, although it may have no rounds. `test` may
 * be NULL.
 */
const struct step *barrier_of(const struct step *step, step_test *stops, predicate_test *test,
                              const void *context);

/* guard_of for all steps at once, by their index. The caller frees the array. */
const struct step **guards_of(const struct entry *entry, predicate_test *test, const void *context);

/* The side of a predicate that it holds to be something, as opposed to nothing; or NULL. */
const struct value *predicate_affirms(const struct predicate *predicate);

/* Appends to an array of struct predicate all that surely holds past a check. */
void check_predicates(const struct step *check, GArray *predicates);

/* Whether any comparison within a check passes the test, be it sure to hold or not. */
bool check_mentions(const struct step *check, predicate_test *test, const void *context);
