#include "supervisor/pipeline.h"

#include "stream/stream.h"
#include "supervisor/engine_choice.h"
#include "supervisor/foreground.h"
#include "supervisor/lookup.h"
#include "supervisor/pipeline_input.h"
#include "supervisor/preflight.h"
#include "supervisor/since.h"
#include "supervisor/stage_options.h"
#include "sys/arguments.h"
#include "sys/cleanup.h"
#include "sys/options.h"
#include "sys/paths.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static char *new_scratch_folder(void)
{
    char *folder = scratch_folder(NULL);
    if (!folder)
        die(EXIT_INCOMPLETE, "cannot make a folder in %s; set TMPDIR", g_get_tmp_dir());
    return folder;
}

static bool can_write_in(const char *folder)
{
    return g_mkdir_with_parents(folder, 0700) == 0 && access(folder, W_OK) == 0;
}

/* The engines meet in the cache, so a run that may not use the real one gets its own. */
static void choose_cache(const struct command_line *line)
{
    g_autofree char *cache = cache_path("");
    if (!line->no_cache && can_write_in(cache))
        return;
    if (!line->no_cache)
        complain("going on without the cache, since %s cannot be written", cache);
    g_autofree char *own = new_scratch_folder();
    g_setenv("AUDITAI_CACHE", own, TRUE);
}

/* All the processes of a run draw on one budget. */
static void open_ledger(void)
{
    if (!setting("AUDITAI_MAX_COST") || setting("AUDITAI_LEDGER"))
        return;
    g_autofree char *folder = new_scratch_folder();
    g_autofree char *ledger = g_build_filename(folder, "ledger", NULL);
    g_setenv("AUDITAI_LEDGER", ledger, TRUE);
}

static void instruct_detect(const struct command_line *line, const GPtrArray *engines)
{
    g_autoptr(GPtrArray) for_fan_out = arguments_new("--", NULL);
    arguments_add_all(for_fan_out, engines);
    stage_options_set("fan-out", for_fan_out);
    stage_set_skipped("refute", line->no_refute);
    stage_set_skipped("prove", !line->proves);
    stage_set_skipped("verify", line->no_verify);
}

/* An earlier result stands in for a new one unasked only if our own programs alone decided it,
 * and the job leaves no files behind. */
static bool is_repeatable(const struct command_line *line)
{
    static const char *const foreign[] = {
        "AUDITAI_PATH",    "AUDITAI_DATA",  "AUDITAI_KNOWLEDGE", "AUDITAI_EMBED_BASE",
        "AUDITAI_DRY_RUN", "AUDITAI_SETUP", "AUDITAI_TESTS"};
    for (size_t i = 0; i < G_N_ELEMENTS(foreign); i++) {
        if (setting(foreign[i]))
            return false;
    }
    return !line->own_engines->len && !line->has_hosts && !preflight_has_endpoint();
}

static void instruct_batch(const struct command_line *line)
{
    g_autofree char *folder = new_scratch_folder();
    g_autofree char *kept = cache_path("batch");
    g_autofree char *journal = can_write_in(kept) ? g_strdup(kept) : new_scratch_folder();

    g_autoptr(GPtrArray) for_plan = arguments_new("--folder", folder, "--journal", journal, NULL);
    if (is_repeatable(line))
        arguments_add(for_plan, "--reuse");
    if (line->resumes)
        arguments_add(for_plan, "--resume");
    if (line->has_hosts)
        arguments_add(for_plan, "--travel");
    arguments_add(for_plan, "--");
    arguments_add_all(for_plan, line->for_jobs);
    if (line->has_hosts && line->no_cache) /* the jobs on this host share the run's own cache */
        arguments_add(for_plan, "--no-cache");
    stage_options_set("batch-plan", for_plan);

    g_autoptr(GPtrArray) for_run = arguments_new("--folder", folder, NULL);
    arguments_add_all(for_run, line->for_batch_run);
    stage_options_set("batch-run", for_run);
}

/* Dying of the signal, rather than exiting, stops a loop or xargs that runs us. */
static void stop_if_interrupted(bool can_resume)
{
    if (!cleanup_deferred_signal())
        return;
    complain("interrupted, so the audit is incomplete%s",
             can_resume ? "; add --resume to go on" : "");
    cleanup_and_die_of(cleanup_deferred_signal());
}

/* A script without the right to be executed was started as `sh SCRIPT`. */
static int run_script(const char *script, int input, int output)
{
    g_autofree char *path = g_canonicalize_filename(script, NULL);
    g_autoptr(GPtrArray) words = arguments_new(path, "--supervised", NULL);
    if (access(path, X_OK) != 0)
        g_ptr_array_insert(words, 0, g_strdup("/bin/sh"));
    return foreground_run(words, input, output);
}

/* An engine has no report, and tells of a signal by its statuses. */
static int run_engine(struct command_line *line, const char *script)
{
    if (!line->paths->len && isatty(STDIN_FILENO))
        die(EXIT_UNUSABLE, "name a file or folder, or pipe in targets");
    open_ledger();
    struct found_targets found = {.records = -1};
    if (line->paths->len)
        found = pipeline_find_targets(line);
    int code = cleanup_deferred_signal() ? EXIT_INCOMPLETE : run_script(script, found.records, -1);
    if (cleanup_deferred_signal())
        return EXIT_INCOMPLETE;
    return found.any_unusable ? EXIT_UNUSABLE : code;
}

static int run_audit(struct command_line *line, const char *script)
{
    bool is_batch = line->pipeline == PIPELINE_BATCH;
    if (line->has_hosts && setting("AUDITAI_MAX_COST"))
        die(EXIT_UNUSABLE, "--max-cost cannot be shared by several hosts");
    g_autoptr(GPtrArray) engines = choose_engines(line);
    struct found_targets found = pipeline_read_input(line);
    if (line->no_verify) /* with it, a run of the static engines sends nothing */
        g_setenv("AUDITAI_NO_PROPOSALS", "1", TRUE);
    preflight(line, engines);

    choose_cache(line);
    open_ledger();
    g_setenv(FAN_OUT_LISTENS, "1", TRUE); /* the report names each failure, so no stage need */
    if (is_batch)
        instruct_batch(line);
    else
        instruct_detect(line, engines);

    if (!line->records)
        found = pipeline_find_targets(line);
    stop_if_interrupted(false);
    if (found.any_unusable && !found.any_usable)
        return EXIT_UNUSABLE;

    if (line->since) {
        /* The tests of a revision would import files that are soon gone. */
        stage_set_skipped("prove", true);
        since_prepare(line, found.records, run_script, script);
        stop_if_interrupted(false);
        arguments_add(engines, "run-review");
        instruct_detect(line, engines);
    }
    stage_options_set("report", line->for_report);

    int code = run_script(script, found.records, -1);
    stop_if_interrupted(is_batch && !line->no_cache);
    if (code > EXIT_INCOMPLETE && code != 128 + SIGPIPE)
        die(EXIT_INCOMPLETE, "report died with code %d, so the audit is incomplete", code);
    /* To a batch, a path that cannot be used is one more job that failed. */
    return found.any_unusable && !is_batch ? EXIT_UNUSABLE : code;
}

/* Else the file of targets would take a closed stream's number. Writing to these still fails. */
static void occupy_standard_streams(void)
{
    int fd;
    while ((fd = open("/dev/null", O_RDONLY)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);
}

int pipeline_run(struct command_line *line, const char *script)
{
    occupy_standard_streams();
    g_autofree char *commands = product_path("bin");
    g_setenv("AUDITAI_EXEC_PATH", commands, TRUE);
    lookup_prefer_commands();
    return line->pipeline == PIPELINE_MULTI_EXPERT ? run_engine(line, script)
                                                   : run_audit(line, script);
}
