#include "sys/process.h"

#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/options.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT 600
#define OUTPUT_LIMIT (2048 * MEGABYTE)

double process_timeout(void)
{
    const double a_week = 7 * 24 * 3600; /* as good as no limit, and it fits poll's int */
    double seconds = setting_number("AUDITAI_TIMEOUT", DEFAULT_TIMEOUT);
    return seconds > 0 ? MIN(seconds, a_week) : a_week;
}

int memory_file(const char *data, size_t length)
{
    int fd = memfd_create("auditai", MFD_CLOEXEC);
    for (size_t done = 0; fd >= 0 && done < length;) {
        ssize_t count = pwrite(fd, data + done, length - done, (off_t)done);
        if (count < 0)
            die(EXIT_INCOMPLETE, "cannot write a file in memory: %s", g_strerror(errno));
        done += (size_t)count;
    }
    if (fd < 0)
        die(EXIT_INCOMPLETE, "cannot make a file in memory: %s", g_strerror(errno));
    return fd;
}

static void confine_child(void *unused G_GNUC_UNUSED)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Output goes to memory, so a child that prints without end has to be stopped. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_LIMIT, OUTPUT_LIMIT});
}

bool process_start(struct process *process, const struct command *command, const int stdio[3],
                   GError **error)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD;
    if (stdio[0] < 0)
        flags |= G_SPAWN_CHILD_INHERITS_STDIN;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_fds(command->folder, (char **)command->argv, (char **)command->envp,
                                flags, confine_child, NULL, &process->pid, stdio[0], stdio[1],
                                stdio[2], &cause))
        return fail(error, "could not be started: %s", cause->message);

    cleanup_watch_group(process->pid);
    process->ended = (int)syscall(SYS_pidfd_open, process->pid, 0);
    if (process->ended < 0)
        die(EXIT_INCOMPLETE, "cannot watch a child process: %s", g_strerror(errno));
    return true;
}

int process_finish(struct process *process)
{
    close(process->ended);
    return cleanup_end_group(process->pid);
}

char *process_failure(int wait_status)
{
    if (WIFEXITED(wait_status)) {
        int code = WEXITSTATUS(wait_status);
        return code ? g_strdup_printf("exited with code %d", code) : NULL;
    }
    switch (WTERMSIG(wait_status)) {
    case SIGKILL:
        return g_strdup("was killed (out of memory?)");
    case SIGXFSZ:
        return g_strdup("wrote more than the limit on a file's size");
    default:
        return g_strdup_printf("died of signal %d (%s)", WTERMSIG(wait_status),
                               strsignal(WTERMSIG(wait_status)));
    }
}

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static bool ends_in_time(const struct process *process, double seconds, double grace)
{
    struct pollfd ending = {.fd = process->ended, .events = POLLIN};
    for (double deadline = now() + seconds; now() < deadline;) {
        if (poll(&ending, 1, 100) > 0)
            return true;
        if (cleanup_deferred_signal())
            deadline = MIN(deadline, now() + grace);
    }
    return false;
}

static void await(struct process *process, const struct command *command, struct outcome *outcome)
{
    double seconds = command->time_limit > 0 ? command->time_limit : process_timeout();
    bool in_time = ends_in_time(process, seconds, command->grace);
    int wait_status = process_finish(process);
    if (WIFEXITED(wait_status) && (in_time || cleanup_deferred_signal()))
        outcome->code = WEXITSTATUS(wait_status);

    if (in_time)
        outcome->failure = process_failure(wait_status);
    else if (cleanup_deferred_signal())
        outcome->failure = g_strdup("was interrupted");
    else
        outcome->failure = g_strdup_printf("timed out after %g s", seconds);
}

static GString *take_contents(int fd)
{
    if (fd < 0)
        return g_string_new(NULL);
    lseek(fd, 0, SEEK_SET);
    g_autoptr(GError) error = NULL;
    GString *contents = file_slurp(fd, OUTPUT_LIMIT, &error);
    if (!contents)
        die(EXIT_INCOMPLETE, "a program's output %s", error->message);
    close(fd);
    return contents;
}

struct outcome *process_run(const struct command *command)
{
    const int stdio[3] = {
        memory_file(command->input, command->input ? command->input_length : 0),
        memory_file(NULL, 0),
        command->shares_stderr ? -1 : memory_file(NULL, 0),
    };
    struct outcome *outcome = g_new0(struct outcome, 1);
    outcome->code = -1;

    struct process process;
    g_autoptr(GError) error = NULL;
    if (process_start(&process, command, stdio, &error))
        await(&process, command, outcome);
    else
        outcome->failure = g_strdup(error->message);

    close(stdio[0]);
    outcome->output = take_contents(stdio[1]);
    outcome->errors = take_contents(stdio[2]);
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    if (!outcome)
        return;
    g_string_free(outcome->output, TRUE);
    g_string_free(outcome->errors, TRUE);
    g_free(outcome->failure);
    g_free(outcome);
}
