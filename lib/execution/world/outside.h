/* The mocks of a world. Each is deployed when it is first asked for. */
#pragma once

#include "execution/world/world.h"

/* The attacker's contracts, and everyone's ether. */
void outside_begin(struct world *world);

/* The same name gives the same mock. Only tokens and stubs come in more than one. */
const struct account *outside_mock(struct world *world, enum mock mock, const char *name);

/* Puts a mock at an address that the source has written out, unless something is there. */
const struct account *outside_place(struct world *world, enum mock mock, const char *name,
                                    Word address);

/* Has a mock answer a function that it lacks with something of the declared type. If that is an
 * address, it is `named`, unless that is NULL. */
void outside_teach(struct world *world, const struct account *mock, const struct ast *ast,
                   const struct node *function, const struct account *named);

/* The function that makes a mock token one of this variant; or NULL. */
const char *outside_token_switch(enum variant variant);

/* Gives each token a pool, if there is a router to trade them. */
void outside_finish(struct world *world);

/* Those who hold funds, and then NULL. */
#define HOLDERS(world)                                                                             \
    ((const struct account *const[]){(world)->admin, (world)->alice, (world)->bob,                 \
                                     (world)->mallory, (world)->attacker, NULL})
