/* The end of a batch: from the output of its jobs to one stream. */
#pragma once

#include "batch/plan.h"

/* Reads what the jobs print, journals each result as it arrives, and then writes the stream of the
 * whole batch. */
void collect_results(const struct plan *plan);
