#include "batch/collect.h"

#include "batch/journal.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "toolchain/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

struct collector {
    const struct plan *plan;
    long jobs, done;
    gint64 started;
    bool settings_changed;
};

/* The cursor stays at the start of the line, so any other message overwrites it. */
static void show_progress(const struct collector *collector)
{
    long done = collector->done, left = collector->jobs - done;
    if (!isatty(STDERR_FILENO) || collector->jobs <= 0)
        return;
    double seconds = (double)(g_get_monotonic_time() - collector->started) / G_USEC_PER_SEC;
    fprintf(stderr, "\033[K%ld%% %ld:%ld=%.0fs (done:left=time left)\r",
            100 * done / collector->jobs, done, left,
            done ? seconds * (double)left / (double)done : 0);
}

static bool settings_hold(struct collector *collector)
{
    if (collector->settings_changed)
        return false;
    collector->settings_changed = !plan_settings_hold(collector->plan);
    if (collector->settings_changed)
        complain("a file of your engines, stages, data or knowledge has changed, so no further "
                 "result is kept for --resume");
    return !collector->settings_changed;
}

static void keep(struct collector *collector, const char *key, const GString *result, bool complete)
{
    if (result->len && complete && settings_hold(collector))
        journal_put(collector->plan->journal, key, result);
    if (result->len)
        plan_save_result(collector->plan, key, result);
    collector->done++;
    show_progress(collector);
}

static void read_jobs(struct collector *collector)
{
    char key[KEY_LENGTH + 1] = "";
    g_autoptr(GString) result = g_string_new(NULL);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        g_strchomp(line);
        if (g_str_has_prefix(line, "jobs ") && !collector->jobs) {
            collector->jobs = strtol(line + strlen("jobs "), NULL, 10);
            collector->started = g_get_monotonic_time();
            show_progress(collector);
        } else if (g_str_has_prefix(line, "begin ") && journal_is_key(line + strlen("begin "))) {
            g_strlcpy(key, line + strlen("begin "), sizeof key);
            g_string_truncate(result, 0);
        } else if (g_str_has_prefix(line, "end ") && *key) {
            /* A user's copy of detect may have a gate, which a complete audit can fail. */
            keep(collector, key, result, g_str_equal(line, "end 0") || g_str_equal(line, "end 1"));
            *key = '\0';
        } else if (*line) {
            g_string_append_c(g_string_append(result, line), '\n');
        }
    }
    free(line);
    if (collector->jobs && isatty(STDERR_FILENO))
        fputs("\033[K", stderr);
}

static void write_result(const struct plan *plan, cJSON *target)
{
    g_autoptr(GString) result = plan_load_result(plan, json_text(target, "journal"));
    if (result) {
        stream_write_bytes(result->str, result->len);
        return;
    }
    json_remove(target, "journal");
    stream_write(target);
    stream_conclude(stage_failure_new(json_text(target, "target"), "batch",
                                      "was not audited, since its job did not finish"));
}

void collect_results(const struct plan *plan)
{
    read_jobs(&(struct collector){.plan = plan});
    g_autofree char *workers = g_build_filename(plan->folder, "workers", NULL);
    workers_dismiss(workers);

    g_autofree char *path = g_build_filename(plan->folder, "plan", NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        die(EXIT_UNUSABLE, "%s cannot be read: %s", path, g_strerror(errno));

    g_autoptr(GPtrArray) records = stream_read_all(fd, path);
    close(fd);
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET)
            write_result(plan, record);
        else
            stream_write(record);
    }
}
