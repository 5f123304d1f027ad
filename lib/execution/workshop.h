/* What run-fuzz and prove both start with: the user's settings, and a target as bytecode. */
#pragma once

#include "execution/code/codebase.h"

struct run_settings {
    guint64 effort;
    guint32 seed;
    const char *set_up; /* the path of the user's set-up contract, or NULL */
};

/* The options of both commands, which run_settings_read then reads, or else their variables. */
#define RUN_OPTIONS(texts)                                                                         \
    {"effort", 0, 0, OPTION_TEXT, &(texts)[0], "The search's budget, in calls", "NUMBER"},         \
        {"seed", 0, 0, OPTION_TEXT, &(texts)[1], "Of the search's random choices", "NUMBER"},      \
    {                                                                                              \
        "setup", 0, 0, OPTION_TEXT, &(texts)[2], "Deploy by the contract SetUp in this file",      \
            "FILE"                                                                                 \
    }

/* Dies on a bad number or a missing file. */
struct run_settings run_settings_read(char *const texts[3]);

struct workshop {
    struct target *own_target; /* with the set-up contract; else NULL */
    const struct target *target;
    struct build *build;
    struct protocol *protocol;
    GPtrArray *codebases;
    char *problem; /* why some or all of the target cannot be run; or NULL */
};

typedef struct workshop Workshop;

/* Never NULL: see `problem`. */
struct workshop *workshop_open(const struct target *target, const struct run_settings *settings);
void workshop_free(struct workshop *workshop);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workshop, workshop_free)

/* Keeps the first problem. */
void workshop_note(struct workshop *workshop, const char *problem);
