#include "batch/plan.h"

#include "batch/inputs.h"
#include "batch/job.h"
#include "batch/journal.h"
#include "stream/stream.h"
#include "sys/file.h"

#include <unistd.h>

static void save(const struct plan *plan, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(plan->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
}

static GString *load(const struct plan *plan, const char *name)
{
    g_autofree char *path = g_build_filename(plan->folder, name, NULL);
    return file_read(path, G_MAXSSIZE, NULL);
}

GString *plan_load_result(const struct plan *plan, const char *key)
{
    g_autofree char *name = g_strconcat(key, ".result", NULL);
    return load(plan, name);
}

void plan_save_result(const struct plan *plan, const char *key, const GString *stream)
{
    g_autofree char *name = g_strconcat(key, ".result", NULL);
    save(plan, name, stream->str);
}

static bool take_from_journal(const struct plan *plan, const char *key)
{
    bool may = plan->reuses || plan->resumes;
    g_autoptr(GString) earlier = may ? journal_get(plan->journal, key) : NULL;
    if (earlier)
        plan_save_result(plan, key, earlier);
    return earlier != NULL;
}

/* The earlier result goes, or resuming this batch would bring back what it was run to replace. */
static void add_job(const struct plan *plan, const char *key, const cJSON *job)
{
    g_autofree char *text = json_print(job);
    journal_forget(plan->journal, key);
    save(plan, key, text);
    printf("%s/%s\n", plan->folder, key);
}

/* The options are saved with the stamp, since the collector is not given them. */
static void save_settings(const struct plan *plan)
{
    g_autofree char *stamp = settings_stamp(plan->options);
    g_autoptr(GVariant) settings = g_variant_new("(s^aay)", stamp, plan->options);
    g_autofree char *text = g_variant_print(settings, FALSE);
    save(plan, "settings", text);
}

bool plan_settings_hold(const struct plan *plan)
{
    g_autoptr(GString) text = load(plan, "settings");
    g_autoptr(GVariant) settings =
        text ? g_variant_parse(G_VARIANT_TYPE("(saay)"), text->str, NULL, NULL, NULL) : NULL;
    if (!settings)
        return false;
    const char *planned;
    g_auto(GStrv) options = NULL;
    g_variant_get(settings, "(&s^aay)", &planned, &options);
    g_autofree char *present = settings_stamp(options);
    return g_str_equal(planned, present);
}

void plan_make(const struct plan *plan)
{
    journal_expire(plan->journal);
    save_settings(plan);
    g_autofree char *digest = settings_digest(plan->options);
    g_autofree char *settings = g_strconcat(digest, plan->settings, NULL);

    size_t jobs = 0;
    g_autoptr(GHashTable) planned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    for (cJSON *record; (record = reader_next(reader)); cJSON_Delete(record)) {
        if (record_kind(record) == KIND_TARGET) {
            g_autoptr(cJSON) job = job_new(record, plan->options, settings, plan->travels);
            const char *key = json_text(job, "key");
            if (!g_hash_table_add(planned, g_strdup(key)))
                continue;
            if (!take_from_journal(plan, key)) {
                add_job(plan, key, job);
                jobs++;
            }
            json_set_string(record, "journal", key);
        }
        json_print_line(listing, record);
    }
    save(plan, "plan", listing->str);
    if (plan->resumes)
        fprintf(stderr, "batch: resuming, with %zu left to audit\n", jobs);
}
