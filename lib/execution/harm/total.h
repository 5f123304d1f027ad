/* Totals that a contract keeps beside a sum for each account, such as totalSupply and balanceOf. */
#pragma once

#include "execution/harm/harm.h"

struct total {
    const struct account *contract;
    const struct function *whole, *part;
};

/* Of struct total: each pair of getters in the world that might be one. */
GPtrArray *candidate_totals(const struct world *world);

Word total_whole(const struct total *total, struct machine *machine);

/* Whether the parts add up to the whole: exactly, or but for rounding. */
bool total_is_exact(const struct total *total, struct machine *machine);
bool total_adds_up(const struct total *total, struct machine *machine);

/* Sets the harm's text, and the expectation that the present state breaks. */
void total_expect(const struct total *total, struct machine *machine, struct harm *harm);
