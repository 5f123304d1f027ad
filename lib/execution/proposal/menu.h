/* The calls that a model may propose in a world: those that the search makes too. A mock's other
 * functions, such as its mint, would give a profit away. */
#pragma once

#include "execution/world/world.h"

struct offer {
    const struct account *account;
    const struct function *function;
    bool is_for_attacker; /* and for nobody else */
};

/* Of struct offer. */
GPtrArray *menu_of(const struct world *world);

/* The accounts and the offers, as a model is told of them. Where `room` tokens are too few, the
 * offers of the accounts in `favoured` come first. */
char *menu_print(const GPtrArray *menu, const struct world *world, const GPtrArray *favoured,
                 int room);
