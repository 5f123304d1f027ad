/* prove: try to reproduce each finding by running the code. */
#include "execution/prove.h"
#include "stream/stream.h"
#include "sys/options.h"

#include <unistd.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    static char *texts[3], *folder;
    gboolean check = false;
    const GOptionEntry options[] = {
        RUN_OPTIONS(texts),
        {"tests", 0, 0, OPTION_TEXT, &folder, "Write a Foundry test for each reproduced finding",
         "FOLDER"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Only check the options", NULL},
        {NULL},
    };
    options_parse(argv, NULL, "Try to reproduce each finding by running the code.", options);

    const struct run_settings settings = run_settings_read(texts);
    const char *path = folder ? folder : setting("AUDITAI_TESTS");
    g_autoptr(GError) error = NULL;

    if (path && !test_folder_check(path, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (check)
        return EXIT_COMPLETE;

    struct test_folder *tests = path ? test_folder_open(path) : NULL;
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) statuses = prove_records(records, &settings, tests);

    if (tests && !test_folder_close(tests, &error))
        g_ptr_array_add(statuses, stage_failure_new(NO_TARGET, "prove", error->message));
    stream_write_all(records);
    FOR_EACH (cJSON, status, statuses)
        stream_conclude(status);
    return stream_close();
}
