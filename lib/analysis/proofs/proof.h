/* Proofs that a finding is false.
 *
 * Engines and models point at different lines of one bug, so a proof must clear the whole function
 * that the finding lies in, with all that it calls, in every entry of every contract that runs it.
 * Whatever is unknown counts against the proof. */
#pragma once

#include "analysis/effects.h"
#include "analysis/flow.h"
#include "analysis/site.h"
#include "analysis/value.h"

/* What one engine said. */
struct charge {
    const char *type, *family, *check, *words;
    const struct node *place; /* the function, modifier, state variable or contract at its line */
};

/* One charge, in one contract. */
struct trial {
    const struct charge *charge;
    const struct contract *contract;
    GPtrArray *entries;  /* those that run the function */
    GPtrArray *steps;    /* theirs, within the function */
    GPtrArray *requests; /* as from requests_to */
    cJSON *proof;        /* the lines cited so far, for all contracts */
};

/* Gives true only if the charge is false in this contract, and then has cited why. */
typedef bool prover(const struct trial *trial);

prover prove_no_reentrancy, prove_caller_checked, prove_recipient_fixed, prove_payer_consents,
    prove_delegate_fixed, prove_results_checked, prove_no_overflow, prove_no_draw,
    prove_state_written, prove_ether_free;

/* charge.c */

/* Which charges a prover answers. The last row has no type. */
extern const struct remit {
    const char *type;
    const char *checks; /* of Slither and Aderyn */
    const char *unless; /* a pattern for the words of others that mean something else, or NULL if
                           the prover answers no words at all */
    prover *prove;
} remits[];

/* NULL if no proof is known for such a charge. */
prover *prover_for(const struct charge *charge);

/* Whether the charge comes from a tool whose checks have one known meaning. */
bool charge_is_exact(const struct charge *charge);

/* Whether it is in a person's or a model's own words, and those match the pattern. */
bool charge_speaks_of(const struct charge *charge, const char *pattern);

/* The declaration that a finding on these lines of a file means, or NULL if that is in doubt.
 * `function` is the name that the finding gives, or NULL. */
const struct node *charge_place(const struct charge *charge, const struct node *file, int line,
                                int end_line, const char *function);

/* trial.c */

/* Tries each charge on each contract of the tree that it concerns. Gives a JSON array with an
 * element for each charge: the proof, or false if it stands, or null if no contract concerns it. */
cJSON *try_charges(const struct ast *ast, const GPtrArray *charges);

/* Adds a line to the proof. `format` continues "line N". */
void cite(const struct trial *trial, const struct node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Whether the entry calls an internal function that was not followed, and lacks these traits. */
bool entry_hides_code(const struct entry *entry, unsigned harmless_traits);

/* privilege.c */

/* Whoever can run the initializer takes the contract over, and needs no reentrancy. So that proof
 * alone takes it to have run, and those whom it appoints to be trusted. */
bool entry_is_initializer(const struct entry *entry);
bool step_is_for_administrators(const struct step *step);

/* Whether only the deployer, or privileged callers acting on their own, can reach the step. If so,
 * it cites the check. */
bool cite_privilege(const struct trial *trial, const struct step *step);

/* Whether the value rests on something that passes for the caller, but may be another address. */
bool caller_can_be_faked(const struct value *value);

/* Whether only privileged callers have a say in the value. */
bool value_is_reserved(const struct value *value, const struct contract *contract);
