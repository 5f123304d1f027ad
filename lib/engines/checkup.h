/* Whether this machine has what an audit needs. Nothing is installed and no server is contacted. */
#pragma once

#include <glib.h>

enum health {
    HEALTH_GOOD,
    HEALTH_OPTIONAL, /* an audit is complete without it */
    HEALTH_BAD,
};

struct diagnosis {
    const char *subject;
    enum health health;
    char *text; /* what was found, or how to get it */
};

/* A list that owns its diagnoses. */
GPtrArray *checkup(void);
