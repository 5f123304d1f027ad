/* Guards. A check establishes predicates, and a check guards a step if the step can have no effect
 * unless such a predicate holds. Each query gives one of the guarding checks, or NULL. */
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

/* Whether every path to the step establishes a predicate that passes the test. */
const struct step *guard_before(const struct step *step, predicate_test *test, const void *context);

/* The same for every path from the step to the successful end. */
const struct step *guard_after(const struct step *step, predicate_test *test, const void *context);

/* Either of the two. A later check serves too, since failing it reverts the step. */
const struct step *guard_of(const struct step *step, predicate_test *test, const void *context);

/* As guard_of, but a step that passes `stops` is as good as a predicate, be it the step itself. So
 * is another loop with such a step in it, although its body may never run. `test` may be NULL. */
const struct step *barrier_of(const struct step *step, step_test *stops, predicate_test *test,
                              const void *context);

/* guard_of for all steps at once, by their index. The caller frees the array. */
const struct step **guards_of(const struct entry *entry, predicate_test *test, const void *context);

/* The side that the predicate holds to be set, rather than zero or false, or NULL. It is x in
 * `x != 0`, `x == y` and `y < x`, and there is none in `x == 0`. */
const struct value *predicate_affirms(const struct predicate *predicate);

/* Appends to an array of struct predicate all that surely holds past a check. */
void check_predicates(const struct step *check, GArray *predicates);

/* Whether any comparison within a check passes the test, be it sure to hold or not. */
bool check_mentions(const struct step *check, predicate_test *test, const void *context);
