/* What the files behind bounds.h share. */
#pragma once

#include "analysis/flow.h"
#include "analysis/range.h"

/* What one question may spend: values visited, and claims chained. Past them, the answer is no. */
enum { FUEL = 400, CHAIN_LIMIT = 2 };

#define TIME_OR_SETTING 0x1p30L /* the ordinary size of either */

struct prover {
    const struct entry *entry;
    bool estimates;
    GArray *claims; /* of struct claim: all hold where the question is asked */
    int fuel, chain;
    const struct step *check; /* the last one that helped */
};

/* claims.c. The caller frees the prover's claims. */
struct prover prover_at(const struct step *step, bool estimates);
guint prover_enter_branch(struct prover *prover, const struct value *merge, unsigned i);
const struct value *value_bare(const struct value *value);
bool prover_equates(const struct prover *prover, const struct value *one,
                    const struct value *other);
bool same_number(const struct value *one, const struct value *other);
bool value_is_unsigned(const struct value *value);
bool value_is_loop_variable(const struct value *value);

/* estimate.c */
long double ordinary_size(const struct prover *prover, const struct value *value);

/* size.c */
bool value_is_computed(const struct value *value);
struct range prove_range(struct prover *prover, const struct value *value);
struct range prove_true_range(struct prover *prover, const struct value *value);

/* order.c */
bool prove_at_most(struct prover *prover, const struct value *small, const struct value *large);
