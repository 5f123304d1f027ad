/* What a lane tries: short bursts of calls, each from a state that is worth coming back to. */
#pragma once

#include "execution/search/lane.h"

/* Until the lane's budget is spent. */
void lane_work(struct lane *lane);
