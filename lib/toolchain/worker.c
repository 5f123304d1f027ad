/* A worker lives in a slot: three files named after its command. NAME.lock is held by the process
 * that employs it and holds its process id, NAME.socket reaches it, and NAME.log is its stderr. */
#include "toolchain/worker.h"

#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/options.h"
#include "toolchain/install.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define REPLY_LIMIT (1024 * MEGABYTE)

struct worker {
    char **argv, **envp;
    bool shared;
    char *folder, *slot;
    int folder_fd, lock, connection;
    pid_t pid; /* 0 while no process serves the slot */
    gint64 deadline;
    GError *error;
};

static void close_quietly(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static bool system_error(struct worker *worker)
{
    return fail(&worker->error, "could not be started in %s: %s", worker->folder,
                g_strerror(errno));
}

static char *slot_file(const struct worker *worker, const char *suffix)
{
    return g_strdup_printf("%s/%s.%s", worker->folder, worker->slot, suffix);
}

static bool take_slot(struct worker *worker)
{
    g_autoptr(GChecksum) key = key_new("worker");

    for (char **argument = worker->argv; *argument; argument++)
        key_add(key, *argument);
    worker->folder_fd = open(worker->folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (int number = 0; worker->folder_fd >= 0; number++) {
        g_free(worker->slot);
        worker->slot = g_strdup_printf("%.16s-%d", g_checksum_get_string(key), number);

        g_autofree char *path = slot_file(worker, "lock");
        worker->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (worker->lock >= 0 && flock(worker->lock, LOCK_EX | LOCK_NB) == 0)
            return true;
        if (errno != EWOULDBLOCK)
            break;
        close_quietly(&worker->lock);
    }
    return system_error(worker);
}

/* Going through the folder's descriptor lifts the limit of 108 bytes on a socket's path. */
static struct sockaddr_un slot_address(const struct worker *worker)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};

    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%s.socket",
               worker->folder_fd, worker->slot);
    return address;
}

static bool connect_to_slot(struct worker *worker)
{
    struct sockaddr_un address = slot_address(worker);

    worker->connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connect(worker->connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        pread(worker->lock, &worker->pid, sizeof worker->pid, 0) == sizeof worker->pid)
        return true;
    close_quietly(&worker->connection);
    return false;
}

static void leave_session(void *worker)
{
    setsid();
    if (!((const struct worker *)worker)->shared)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool spawn(struct worker *worker, int listener, int log)
{
    g_autofree char *socket_path = slot_file(worker, "socket");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_addv(builder, (const char **)worker->argv);
    g_strv_builder_add(builder, socket_path);

    g_auto(GStrv) argv = g_strv_builder_end(builder);
    if (!g_spawn_async_with_fds(worker->folder, argv, worker->envp, G_SPAWN_DO_NOT_REAP_CHILD,
                                leave_session, worker, &worker->pid, listener, log, log,
                                &worker->error))
        return false;
    if (!worker->shared)
        cleanup_watch_group(worker->pid);
    return pwrite(worker->lock, &worker->pid, sizeof worker->pid, 0) > 0 || system_error(worker);
}

static bool start(struct worker *worker)
{
    struct sockaddr_un address = slot_address(worker);
    g_autofree char *log_path = slot_file(worker, "log");
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

    unlink(address.sun_path);
    bool listening = log >= 0 && bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                     listen(listener, SOMAXCONN) == 0;
    bool started = listening ? spawn(worker, listener, log) : system_error(worker);

    /* Connect while we hold the listener, so that an early death shows as an empty reply. */
    started = started && (connect_to_slot(worker) || system_error(worker));
    close_quietly(&listener);
    close_quietly(&log);
    return started;
}

static void reach(struct worker *worker)
{
    if (!worker->error && worker->connection < 0 && !connect_to_slot(worker))
        start(worker);
}

/* Ends the process. Gives its wait status, or 0 if another process started it. */
static int dismiss(struct worker *worker)
{
    int status = 0;

    if (worker->pid > 0) {
        kill(-worker->pid, SIGKILL);
        waitpid(worker->pid, &status, 0);
        cleanup_forget_group(worker->pid);
        unlink(slot_address(worker).sun_path);
    }
    worker->pid = 0;
    return status;
}

struct worker *worker_hire(const struct command *command)
{
    struct worker *worker = g_new(struct worker, 1);
    const char *shared = setting("AUDITAI_WORKERS");

    *worker = (struct worker){
        .argv = g_strdupv((char **)command->argv),
        .envp = g_strdupv((char **)command->envp),
        .shared = shared != NULL,
        .folder_fd = -1,
        .lock = -1,
        .connection = -1,
    };
    worker->folder =
        shared ? g_canonicalize_filename(shared, NULL) : scratch_folder(&worker->error);
    if (worker->folder && take_slot(worker))
        reach(worker);
    return worker;
}

static int milliseconds_left(const struct worker *worker)
{
    return (int)CLAMP((worker->deadline - g_get_monotonic_time()) / 1000, 0, G_MAXINT);
}

static bool await(struct worker *worker, short event)
{
    struct pollfd watched = {worker->connection, event};

    while (poll(&watched, 1, milliseconds_left(worker)) <= 0)
        if (milliseconds_left(worker) == 0)
            return fail(&worker->error, "timed out after %g s", process_timeout());
    return true;
}

void worker_send(struct worker *worker, const char *request, size_t length)
{
    double seconds = process_timeout();

    worker->deadline = g_get_monotonic_time() + (gint64)(MIN(seconds, 1e9) * G_USEC_PER_SEC);
    reach(worker);
    if (worker->error)
        return;

    /* A shared worker too must end with us while it does our work. */
    if (worker->shared)
        cleanup_watch_group(worker->pid);
    while (length > 0 && await(worker, POLLOUT)) {
        ssize_t sent = send(worker->connection, request, length, MSG_NOSIGNAL);

        if (sent < 0)
            break; /* worker_receive will find out why */
        request += sent;
        length -= sent;
    }
    shutdown(worker->connection, SHUT_WR);
}

size_t worker_first_done(struct worker *const *workers, size_t count)
{
    g_autofree struct pollfd *watched = g_new0(struct pollfd, count);

    for (;;) {
        int patience = G_MAXINT;

        for (size_t i = 0; i < count; i++) {
            if (watched[i].revents || workers[i]->error || milliseconds_left(workers[i]) == 0)
                return i;
            watched[i] = (struct pollfd){workers[i]->connection, POLLIN};
            patience = MIN(patience, milliseconds_left(workers[i]));
        }
        poll(watched, count, patience);
    }
}

static bool is_running(pid_t child)
{
    siginfo_t ending = {0};

    return waitid(P_PID, child, &ending, WEXITED | WNOHANG | WNOWAIT) == 0 && !ending.si_pid;
}

static void explain_death(struct worker *worker)
{
    g_autofree char *path = slot_file(worker, "log");
    g_autoptr(GString) log = file_read(path, MEGABYTE, NULL);

    /* Its socket closes a moment before it has died, and our kill must not pass for the cause. */
    for (int waited_ms = 0; waited_ms < 1000 && is_running(worker->pid); waited_ms++)
        poll(NULL, 0, 1);

    g_autofree char *failure = process_failure(dismiss(worker));
    g_autofree char *words = tool_last_words(log ? log->str : "");

    fail(&worker->error, "%s%s%s", failure ? failure : "ended in the middle of its work",
         *words ? ": " : "", words);
}

GString *worker_receive(struct worker *worker, GError **error)
{
    g_autoptr(GString) reply = g_string_new(NULL);
    char chunk[1 << 16];
    ssize_t length;

    while (!worker->error && await(worker, POLLIN) &&
           (length = read(worker->connection, chunk, sizeof chunk)) > 0)
        if (g_string_append_len(reply, chunk, length)->len > REPLY_LIMIT)
            fail(&worker->error, "answered with more than %zu MB", REPLY_LIMIT / MEGABYTE);
    close_quietly(&worker->connection);

    if (!worker->error && (reply->len == 0 || reply->str[reply->len - 1] != '\n'))
        explain_death(worker);
    if (worker->error) {
        dismiss(worker);
        fail(error, "%s", worker->error->message);
        if (worker->lock >= 0)
            g_clear_error(&worker->error);
        return NULL;
    }
    if (worker->shared)
        cleanup_forget_group(worker->pid);
    return g_steal_pointer(&reply);
}

/* Only a worker that still listens is sure to have the process id in its lock. */
static void dismiss_from_slot(struct worker *worker)
{
    g_autofree char *path = slot_file(worker, "lock");

    worker->lock = open(path, O_RDONLY | O_CLOEXEC);
    if (connect_to_slot(worker)) {
        struct pollfd ended = {(int)syscall(SYS_pidfd_open, worker->pid, 0), POLLIN};

        dismiss(worker);
        poll(&ended, 1, ended.fd < 0 ? 0 : 5000);
        close_quietly(&ended.fd);
    }
    close_quietly(&worker->connection);
    close_quietly(&worker->lock);
}

void workers_dismiss(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int folder_fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *slot = g_strndup(entry, strcspn(entry, "."));

        if (g_str_has_suffix(entry, ".socket"))
            dismiss_from_slot(
                &(struct worker){.folder = (char *)folder, .slot = slot, .folder_fd = folder_fd});
    }
    close_quietly(&folder_fd);
}

void worker_free(struct worker *worker)
{
    if (!worker)
        return;
    if (!worker->shared)
        dismiss(worker);
    close_quietly(&worker->connection);
    close_quietly(&worker->lock);
    close_quietly(&worker->folder_fd);
    g_clear_error(&worker->error);
    g_strfreev(worker->argv);
    g_strfreev(worker->envp);
    g_free(worker->folder);
    g_free(worker->slot);
    g_free(worker);
}
