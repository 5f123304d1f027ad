#include "sys/cleanup.h"

#include "sys/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Signal handlers read these, so they are fixed in size and take no lock. */
static _Atomic pid_t groups[1024];
static char *_Atomic scratch_root;
static volatile sig_atomic_t deferred_signal;
static int deferral_pipe[2] = {-1, -1};
static pid_t owner; /* a forked child inherits the handlers, but not the duty */

static int remove_entry(const char *path, const struct stat *about G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *position G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool is_running(pid_t child)
{
    siginfo_t ending = {0};
    return waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && !ending.si_pid;
}

int cleanup_end_group(pid_t group)
{
    /* The leader may have groups and files of its own, so it gets time to clean up. */
    kill(-group, SIGTERM);
    for (int waited_ms = 0; waited_ms < 2000 && is_running(group); waited_ms += 2)
        poll(NULL, 0, 2);
    kill(-group, SIGKILL);

    int wait_status = 0;
    cleanup_forget_group(group);
    TEMP_FAILURE_RETRY(waitpid(group, &wait_status, 0));
    return wait_status;
}

static void end_all_groups(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        pid_t group = groups[i];
        if (group)
            cleanup_end_group(group);
    }
}

static void clean_up_at_exit(void)
{
    if (getpid() != owner)
        return;
    end_all_groups();
    if (scratch_root)
        remove_tree(scratch_root);
}

/* remove_tree allocates, which a signal handler must not. */
static void remove_scratch_with_rm(void)
{
    pid_t remover = _Fork();
    if (remover == 0) {
        execl("/bin/rm", "rm", "-rf", "--", scratch_root, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    waitpid(remover, NULL, 0);
}

void cleanup_and_die_of(int number)
{
    if (getpid() == owner) {
        end_all_groups();
        if (scratch_root)
            remove_scratch_with_rm();
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void defer(int number)
{
    int saved = errno;
    deferred_signal = number;
    TEMP_FAILURE_RETRY(write(deferral_pipe[1], "!", 1));
    errno = saved;
}

/* A signal that is ignored, as under nohup, stays ignored. */
static void handle(int number, void (*handler)(int))
{
    struct sigaction before;
    struct sigaction action = {.sa_handler = handler};
    sigfillset(&action.sa_mask);
    sigaction(number, NULL, &before);
    if (before.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

static void handle_interruptions(void (*handler)(int))
{
    handle(SIGINT, handler);
    handle(SIGTERM, handler);
    handle(SIGHUP, handler);
}

static void take_duty(void)
{
    pid_t previous = owner;
    owner = getpid();
    if (previous)
        return;
    atexit(clean_up_at_exit);
    handle_interruptions(cleanup_and_die_of);
    handle(SIGPIPE, cleanup_and_die_of);
    handle(SIGABRT, cleanup_and_die_of); /* GLib's answer to a lack of memory */
}

char *scratch_folder(GError **error)
{
    static GMutex making_root;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&making_root);
    take_duty();
    if (!scratch_root) {
        g_autofree char *root = g_dir_make_tmp("auditai-XXXXXX", error);
        if (!root)
            return NULL;
        scratch_root = g_canonicalize_filename(root, NULL);
    }
    g_autofree char *folder = g_build_filename(scratch_root, "XXXXXX", NULL);
    if (!g_mkdtemp(folder)) {
        fail(error, "cannot make a folder in %s: %s", scratch_root, g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static bool replace_group(pid_t before, pid_t after)
{
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        pid_t expected = before;
        if (atomic_compare_exchange_strong(&groups[i], &expected, after))
            return true;
    }
    return false;
}

void cleanup_watch_group(pid_t group)
{
    take_duty();
    if (!replace_group(0, group))
        die(EXIT_INCOMPLETE, "cannot run more than %zu programs at once", G_N_ELEMENTS(groups));
}

void cleanup_forget_group(pid_t group)
{
    replace_group(group, 0);
}

int cleanup_defer_signals(void)
{
    take_duty();
    if (deferral_pipe[0] < 0 && pipe2(deferral_pipe, O_CLOEXEC | O_NONBLOCK) < 0)
        die(EXIT_INCOMPLETE, "cannot make a pipe: %s", g_strerror(errno));
    handle_interruptions(defer);
    return deferral_pipe[0];
}

void cleanup_heed_signals(void)
{
    handle_interruptions(cleanup_and_die_of);
    if (deferred_signal)
        cleanup_and_die_of(deferred_signal);
}

int cleanup_deferred_signal(void)
{
    return deferred_signal;
}
