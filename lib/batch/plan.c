#include "batch/plan.h"

#include "batch/job.h"
#include "batch/journal.h"
#include "stream/stream.h"
#include "sys/file.h"
#include "sys/list.h"
#include "toolchain/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static void save(const struct plan *plan, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(plan->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
}

/* The "/./" tells GNU parallel which part of the path to keep on another host. */
static void add_job(const struct plan *plan, const char *key, const cJSON *target)
{
    g_autoptr(cJSON) job = job_new(key, target, plan->options, plan->travels);
    g_autofree char *text = json_print(job);
    journal_forget(plan->journal, key);
    save(plan, key, text);
    printf("%s/./%s\n", plan->folder, key);
}

void plan_make(const struct plan *plan)
{
    journal_expire(plan->journal);
    g_autoptr(GHashTable) planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    for (cJSON *record; (record = reader_next(reader)); cJSON_Delete(record)) {
        if (record_kind(record) == KIND_TARGET) {
            char *key = journal_key(record, plan->settings);
            if (!g_hash_table_add(planned, key))
                continue;
            if (!plan->reuses || !journal_has(plan->journal, key))
                add_job(plan, key, record);
            json_set_string(record, "journal", key);
        }
        json_print_line(listing, record);
    }
    save(plan, "plan", listing->str);
}

static void keep(const struct plan *plan, const char *key, const GString *result, bool complete)
{
    g_autofree char *name = g_strconcat(key, ".incomplete", NULL);
    if (result->len && !(complete && journal_put(plan->journal, key, result)))
        save(plan, name, result->str);
}

static void hear_jobs(const struct plan *plan)
{
    char key[KEY_LENGTH + 1] = "";
    g_autoptr(GString) result = g_string_new(NULL);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        g_strchomp(line);
        if (g_str_has_prefix(line, "begin ") && journal_is_key(line + strlen("begin "))) {
            g_strlcpy(key, line + strlen("begin "), sizeof key);
            g_string_truncate(result, 0);
        } else if (g_str_has_prefix(line, "end ") && *key) {
            keep(plan, key, result, g_str_equal(line, "end 0"));
            *key = '\0';
        } else if (*line) {
            g_string_append_c(g_string_append(result, line), '\n');
        }
    }
    free(line);
}

static void write_result(const struct plan *plan, cJSON *target)
{
    const char *key = json_text(target, "journal");
    g_autofree char *incomplete = g_strconcat(plan->folder, "/", key, ".incomplete", NULL);
    g_autoptr(GString) result = file_read(incomplete, G_MAXSSIZE, NULL);
    if (result || (result = journal_get(plan->journal, key))) {
        stream_write_bytes(result->str, result->len);
        return;
    }
    json_remove(target, "journal");
    stream_write(target);
    stream_conclude(stage_failure_new(json_text(target, "target"), "batch",
                                      "was not audited, since its job did not finish"));
}

void plan_collect(const struct plan *plan)
{
    hear_jobs(plan);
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
