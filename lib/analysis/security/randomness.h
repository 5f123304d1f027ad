/* Draws: places where block data stands in for chance. */
#pragma once

#include "analysis/ir/ir.h"

#define BLOCK_DATA (FROM_TIME | FROM_HEIGHT | FROM_BLOCK)

/* The kinds of block data that a value is made of, now or by way of storage. */
unsigned block_data_in(const struct value *value);

/* If the step treats a number made of block data as random, that number. */
const struct value *step_draws(const struct step *step);
