/* What a caller must bring in order to have a step take effect: a payment, a secret, or a standing
 * of their own with the contract.
 *
 * Each answer holds for every successful path through the step, so what another branch asks for
 * does not count. Nor does a condition that is the same for all callers, such as a pause flag or a
 * launch time: it delays an attack, and keeps no one out. */
#pragma once

#include "analysis/ir/ir.h"

/* The caller hands over ether or tokens. */
bool step_needs_payment(const struct step *step);

/* A step_test: whether it uses up a claim, or has another contract take something, in return for
 * the call `order`. */
bool step_pays_for(const struct step *step, const void *order);

/* A step_test: whether this very step checks a signature. */
bool step_checks_signature(const struct step *step, const void *unused);

/* A signature is checked. */
bool step_needs_signature(const struct step *step);

/* A permit for these very arguments is used up, as in a timelock. */
bool step_is_scheduled(const struct step *step);

/* Any of those, or a secret, a proof, or a stake that the caller holds. */
bool step_is_earned(const struct step *step);

/* What the contract knows of the caller can stop the step, or goes into it. A list of banned
 * accounts does not count, since an attacker uses a new one. */
bool step_depends_on_caller(const struct step *step);

/* Whether the write keeps a lock or notes the time, which at most makes the next call wait. */
bool write_only_paces(const struct step *write);

/* A check of how the account or item with this key stands, as for a liquidation or an expiry. The
 * key may be NULL. */
bool step_weighs(const struct step *step, const struct value *key);

/* Whether the step is a call that may settle something with the caller in another contract. One
 * that is told nothing about this call, such as a poke or a pause check, cannot. */
bool step_deals_elsewhere(const struct step *step);

/* Whether every path through the step makes such a call. */
bool step_goes_with_dealings(const struct step *step);

/* Whether the step is open only in a phase of the contract's life in which users can no longer
 * pay in, as when a sale is wound up after its end. */
bool step_ends_phase(const struct step *step);
