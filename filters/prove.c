/* prove: try to reproduce each finding by running the code. */
#include "execution/prove.h"
#include "execution/proposal/proposer.h"
#include "stream/stream.h"
#include "sys/options.h"

#include <unistd.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    static char *texts[3], *folder;
    static struct spending spending;
    gboolean check = false, no_proposals = false;
    const GOptionEntry options[] = {
        RUN_OPTIONS(texts),
        {"tests", 0, 0, OPTION_TEXT, &folder, "Write a Foundry test for each reproduced finding",
         "FOLDER"},
        {"no-proposals", 0, 0, G_OPTION_ARG_NONE, &no_proposals, "Ask no model for calls", NULL},
        SPENDING_OPTIONS(spending),
        {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Only check the options", NULL},
        {NULL},
    };
    options_parse(argv, NULL, "Try to reproduce each finding by running the code.", options);

    const struct run_settings settings = run_settings_read(texts);
    const char *path = folder ? folder : setting("AUDITAI_TESTS");
    bool asks = !no_proposals && !setting_is_on("AUDITAI_NO_PROPOSALS");
    g_autoptr(Chat) chat = asks ? chat_open(&spending, PROPOSALS_AT_ONCE) : NULL;
    g_autoptr(GError) error = NULL;

    if (path && !test_folder_check(path, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (check)
        return EXIT_COMPLETE;

    struct test_folder *tests = path ? test_folder_open(path) : NULL;
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) statuses = prove_records(records, &settings, tests, chat);

    if (tests && !test_folder_close(tests, &error))
        g_ptr_array_add(statuses, stage_failure_new(NO_TARGET, "prove", error->message));
    stream_write_all(records);
    FOR_EACH (cJSON, status, statuses)
        stream_conclude(status);
    return stream_close();
}
