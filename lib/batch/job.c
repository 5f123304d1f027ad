#include "batch/job.h"

#include "batch/inputs.h"
#include "batch/snapshot.h"
#include "stream/stream.h"
#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/process.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* What options of detect set, and so must hold on every host. The rest of a host's environment,
 * its keys and folders above all, is its own. */
static const char *const CARRIED[] = {"AUDITAI_ACCEPT_GAPS", "AUDITAI_DEEP",    "AUDITAI_DRY_RUN",
                                      "AUDITAI_MAX_STEPS",   "AUDITAI_NO_DOCS", "AUDITAI_TIMEOUT",
                                      "AUDITAI_TYPES"};

/* The sources are read anew for the journey, so the key has to stand for that very copy. */
static void pack(cJSON *job, const cJSON *target, GChecksum *key)
{
    g_autofree char *copy = json_print(json_set(job, "snapshot", snapshot_make(target)));
    key_add(key, copy);
    g_autofree char *here = g_get_current_dir();
    json_set_string(job, "directory", here);
    cJSON *environment = json_set(job, "environment", cJSON_CreateObject());
    for (size_t i = 0; i < G_N_ELEMENTS(CARRIED); i++)
        json_set_string(environment, CARRIED[i], setting(CARRIED[i]));
}

cJSON *job_new(const cJSON *target, char **options, const char *settings, bool travels)
{
    g_autofree char *stamp = NULL;
    g_autofree char *digest = target_digest(target, &stamp);
    g_autoptr(GChecksum) key = key_new("batch");
    key_add(key, settings);
    key_add(key, digest);

    cJSON *job = cJSON_CreateObject();
    json_set_string(job, "stamp", stamp);
    json_set(job, "target", cJSON_Duplicate(target, true));
    cJSON *words = json_set(job, "options", cJSON_CreateArray());
    for (; *options; options++)
        json_append_string(words, *options);
    if (travels)
        pack(job, target, key);
    json_set_string(job, "key", g_checksum_get_string(key));
    return job;
}

/* Targets differ in their compilers and imports, so each gets a Foundry project of its own. */
static char *tests_option(const char *folder, const char *target)
{
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, target, -1);

    if (g_str_has_suffix(name, ".sol"))
        *strrchr(name, '.') = '\0';
    g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    return g_strdup_printf("--tests=%s/%.60s-%.8s", folder, name, digest);
}

/* The batch's own report decides what is suppressed, and names the failures. */
static struct outcome *detect(const cJSON *job, const cJSON *target)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "detect", "--format=ndjson", "--no-ignore", "--targets=-", NULL);
    const cJSON *option;
    cJSON_ArrayForEach (option, json_get(job, "options")) {
        if (cJSON_IsString(option))
            g_strv_builder_add(words, option->valuestring);
    }
    if (setting("AUDITAI_TESTS") && json_has_string(json_get(job, "options"), "--prove")) {
        g_autofree char *tests =
            tests_option(setting("AUDITAI_TESTS"), json_text(target, "target"));
        g_strv_builder_add(words, tests);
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
        snapshot_translate(json_get(job, "snapshot"), folder, record);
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

static int audit_snapshot(const cJSON *job)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CARRIED); i++) {
        const char *value = json_string(json_get(job, "environment"), CARRIED[i]);
        if (value)
            g_setenv(CARRIED[i], value, TRUE);
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *scratch = scratch_folder(&error);
    g_autofree char *folder = scratch ? realpath(scratch, NULL) : NULL;
    g_autoptr(cJSON) copy =
        folder ? snapshot_open(json_get(job, "snapshot"), folder, &error) : NULL;
    if (!copy)
        die(EXIT_INCOMPLETE, "%s", error ? error->message : "the temporary folder has gone");
    g_autoptr(Outcome) outcome = detect(job, copy);
    write_translated(job, folder, outcome->output);
    return write_problems(json_get(job, "target")) ? EXIT_INCOMPLETE : outcome->code;
}

static bool is_as_planned(const cJSON *job)
{
    g_autofree char *stamp = NULL;
    g_free(target_digest(json_get(job, "target"), &stamp));
    return json_is(job, "stamp", stamp);
}

/* The engines read the files for themselves, so the result is the planned one only if none of the
 * files was written to between the plan and the end of the audit. */
static int audit_in_place(const cJSON *job)
{
    const cJSON *target = json_get(job, "target");
    bool began_as_planned = is_as_planned(job);
    g_autoptr(Outcome) outcome = detect(job, target);
    stream_write_bytes(outcome->output->str, outcome->output->len);
    if (began_as_planned && is_as_planned(job))
        return outcome->code;
    g_autoptr(cJSON) status = stage_failure_new(
        json_text(target, "target"), "batch",
        "its files changed while the batch ran, so another version may have been audited");
    stream_write(status);
    return EXIT_INCOMPLETE;
}

/* Of the jobs that may travel, those that ':' runs stay in the batch's folder and environment. */
static bool has_travelled(const cJSON *job)
{
    g_autofree char *here = g_get_current_dir();
    return json_get(job, "snapshot") &&
           !(setting("AUDITAI_WORKERS") && json_is(job, "directory", here));
}

void job_run(const cJSON *job)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* with GNU parallel killed, the result would go nowhere */
    g_autofree char *begin = g_strdup_printf("\nbegin %s\n", json_text(job, "key"));
    stream_write_bytes(begin, strlen(begin));
    int code = has_travelled(job) ? audit_snapshot(job) : audit_in_place(job);
    g_autofree char *end = g_strdup_printf("\nend %d\n", code);
    stream_write_bytes(end, strlen(end));
}
