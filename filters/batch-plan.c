/* batch-plan: decide which targets of a batch need a job, or collect what the jobs found. */
#include "batch/collect.h"
#include "stream/stream.h"
#include "supervisor/lookup.h"
#include "sys/options.h"

static struct plan plan;
static gboolean collects;

static const GOptionEntry options[] = {
    {"folder", 0, 0, OPTION_TEXT, &plan.folder, "Where the plan and its jobs are", "FOLDER"},
    {"journal", 0, 0, OPTION_TEXT, &plan.journal, "Where finished audits are kept", "FOLDER"},
    {"settings", 0, 0, OPTION_TEXT, &plan.settings, "Reuse only results made with these", "TEXT"},
    {"reuse", 0, 0, G_OPTION_ARG_NONE, &plan.reuses, "Leave out targets that are in the journal"},
    {"resume", 0, 0, G_OPTION_ARG_NONE, &plan.resumes, "As --reuse, and say how many are left"},
    {"travel", 0, 0, G_OPTION_ARG_NONE, &plan.travels, "Put the sources into each job"},
    {"collect", 0, 0, G_OPTION_ARG_NONE, &collects, "Read the jobs' output, and write the stream"},
    {NULL},
};

int main(int argc G_GNUC_UNUSED, char **argv)
{
    plan.options =
        options_parse(argv, "[-- DETECT_OPTION...]",
                      "A part of auditai batch: plan the jobs, or collect them.", options);
    if (!plan.folder || !plan.journal)
        die(EXIT_UNUSABLE, "needs --folder and --journal; see auditai batch-plan --help");
    lookup_prefer_commands();
    if (collects)
        collect_results(&plan);
    else
        plan_make(&plan);
    return stream_close();
}
