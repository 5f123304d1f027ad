/* The `proof` of a finding, which auditai-stream(5) defines. */
#pragma once

#include "execution/harm/harm.h"

/* It trims the harm's set-up first. */
cJSON *proof_reproduced(struct harm *harm);

cJSON *proof_not_reproduced(void);
cJSON *proof_not_run(const char *reason);
