/* Proofs that a finding is false.
 *
 * Engines and models point at different lines of one bug, so a proof must clear the whole function
 * that the finding lies in, with all that it calls, in every entry of every contract that runs it.
 * Whatever is unknown counts against the proof. */
#pragma once

#include "analysis/program/program.h"
#include "analysis/refute/claim.h"
#include "stream/json.h"

/* One claim, in one contract. */
struct proof_context {
    const struct claim *claim;
    const struct contract *contract;
    GPtrArray *entries;  /* those that run the function */
    GPtrArray *steps;    /* theirs, within the function */
    GPtrArray *requests; /* as from requests_to */
    cJSON *citations;    /* the lines cited so far, for all contracts */
};

/* Gives true only if the claim is false in this contract, and then has cited why. */
typedef bool proof_method(const struct proof_context *proof);

/* Tries each claim on each contract of the tree that it concerns. Gives a JSON array with an
 * element for each claim: the proof, or false if it stands, or null if no contract concerns it. */
cJSON *refute_claims(struct program *program, const GPtrArray *claims);

/* Adds a line to the proof. `format` continues "line N". */
void cite(const struct proof_context *proof, const struct node *node, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Whether the entry calls an internal function that was not followed, and lacks these traits. */
bool entry_hides_code(const struct entry *entry, unsigned harmless_traits);
