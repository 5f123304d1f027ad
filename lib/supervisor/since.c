#include "supervisor/since.h"

#include "review/earlier.h"
#include "review/renames.h"
#include "stream/stream.h"
#include "supervisor/stage_options.h"
#include "sys/arguments.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/process.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static GPtrArray *read_from_start(int file, const char *name)
{
    lseek(file, 0, SEEK_SET);
    GPtrArray *records = stream_read_all(file, name);
    lseek(file, 0, SEEK_SET);
    return records;
}

static GString *lines_of(const GPtrArray *records)
{
    GString *lines = g_string_new(NULL);

    FOR_EACH (const cJSON, record, records)
        json_print_line(lines, record);
    return lines;
}

/* Gives the path of a temporary file. */
static char *save(const GPtrArray *records)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) lines = lines_of(records);
    g_autofree char *folder = scratch_folder(&error);
    char *path = folder ? g_build_filename(folder, "earlier.ndjson", NULL) : NULL;

    if (!path || !g_file_set_contents_full(path, lines->str, (gssize)lines->len,
                                           G_FILE_SET_CONTENTS_NONE, 0600, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
    return path;
}

/* Its messages are dropped: they would seem to be about the present, and name temporary paths. */
static GPtrArray *audit(const GPtrArray *targets, script_runner *run, const char *script)
{
    g_autoptr(GPtrArray) for_report = arguments_new("--format", "ndjson", NULL);
    g_autoptr(GString) lines = lines_of(targets);
    int input = memory_file(lines->str, lines->len), output = memory_file(NULL, 0);
    int messages = memory_file(NULL, 0), screen = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);

    stage_options_set("report", for_report);
    dup2(messages, STDERR_FILENO);
    run(script, input, output);
    dup2(screen, STDERR_FILENO);

    GPtrArray *records = read_from_start(output, "the audit of the revision");
    close(input);
    close(output);
    close(messages);
    close(screen);
    return records;
}

static void use_set_up(const char *path)
{
    g_setenv("AUDITAI_SETUP", path ? path : "", true);
}

static void respell(const GPtrArray *targets, const GPtrArray *records)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (cJSON, target, targets)
        g_hash_table_insert(by_name, (char *)json_text(target, "target"), target);
    FOR_EACH (cJSON, record, records) {
        const cJSON *target = g_hash_table_lookup(by_name, json_text(record, "target"));

        if (target) {
            renames_apply(json_get(target, "renames"), record);
            earlier_respell(target, record);
        }
    }
}

static void warn_of_gaps(const char *revision, const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records) {
        const char *reason = json_text(record, "reason");

        if (record_kind(record) == KIND_STATUS && status_is_failure(record)) {
            complain("the audit of %s is incomplete, so old findings may be shown as new: %.*s",
                     revision, (int)strcspn(reason, "\n"), reason);
            return;
        }
    }
}

static void add_number(cJSON *sums, const cJSON *number)
{
    cJSON *sum = json_get(sums, number->string);

    if (!sum)
        cJSON_AddItemToObject(sums, number->string, cJSON_Duplicate(number, false));
    else if (cJSON_IsNumber(sum))
        cJSON_SetNumberValue(sum, sum->valuedouble + number->valuedouble);
}

/* run-review passes this on, so that the report tells all that the run has cost. */
static void note_usage(cJSON *target, const GPtrArray *records)
{
    const cJSON *number;

    FOR_EACH (const cJSON, record, records)
        cJSON_ArrayForEach (number, json_get(record, "usage")) {
            cJSON *sums = json_get(target, "usage");

            add_number(sums ? sums : json_set(target, "usage", cJSON_CreateObject()), number);
        }
}

void since_prepare(struct command_line *line, int records, script_runner *run, const char *script)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) present = read_from_start(records, "the output of targets");
    g_autoptr(Earlier) earlier = earlier_new(present, line->since, line->for_targets, &error);
    if (!earlier)
        die(EXIT_UNUSABLE, "%s", error->message);

    const GPtrArray *targets = earlier->targets;
    /* Today's set-up imports today's code, whose new bugs would then pass for old ones. */
    g_autofree char *set_up = g_strdup(setting("AUDITAI_SETUP"));
    g_autofree char *set_up_then = set_up ? earlier_file(earlier, set_up) : NULL;

    use_set_up(set_up_then);
    g_autoptr(GPtrArray) found = targets->len ? audit(targets, run, script) : records_new();
    use_set_up(set_up);
    if (cleanup_deferred_signal())
        return;
    respell(targets, found);
    warn_of_gaps(line->since, found);
    if (targets->len)
        note_usage(targets->pdata[0], found);

    g_autofree char *saved_targets = save(targets), *baseline = save(found);
    g_setenv(EARLIER_TARGETS, saved_targets, true);
    arguments_add(line->for_report, "--still-open");
    arguments_add(line->for_report, "--baseline");
    arguments_add(line->for_report, baseline);
}
