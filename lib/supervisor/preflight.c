#include "supervisor/preflight.h"

#include "supervisor/foreground.h"
#include "supervisor/lookup.h"
#include "sys/arguments.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/paths.h"
#include "sys/process.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static void spare_audited_files(const struct command_line *line)
{
    struct stat report, audited;
    if (!line->output || stat(line->output, &report) < 0)
        return;
    FOR_EACH (const char, path, line->paths) {
        if (stat(path, &audited) == 0 && audited.st_dev == report.st_dev &&
            audited.st_ino == report.st_ino)
            die(EXIT_UNUSABLE, "will not write the report over what is audited: %s", path);
    }
}

/* Runs our own `command` on no input: a user's replacement need not know `flag`. */
static void ask(const char *command, const char *flag, const GPtrArray *options)
{
    g_autofree char *relative = g_build_filename("bin", command, NULL);
    g_autofree char *program = product_path(relative);
    g_autoptr(GPtrArray) words = arguments_new(program, flag, NULL);
    if (options)
        arguments_add_all(words, options);
    int nothing = memory_file(NULL, 0);
    int code = foreground_run(words, nothing, -1);
    close(nothing);
    if (cleanup_deferred_signal())
        cleanup_and_die_of(cleanup_deferred_signal());
    if (code)
        exit(code == EXIT_UNUSABLE ? code : EXIT_INCOMPLETE);
}

static bool may_ask_a_model(const struct command_line *line, const GPtrArray *engines)
{
    bool asks = !line->no_verify;
    FOR_EACH (const char, engine, engines)
        asks |= lookup_asks_a_model(engine);
    return asks && preflight_has_endpoint();
}

bool preflight_has_endpoint(void)
{
    return setting("AUDITAI_API_KEY") || setting("AUDITAI_API_BASE") || setting("MIMO_API_KEY") ||
           setting("MIMO_API_BASE");
}

static void check_execution(const struct command_line *line, const GPtrArray *engines)
{
    bool runs_code = line->proves;
    FOR_EACH (const char, engine, engines)
        runs_code |= g_str_has_prefix(engine, "run-fuzz");

    if (line->writes_tests && !line->proves)
        die(EXIT_UNUSABLE, "--tests needs --prove");
    if (line->steers_search && !runs_code)
        die(EXIT_UNUSABLE, "--effort, --seed and --setup need --prove");
    if (line->proves && line->has_hosts && setting("AUDITAI_TESTS"))
        die(EXIT_UNUSABLE, "--tests cannot collect tests from other hosts");
    if (!runs_code)
        return;

    /* The folder of a batch holds one for each job, which that job checks. */
    g_autofree char *tests = g_strdup(setting("AUDITAI_TESTS"));
    bool is_checked = line->proves && line->pipeline == PIPELINE_DETECT;
    if (tests && line->proves && !is_checked && g_mkdir_with_parents(tests, 0777) != 0)
        die(EXIT_UNUSABLE, "cannot write tests in %s: %s", tests, g_strerror(errno));
    g_setenv("AUDITAI_TESTS", tests && is_checked ? tests : "", TRUE);
    ask("prove", "--check", NULL);
    g_setenv("AUDITAI_TESTS", tests && line->proves ? tests : "", TRUE);
}

void preflight(const struct command_line *line, const GPtrArray *engines)
{
    if (line->since && line->has_baseline)
        die(EXIT_UNUSABLE, "--since makes its own baseline; give it or --baseline, not both");
    if (line->since && line->records)
        die(EXIT_UNUSABLE, "--since needs paths, and cannot be used with --targets");
    spare_audited_files(line);
    process_timeout();
    setting_number("AUDITAI_MAX_STEPS", 0);
    if (may_ask_a_model(line, engines))
        ask("verify", "--check", NULL);
    check_execution(line, engines);
    if (setting("AUDITAI_TYPES"))
        ask("llm-ta", NULL, NULL);
    if (line->for_targets->len)
        ask("targets", "--check", line->for_targets);
    if (line->for_report->len && lookup_is_built_in("report"))
        ask("report", "--check", line->for_report);
}
