/* The command line of a pipeline, sorted by the stage that each option concerns. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum pipeline { PIPELINE_DETECT = 1, PIPELINE_BATCH = 2, PIPELINE_MULTI_EXPERT = 4 };

/* The lists hold the words of a command, and own them. */
struct command_line {
    enum pipeline pipeline;
    GPtrArray *paths;
    const char *records; /* the file of --targets */
    const char *since;   /* the revision of --since */
    const char *output;  /* the report's file */

    GPtrArray *for_targets, *for_report, *for_batch_run;
    GPtrArray *for_jobs; /* the options that decide what is found, as batch hands them to detect */

    GPtrArray *families;    /* the lists of --engines */
    GPtrArray *own_engines; /* the commands of --engine */
    const char *strategy;
    bool multi_expert, proves, writes_tests, steers_search, no_refute, no_verify, no_cache, resumes,
        has_hosts, has_baseline;
};

typedef struct command_line CommandLine;

/* Reads `argv`, whose first word names the pipeline; this process takes that name in its messages.
 * Answers --help, dies on wrong usage, and sets the variables that options stand for. */
struct command_line *command_line_read(char **argv);

void command_line_free(struct command_line *line);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommandLine, command_line_free)
