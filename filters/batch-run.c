/* batch-run: run the jobs of a batch, whose paths are on stdin. */
#include "batch/dispatch.h"
#include "supervisor/lookup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/options.h"

#include <unistd.h>

static struct dispatch dispatch;

static const GOptionEntry options[] = {
    {"folder", 0, 0, OPTION_TEXT, &dispatch.folder, "Where the plan and its jobs are", "FOLDER"},
    {"jobs", 0, 0, OPTION_TEXT, &dispatch.slots, "Run so many at a time on each host", "NUMBER"},
    {"sshlogin", 0, 0, OPTION_TEXT_LIST, &dispatch.logins, "Run them on these hosts", "HOSTS"},
    {NULL},
};

int main(int argc G_GNUC_UNUSED, char **argv)
{
    options_parse(argv, NULL, "A part of auditai batch: run the jobs.", options);
    if (!dispatch.folder)
        die(EXIT_UNUSABLE, "needs --folder; see auditai batch-run --help");
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) input = file_slurp(STDIN_FILENO, 1024 * MEGABYTE, &error);
    if (!input)
        die(EXIT_UNUSABLE, "standard input %s", error->message);

    g_auto(GStrv) paths = g_strsplit(g_strchomp(input->str), "\n", 0);
    lookup_prefer_commands();
    dispatch_jobs(&dispatch, paths);
    return *paths ? EXIT_INCOMPLETE : EXIT_COMPLETE;
}
