#include "toolchain/installation.h"

#include "sys/error.h"
#include "sys/process.h"
#include "sys/text.h"
#include "toolchain/install.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

struct installation {
    char *name;
    struct process process;
    int errors; /* the script's stderr */
};

struct installation *installation_start(const char *tool, const char *recipe, const char *version)
{
    if (tool_is_installed(tool, version))
        return NULL;

    g_autofree char *script = toolchain_path("install");
    g_autofree char *folder = tool_path(tool, version, "");
    const struct command command = {.argv =
                                        (const char *[]){script, recipe, version, folder, NULL}};
    struct installation *installation = g_new(struct installation, 1);
    g_autoptr(GError) error = NULL;

    installation->name = g_strdup_printf("%s %s", recipe, version);
    installation->errors = memory_file(NULL, 0);
    complain("installing %s in %s", installation->name, folder);

    const int stdio[3] = {memory_file(NULL, 0), STDERR_FILENO, installation->errors};
    if (!process_start(&installation->process, &command, stdio, &error))
        die(EXIT_INCOMPLETE, "%s %s", script, error->message);
    close(stdio[0]);
    return installation;
}

static void explain_failure(const struct installation *installation, const char *failure)
{
    char errors[4096] = "";
    ssize_t length = pread(installation->errors, errors, sizeof errors - 1, 0);
    g_autofree char *words = text_one_line(length > 0 ? errors : failure);

    complain("cannot install %s: %s", installation->name, words);
}

bool installation_finish(struct installation *installation)
{
    if (!installation)
        return true;

    struct pollfd end = {.fd = installation->process.ended, .events = POLLIN};
    while (poll(&end, 1, -1) < 0 && errno == EINTR)
        continue;

    g_autofree char *failure = process_failure(process_finish(&installation->process));
    if (failure)
        explain_failure(installation, failure);
    close(installation->errors);
    g_free(installation->name);
    g_free(installation);
    return !failure;
}
