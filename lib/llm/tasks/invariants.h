/* The engine that has a model say what must always hold, and then try to break it. */
#pragma once

#include "llm/chat/chat.h"

/* The status of each target lists the invariants, and whether a finding breaks each. */
void invariants_run(struct spending *spending, char **paths);
