/* Aderyn, run on a staged copy that holds none of the project's configuration. It insists on
 * running a compiler itself, so it is given lib/toolchain/solc-stub, which replays our compilation:
 *
 *   - the build that `auditai setup` makes finds the stub as its only compiler, in a private HOME;
 *   - newer releases ask FOUNDRY_SOLC for its version, and run that version from a private HOME;
 *   - an older release that the user built uses the compilers of svm, as it always does. */
#include "engines/aderyn.h"

#include "engines/aderyn_report.h"
#include "engines/aderyn_stage.h"
#include "solidity/pragma.h"
#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/process.h"
#include "toolchain/install.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define REPORT_LIMIT (512 * MEGABYTE)
#define RUST_PANIC 101

char *aderyn_program(void)
{
    g_autofree char *version = tool_pinned_version("aderyn");
    char *on_path = tool_on_path("aderyn");

    if (on_path || !tool_is_installed("aderyn", version))
        return on_path;
    return tool_path("aderyn", version, "bin/aderyn");
}

static bool locate(GChecksum *key, GError **error)
{
    g_autofree char *program = aderyn_program();

    if (!program)
        return fail(error, "Aderyn is not installed; run: auditai setup");
    key_add_stamp(key, program);
    key_add_stamp(key, "/proc/self/exe"); /* which adapts the AST and reads the report */
    return true;
}

static const char *declines(gint64 solc_version)
{
    return solc_version < VERSION(0, 4, 12) ? "Aderyn cannot read Solidity before 0.4.12" : NULL;
}

static bool holds_text(const char *program, const char *text)
{
    g_autoptr(GMappedFile) code = g_mapped_file_new(program, false, NULL);

    return code && memmem(g_mapped_file_get_contents(code), g_mapped_file_get_length(code), text,
                          strlen(text));
}

/* The list of compilers that Aderyn was built with lies in the program as text. */
static bool trusts_stub(const char *program, const char *stub)
{
    g_autoptr(GString) script = file_read(stub, MEGABYTE, NULL);
    g_autofree char *sum =
        script ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, script->str, -1) : NULL;

    return sum && holds_text(program, sum);
}

static bool link_stub(const char *home, const char *stub, const char *version, GError **error)
{
    g_autofree char *folder = g_build_filename(home, ".svm", version, NULL);
    g_autofree char *path = g_strdup_printf("%s/solc-%s", folder, version);

    return (g_mkdir_with_parents(folder, 0700) == 0 && symlink(stub, path) == 0) ||
           fail(error, "cannot make %s: %s", path, g_strerror(errno));
}

static char **environment(const char *stage, const char *stub, bool private_home)
{
    const char *const settings[][2] = {
        {"AUDITAI_STAGE", stage},     {"FOUNDRY_SOLC", stub},           {"FOUNDRY_LIBS", "[]"},
        {"FOUNDRY_TEST", "no tests"}, {"FOUNDRY_SCRIPT", "no scripts"}, {"RUST_BACKTRACE", "0"},
    };
    char **envp = g_environ_unsetenv(g_get_environ(), "FOUNDRY_CONFIG");

    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        envp = g_environ_setenv(envp, settings[i][0], settings[i][1], true);
    /* Unoptimised, it overflows a thread's usual stack on a chain of 250 calls. */
    envp = g_environ_setenv(envp, "RUST_MIN_STACK", "67108864", true);
    return private_home ? g_environ_setenv(envp, "HOME", stage, true) : envp;
}

/* A panic in a detector or in reading the AST, as opposed to one in downloading or writing. */
static bool blames_code(const struct outcome *outcome)
{
    return outcome->code == RUST_PANIC && (strstr(outcome->errors->str, "aderyn_core") ||
                                           strstr(outcome->errors->str, "value: Error(\""));
}

static void read_outcome(struct task *task, const struct outcome *outcome, const char *report_path)
{
    if (outcome->failure) {
        g_autofree char *words = tool_last_words(outcome->errors->str);
        g_autofree char *failure = g_strconcat(outcome->failure, *words ? ": " : "", words, NULL);

        if (blames_code(outcome)) {
            cJSON *answer = cJSON_CreateObject();

            json_set_string(answer, "error", failure);
            task_succeed(task, answer);
        } else {
            task_fail(task, failure);
        }
        return;
    }

    g_autoptr(GString) text = file_read(report_path, REPORT_LIMIT, NULL);
    g_autoptr(cJSON) report = text ? json_parse(text->str, text->len, NULL) : NULL;
    cJSON *answer = aderyn_answer(report, task->audited);
    if (answer)
        task_succeed(task, answer);
    else
        task_fail(task, text ? "wrote an unreadable report" : "wrote no report");
}

static void analyse_one(struct task *task, const char *program, const char *stub, bool trusting,
                        bool newer)
{
    const char *version = trusting ? STUB_VERSION : task->unit->version;
    g_autoptr(GError) error = NULL;
    g_autofree char *stage = scratch_folder(&error);

    if (!stage || !aderyn_stage(task, stage, trusting, &error) ||
        !link_stub(stage, stub, version, &error)) {
        g_prefix_error(&error, "could not be given the code: ");
        task_fail(task, error->message);
        return;
    }

    g_autofree char *project = g_build_filename(stage, "project", NULL);
    g_autofree char *report = g_build_filename(stage, "report.json", NULL);
    g_auto(GStrv) envp = environment(stage, stub, trusting || newer);
    g_autoptr(Outcome) outcome = process_run(&(struct command){
        .argv = (const char *[]){program, project, "--src", ".", "--skip-update-check", "-o",
                                 report, NULL},
        .envp = (const char *const *)envp,
        .folder = project,
    });
    read_outcome(task, outcome, report);
    remove_tree(stage);
}

static void analyse(const GPtrArray *tasks)
{
    g_autofree char *program = aderyn_program();
    g_autofree char *stub = toolchain_path("solc-stub");
    bool trusting = trusts_stub(program, stub);
    bool newer = holds_text(program, "reentrancy-state-change"); /* a check that 0.1.9 lacks */

    FOR_EACH (struct task, task, tasks)
        analyse_one(task, program, stub, trusting, newer);
}

const struct engine aderyn_engine = {
    .family = "aderyn",
    .name = "Aderyn",
    .locate = locate,
    .declines = declines,
    .analyse = analyse,
    .absence_checks =
        (const char *const[]){"dead-code", "internal-function-used-once", "modifier-used-only-once",
                              "state-variable-could-be-constant",
                              "state-variable-could-be-immutable", "uninitialized-state-variable",
                              "unused-error", "unused-import", "unused-public-function",
                              "unused-state-variable", "useless-error", "useless-internal-function",
                              "useless-modifier", "useless-public-function", NULL},
};
