/* Engines read the targets from a file in memory and write to a pipe each, which one loop drains:
 * nothing here waits on a particular engine, so nothing can deadlock. */
#include "supervisor/fan_out.h"

#include "stream/stream.h"
#include "supervisor/engine_output.h"
#include "supervisor/lookup.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 250, MOST_BAD_LINES = 100, PROGRESS_AFTER_SECONDS = 2 };

struct engine {
    struct engine_output output;
    struct process process;
    bool running;
    int pipe;          /* -1 once it is closed */
    GString *unparsed; /* the start of a line */
    double time_limit, deadline;
};

/* Time spent waiting for our own reader, which is no engine's fault. */
static gint64 time_blocked;

static double now(void)
{
    return (double)(g_get_monotonic_time() - time_blocked) / G_USEC_PER_SEC;
}

static void pass_on(const GString *results)
{
    gint64 before = g_get_monotonic_time();
    stream_write_bytes(results->str, results->len);
    stream_flush();
    time_blocked += g_get_monotonic_time() - before;
}

static void start(struct engine *engine, const char *command, const GString *input,
                  const GPtrArray *targets)
{
    engine_output_open(&engine->output, command);
    g_auto(GStrv) argv = lookup_words(command);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), FAN_OUT_LISTENS, "1", TRUE);
    const struct command invocation = {(const char *const *)argv, (const char *const *)environment};

    int channel[2];
    if (pipe2(channel, O_CLOEXEC) < 0 || fcntl(channel[0], F_SETFL, O_NONBLOCK) < 0)
        die(EXIT_INCOMPLETE, "cannot make a pipe: %s", g_strerror(errno));
    const int stdio[3] = {memory_file(input->str, input->len), channel[1], -1};
    g_autoptr(GError) error = NULL;
    engine->running = process_start(&engine->process, &invocation, stdio, &error);
    close(stdio[0]);
    close(stdio[1]);
    if (!engine->running) {
        close(channel[0]);
        engine_output_close(&engine->output, targets, error->message, false);
        return;
    }
    engine->pipe = channel[0];
    engine->unparsed = g_string_new(NULL);
    engine->time_limit = lookup_time_limit(engine->output.program);
    engine->deadline = now() + engine->time_limit;
}

static void close_pipe(struct engine *engine)
{
    if (engine->pipe >= 0)
        close(engine->pipe);
    engine->pipe = -1;
}

/* Reads one block, and passes on the lines that it completes. False when there was none. */
static bool listen_to(struct engine *engine)
{
    char block[1 << 16];
    ssize_t count = engine->pipe < 0 ? -1 : read(engine->pipe, block, sizeof block);
    if (count == 0)
        close_pipe(engine);
    if (count <= 0)
        return false;

    guint concluded = g_hash_table_size(engine->output.concluded);
    g_autoptr(GString) results = g_string_new(NULL);
    const char *at = block, *end = block + count;
    for (const char *newline; (newline = memchr(at, '\n', end - at)); at = newline + 1) {
        GString *line = g_string_append_len(engine->unparsed, at, newline - at);
        engine_output_add_line(&engine->output, line->str, line->len, results);
        g_string_truncate(line, 0);
    }
    g_string_append_len(engine->unparsed, at, end - at);
    pass_on(results);
    if (g_hash_table_size(engine->output.concluded) > concluded)
        engine->deadline = now() + engine->time_limit;
    return true;
}

static char *reason_to_stop(const struct engine *engine)
{
    if (cleanup_deferred_signal())
        return g_strdup("was interrupted");
    if (engine->unparsed->len > STREAM_LINE_LIMIT)
        return g_strdup("printed a line longer than the limit of 64 MiB");
    if (engine->output.bad_lines > MOST_BAD_LINES)
        return g_strdup("was stopped");
    if (now() > engine->deadline)
        return g_strdup_printf("timed out after %g s", engine->time_limit);
    return NULL;
}

static bool has_ended(const struct engine *engine, int patience_ms)
{
    return poll(&(struct pollfd){engine->process.ended, POLLIN}, 1, patience_ms) > 0;
}

/* An engine that is told to stop may still have finished findings to hand over. */
static void hear_out(struct engine *engine)
{
    kill(-engine->process.pid, SIGTERM);
    for (double until = now() + 1; now() < until;) {
        if (!listen_to(engine) && has_ended(engine, 5))
            break;
    }
}

static void finish(struct engine *engine, const GPtrArray *targets, const char *stopped_for)
{
    if (stopped_for)
        hear_out(engine);
    int wait_status = process_finish(&engine->process);
    for (double until = now() + 1; listen_to(engine) && now() < until;)
        continue;
    close_pipe(engine);

    g_autoptr(GString) results = g_string_new(NULL);
    g_autoptr(GString) rest = engine->unparsed;
    if (rest->len <= STREAM_LINE_LIMIT)
        engine_output_add_line(&engine->output, rest->str, rest->len, results);
    pass_on(results);

    g_autofree char *failure = stopped_for ? g_strdup(stopped_for) : process_failure(wait_status);
    engine_output_close(&engine->output, targets, failure, !stopped_for && WIFEXITED(wait_status));
    engine->running = false;
}

/* The cursor stays at the start of the line, so any other message overwrites it. */
static void show_progress(const struct engine *engines, size_t count, double seconds)
{
    struct winsize window;
    if (seconds < PROGRESS_AFTER_SECONDS || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) < 0)
        return;
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct engine *engine = engines; engine < engines + count; engine++) {
        if (engine->running && g_str_equal(engine->output.program, "run-fuzz"))
            return; /* it draws a bar of its own */
        if (engine->running)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", engine->output.program);
    }
    g_autofree char *line = g_strdup_printf("%.0f s, still running: %s", seconds, names->str);
    fprintf(stderr, "\033[K%.*s\r", (window.ws_col ? window.ws_col : 80) - 1,
            names->len ? line : "");
}

/* Sleeps until there is something to do. False when no engine runs. */
static bool await_news(const struct engine *engines, size_t count, int interruption)
{
    g_autofree struct pollfd *watched = g_new(struct pollfd, 2 * count + 1);
    nfds_t used = 0;
    watched[used++] = (struct pollfd){interruption, POLLIN};
    for (const struct engine *engine = engines; engine < engines + count; engine++) {
        if (engine->running) {
            watched[used++] = (struct pollfd){engine->pipe, POLLIN};
            watched[used++] = (struct pollfd){engine->process.ended, POLLIN};
        }
    }
    if (used > 1)
        poll(watched, used, TICK_MS);
    return used > 1;
}

void fan_out(const GPtrArray *targets, const GPtrArray *commands)
{
    int interruption = cleanup_defer_signals();
    g_autoptr(GString) input = g_string_new(NULL);
    FOR_EACH (const cJSON, target, targets)
        json_print_line(input, target);

    size_t count = commands->len;
    g_autofree struct engine *engines = g_new0(struct engine, count);
    double started = now();
    for (size_t i = 0; i < count; i++)
        start(&engines[i], commands->pdata[i], input, targets);

    while (await_news(engines, count, interruption)) {
        for (struct engine *engine = engines; engine < engines + count; engine++) {
            if (!engine->running)
                continue;
            listen_to(engine);
            bool ended = has_ended(engine, 0);
            g_autofree char *reason = ended ? NULL : reason_to_stop(engine);
            if (ended || reason)
                finish(engine, targets, reason);
        }
        show_progress(engines, count, now() - started);
    }
}
