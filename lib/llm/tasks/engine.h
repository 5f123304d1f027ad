/* What all LLM engines share: one inquiry for each target, whose answers become findings. */
#pragma once

#include "llm/tasks/inquiry.h"

struct llm_engine {
    const char *family;
    const void *data;

    /* Asks about one part. A question's first subject, if it has any, is the class that it is
     * about. */
    void (*ask)(struct inquiry *inquiry, const struct part *part, const char *where);
    inquiry_sequel *sequel; /* or NULL */

    /* Adds the engine's own fields to a status; may be NULL. `inquiry` is NULL if there was none.
     */
    void (*conclude)(cJSON *status, const struct llm_engine *engine, const struct inquiry *inquiry);
};

/* The data of an engine's inquiries. */
struct examination {
    const struct llm_engine *engine;
    GPtrArray *leads; /* see leads.h; NULL until they are asked for */
};

/* Runs on `paths`, or on the targets on stdin, and writes the records. */
void llm_engine_run(const struct llm_engine *engine, struct spending *spending, char **paths);
