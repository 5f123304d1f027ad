/* A shell dies of the first SIGTERM, and passes none on. As a subreaper we inherit the stages of
 * its pipe, and tell each of them ourselves, so a script needs no trap. */
#include "supervisor/foreground.h"

#include "sys/cleanup.h"
#include "sys/error.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* timeout(1) signals both its child and its group, and that is no second Ctrl-C. */
enum { ECHO_MS = 200, GRACE_MS = 10000, TICK_MS = 10, REAP_MS = 250 };

static GHashTable *list_children(void)
{
    GHashTable *children = g_hash_table_new(NULL, NULL);
    g_autofree char *path = g_strdup_printf("/proc/self/task/%d/children", getpid());
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    char *rest = text;
    for (long child; rest && (child = strtol(rest, &rest, 10)) > 0;)
        g_hash_table_add(children, GINT_TO_POINTER(child));
    return children;
}

/* Collects the children that have ended. True if `wanted` was one of them. */
static bool reap(pid_t wanted, int *wait_status)
{
    for (pid_t ended; (ended = waitpid(-1, wait_status, WNOHANG)) > 0;) {
        if (ended == wanted)
            return true;
    }
    return false;
}

/* Signals the children that are neither `bystanders` nor `told`. False if only bystanders live. */
static bool signal_children(int number, GHashTable *bystanders, GHashTable *told)
{
    g_autoptr(GHashTable) children = list_children();
    g_autoptr(GList) list = g_hash_table_get_keys(children);
    bool any = false;
    for (const GList *child = list; child; child = child->next) {
        if (g_hash_table_contains(bystanders, child->data))
            continue;
        any = true;
        if (g_hash_table_add(told, child->data))
            kill(GPOINTER_TO_INT(child->data), number);
    }
    return any;
}

static void wind_up(GHashTable *bystanders, int interruption)
{
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    gint64 began = g_get_monotonic_time();
    for (gint64 waited_ms = 0; waited_ms < GRACE_MS;
         waited_ms = (g_get_monotonic_time() - began) / 1000) {
        char signals[16];
        if (read(interruption, signals, sizeof signals) > 0 && waited_ms > ECHO_MS)
            break;
        reap(0, &(int){0});
        if (!signal_children(SIGTERM, bystanders, told))
            return;
        poll(NULL, 0, TICK_MS);
    }
    g_hash_table_remove_all(told);
    signal_children(SIGKILL, bystanders, told);
}

/* Ctrl-C reaches the whole group, but when a stage stops is for us to say. */
static void prepare_child(void *unused G_GNUC_UNUSED)
{
    signal(SIGINT, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

int foreground_run(const GPtrArray *words, int input, int output)
{
    int interruption = cleanup_defer_signals();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, there would be no exit code to collect */
    /* The user's shell may have left us children, such as the one behind >(...). */
    g_autoptr(GHashTable) bystanders = list_children();

    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (input < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    pid_t child;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(NULL, (char **)words->pdata, NULL, flags, prepare_child, NULL,
                                &child, input, output, -1, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);

    struct pollfd news[] = {{(int)syscall(SYS_pidfd_open, child, 0), POLLIN},
                            {interruption, POLLIN}};
    int wait_status = 0;
    while (!cleanup_deferred_signal() && !reap(child, &wait_status))
        poll(news, G_N_ELEMENTS(news), REAP_MS);
    close(news[0].fd);
    if (cleanup_deferred_signal()) {
        wind_up(bystanders, interruption);
        return 128 + cleanup_deferred_signal();
    }
    return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}
