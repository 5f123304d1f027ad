/* An aim: a finding that a search tries to reproduce, and what would count as doing so. */
#pragma once

#include "execution/harm/harm.h"

/* By what means the finding says that the harm comes about. */
enum means {
    BY_CALLS, /* nothing but the attacker's plain calls */
    BY_ACCESS,
    BY_REENTRY,
    BY_LURE, /* the admin calls the attacker's contract */
    BY_WRAP,
    BY_FAILED_PAYMENT,
    BY_MARKET, /* trades, donations or the order of calls */
    BY_FORESIGHT,
    BY_OBSTRUCTION,
    BY_REPLAY,
};

struct aim {
    cJSON *finding;
    const struct source *source;
    int line, end_line;
    enum means means;
    enum variant variant; /* of the world to try after the plain one */
    GPtrArray *points;    /* of struct entry_point, in the present world: those that run the line */
    GPtrArray *proposal;  /* a model's script, in the present world; or NULL */
    bool is_deployed, is_reached;
    char *obstacle; /* why a call that leads there failed; or NULL */
    struct harm *harm;
    unsigned rounds_since_hit;
};

/* The finding must lie in `source`. */
struct aim *aim_new(cJSON *finding, const struct source *source);
void aim_free(struct aim *aim);

/* Sets its points. */
void aim_enter(struct aim *aim, const struct world *world);

/* Whether the harm comes of the finding's line, by the finding's means. */
bool aim_is_hit(const struct aim *aim, const struct harm *harm);
