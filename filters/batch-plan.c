/* batch-plan: decide which targets of a batch need a job, or collect what the jobs found. */
#include "batch/plan.h"
#include "stream/stream.h"
#include "sys/options.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static gboolean reuses, collects;
    static struct plan plan;
    static const GOptionEntry options[] = {
        {"journal", 0, 0, OPTION_TEXT, &plan.journal, "Where finished audits are kept", "FOLDER"},
        {"reuse", 0, 0, G_OPTION_ARG_NONE, &reuses, "Leave out targets that are in the journal"},
        {"collect", 0, 0, G_OPTION_ARG_NONE, &collects, "Read the jobs' output; write the stream"},
        {NULL},
    };
    char **operands = options_parse(argv, "FOLDER [SETTING...]",
                                    "A part of auditai batch: plan its jobs in FOLDER.", options);
    plan.folder = operands[0];
    if (!plan.folder || !plan.journal)
        die(EXIT_UNUSABLE,
            "name the plan's folder and the journal's; see auditai batch-plan --help");

    if (collects)
        plan_collect(&plan);
    else
        plan_make(&plan, operands + 1, reuses);
    return stream_close();
}
