/* Spells accounts, types, values and calls in Solidity, and notes what a test then has to import
 * and declare. Of the audited code it repeats only identifiers, so none of its text can become
 * code.
 */
#pragma once

#include "execution/world/world.h"

struct import {
    const struct source *source;
    const char *name, *alias;
};

struct speller {
    const struct world *world;
    struct arena *arena;  /* owns every text that the functions below give */
    GPtrArray *imports;   /* of struct import */
    GHashTable *accounts; /* that were named */
    GString *preamble; /* statements that the last expressions need first; the caller empties it */
    unsigned locals;
    bool uses_structs, pays;
    bool
        needs_addresses; /* a value depends on where contracts lie, as a hash or a signature does */
};

struct speller speller_new(const struct world *world);
void speller_clear(struct speller *speller);

const char *spell_contract(struct speller *speller, const struct artifact *artifact);
const char *spell_account(struct speller *speller, const struct account *account);
const char *spell_address(struct speller *speller, Word address); /* an expression of that type */
const char *spell_address_literal(struct speller *speller, Word address);

/* "Bank(payable(ADDRESS))". */
const char *spell_conversion(struct speller *speller, const struct artifact *artifact,
                             const char *address);

const char *spell_number(struct speller *speller, Word number);
const char *spell_ether(struct speller *speller, Word wei);
const char *spell_duration(struct speller *speller, uint64_t seconds);

/* A call or a creation, as an expression. */
const char *spell_action(struct speller *speller, const struct action *action);

/* A value for people, such as "[alice, bob]" or "100e18". */
const char *spell_plainly(struct speller *speller, struct abi_value value);
