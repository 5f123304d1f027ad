/* Guesses at how large a number gets, for rules and never for proofs. They take arguments to be as
 * extreme as the checks allow, but amounts held, times and settings to be of ordinary size. */
#pragma once

#include "analysis/dataflow/interval.h"
#include "analysis/ir/ir.h"

/* The interval of a value, as seen from a step. */
struct interval likely_interval(const struct value *value, const struct step *at);

/* Whether the true result of this arithmetic or cast may lie outside its type. */
bool likely_to_wrap(const struct step *step);

/* Whether one unsigned value is at most the other, as seen from a step. */
bool likely_at_most(const struct value *small, const struct value *large, const struct step *at);

/* Whether a caller can get to the step with next to nothing: no check sets a floor under what they
 * offer, beyond that it is not zero. */
bool dust_can_reach(const struct step *step);

/* Whether the caller pays in what they like, as opposed to a price. */
bool entry_takes_any_amount(const struct entry *entry);
