/* with-options: run a stage with the options that the user gave the pipeline for it. */
#include "supervisor/stage_options.h"
#include "sys/error.h"
#include "sys/options.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static gboolean finishes;
    static const GOptionEntry options[] = {
        {"finish", 0, 0, G_OPTION_ARG_NONE, &finishes, "Run the stage even after Ctrl-C"},
        {NULL},
    };
    char **stage = options_parse(argv, "[--] STAGE [ARGUMENT...]",
                                 "Run a stage with its share of a pipeline's options.", options);
    if (!stage[0])
        die(EXIT_UNUSABLE, "name a stage to run; see auditai with-options --help");

    if (finishes) {
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        signal(SIGHUP, SIG_IGN);
    } else {
        prctl(PR_SET_PDEATHSIG, SIGTERM); /* with the pipeline killed, its work would be wasted */
    }
    g_autoptr(GPtrArray) words = stage_with_options(stage);
    execvp(stage[0], (char **)words->pdata);
    die(EXIT_INCOMPLETE, "cannot run %s: %s", stage[0], g_strerror(errno));
}
