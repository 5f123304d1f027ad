#include "batch/job.h"

#include "batch/parcel.h"
#include "stream/stream.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/paths.h"
#include "sys/process.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

cJSON *job_new(const char *key, const cJSON *target, char **options, bool travels)
{
    cJSON *job = cJSON_CreateObject();
    json_set_string(job, "key", key);
    json_set(job, "target", cJSON_Duplicate(target, true));
    cJSON *words = json_set(job, "options", cJSON_CreateArray());
    for (; options && *options; options++)
        json_append_string(words, *options);
    if (travels)
        json_set(job, "parcel", parcel_make(target));
    return job;
}

/* The batch's own report decides what is suppressed, and names the failures. */
static struct outcome *detect(const cJSON *job, const cJSON *target)
{
    g_autofree char *program = product_path("bin/detect");
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, program, "--format=ndjson", "--no-ignore", "--targets=-", NULL);
    const cJSON *option;
    cJSON_ArrayForEach (option, json_get(job, "options")) {
        if (cJSON_IsString(option))
            g_strv_builder_add(words, option->valuestring);
    }
    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_autofree char *line = json_print(target);
    return process_run(&(struct command){.argv = (const char *const *)argv,
                                         .input = line,
                                         .input_length = strlen(line),
                                         .shares_stderr = true,
                                         .time_limit = INFINITY});
}

static void write_translated(const cJSON *job, const char *folder, const GString *stream)
{
    int fd = memory_file(stream->str, stream->len);
    g_autoptr(GPtrArray) records = stream_read_all(fd, "the audit's output");
    close(fd);
    FOR_EACH (cJSON, record, records) {
        parcel_translate(json_get(job, "parcel"), folder, record);
        g_autoptr(cJSON) original = NULL;
        if (record_kind(record) == KIND_TARGET) {
            original = cJSON_Duplicate(json_get(job, "target"), true);
            json_set(original, "engines", cJSON_Duplicate(json_get(record, "engines"), true));
        }
        stream_write(original ? original : record);
    }
}

/* A file that the sender could not read arrives empty, and must not pass for a sound one. */
static bool write_problems(const cJSON *target)
{
    const cJSON *problem;
    cJSON_ArrayForEach (problem, json_get(target, "problems")) {
        g_autoptr(cJSON) status =
            stage_failure_new(json_text(target, "target"), "targets", problem->valuestring);
        stream_write(status);
    }
    return json_get(target, "problems") != NULL;
}

static int audit_parcel(const cJSON *job)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = scratch_folder(&error);
    g_autofree char *folder = scratch ? realpath(scratch, NULL) : NULL;
    g_autoptr(cJSON) copy = folder ? parcel_open(json_get(job, "parcel"), folder, &error) : NULL;
    if (!copy)
        die(EXIT_INCOMPLETE, "%s", error ? error->message : "the temporary folder has gone");
    g_autoptr(Outcome) outcome = detect(job, copy);
    write_translated(job, folder, outcome->output);
    return write_problems(json_get(job, "target")) ? EXIT_INCOMPLETE : outcome->code;
}

static int audit_in_place(const cJSON *job)
{
    g_autoptr(Outcome) outcome = detect(job, json_get(job, "target"));
    stream_write_bytes(outcome->output->str, outcome->output->len);
    return outcome->code;
}

void job_run(const cJSON *job)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* with GNU parallel killed, the result would go nowhere */
    g_autofree char *begin = g_strdup_printf("\nbegin %s\n", json_text(job, "key"));
    stream_write_bytes(begin, strlen(begin));
    int code = json_get(job, "parcel") ? audit_parcel(job) : audit_in_place(job);
    g_autofree char *end = g_strdup_printf("\nend %d\n", code);
    stream_write_bytes(end, strlen(end));
}
