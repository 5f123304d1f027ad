/* guard: run a stage, and if it dies, pass its input on with a failed status. */
#include "supervisor/guard.h"
#include "supervisor/lookup.h"
#include "sys/cleanup.h"
#include "sys/file.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    static gboolean finishes;
    static const GOptionEntry options[] = {
        {"finish", 0, 0, G_OPTION_ARG_NONE, &finishes, "Run the stage even after Ctrl-C"},
        {NULL},
    };
    char **stage =
        options_parse(argv, "[--] STAGE [ARGUMENT...]",
                      "Run a stage. If it dies, pass its input on with a failed status.", options);
    if (!stage[0])
        die(EXIT_UNUSABLE, "name a stage to run; see auditai guard --help");
    if (!isatty(STDIN_FILENO))
        cleanup_defer_signals();
    lookup_prefer_commands();

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) input = file_slurp(STDIN_FILENO, 2048 * MEGABYTE, &error);
    if (!input)
        die(EXIT_UNUSABLE, "standard input %s", error->message);
    return guard_stage(stage, input, finishes);
}
