/* From a tool's answers (see engine.h) to finding records. */
#pragma once

#include "engines/engine.h"

/* The findings in audited files, each once, in order of place. The list owns them. */
GPtrArray *findings_from_tasks(const struct engine *engine, const struct target *target,
                               const GPtrArray *tasks);
