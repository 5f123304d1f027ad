/* Whose code runs during an external call. */
#pragma once

#include "analysis/ir/ir.h"

/* Whose code runs during a call. */
enum runner {
    RUNS_NOTHING, /* that could change state */
    RUNS_TRUSTED, /* code that the contract's administrators chose */
    RUNS_HOOK,    /* chosen code, but it is paid, or may call an outsider whom it is handed */
    RUNS_OUTSIDER,
};

/* It looks into the project's own callees, and takes each for what its type says. */
enum runner step_runner(const struct step *step);

/* Whether it is certain that no other code can change state: this is RUNS_NOTHING. */
bool step_keeps_control(const struct step *step);
