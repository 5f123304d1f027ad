/* Slither, by way of lib/toolchain/slither_worker.py. It gets sources and AST over a socket and
 * never sees the project's folder, so no configuration there can reach it. */
#include "engines/engine.h"

#include "sys/cache.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/options.h"
#include "toolchain/install.h"
#include "toolchain/worker.h"

enum { MOST_WORKERS = 8, DEFAULT_MEGABYTES = 2048 };

static struct worker *workers[MOST_WORKERS];

/* 0 stands for no limit. */
static double memory_limit(void)
{
    return MIN(setting_number("AUDITAI_SLITHER_MEMORY", DEFAULT_MEGABYTES), G_MAXINT);
}

static char *installed_file(const char *file)
{
    g_autofree char *version = tool_pinned_version("slither");

    return tool_path("slither", version, file);
}

static bool locate(GChecksum *key, GError **error)
{
    static const char *const scripts[] = {
        "slither_analysis.py", "slither_ast.py",    "slither_gaps.py",   "slither_names.py",
        "slither_repairs.py",  "slither_syntax.py", "slither_tuning.py", "slither_worker.py",
    };
    g_autofree char *version = tool_pinned_version("slither");

    key_add(key, version);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(GString) script = toolchain_read(scripts[i]);

        key_add(key, script->str);
    }
    return tool_is_installed("slither", version) ||
           fail(error, "Slither %s is not installed; run: auditai setup", version);
}

static struct worker *worker_at(size_t index)
{
    if (!workers[index]) {
        g_autofree char *python = installed_file("venv/bin/python");
        g_autofree char *script = toolchain_path("slither_worker.py");

        /* Slither walks sets, whose order would otherwise change from run to run. */
        workers[index] = worker_hire(&(struct command){
            .argv = (const char *[]){python, "-B", "-s", script, NULL},
            .envp = (const char *[]){"PYTHONHASHSEED=0", "PYTHONUTF8=1", NULL},
        });
    }
    return workers[index];
}

static void warm_up(void)
{
    worker_at(0);
}

static void rest(void)
{
    for (size_t i = 0; i < MOST_WORKERS; i++)
        g_clear_pointer(&workers[i], worker_free);
}

static void ask(struct worker *worker, const struct task *task)
{
    g_autoptr(cJSON) header = cJSON_CreateObject();
    g_autoptr(GString) request = g_string_new(NULL);
    cJSON *texts = json_set(header, "sources", cJSON_CreateObject());
    cJSON *audited = json_set(header, "audited", cJSON_CreateArray());

    json_set_string(header, "version", task->unit->version);
    json_set_number(header, "megabytes", memory_limit());
    FOR_EACH (const struct source, source, task->audited)
        json_append_string(audited, source->name);
    FOR_EACH (const struct source, source, task->sources)
        json_set(texts, source->name, cJSON_CreateStringReference(source->text));
    json_print_line(request, header);
    g_string_append_len(request, task->unit->output->str, (gssize)task->unit->output->len);
    worker_send(worker, request->str, request->len);
}

static void fail_for_memory(struct task *task)
{
    g_autofree char *failure = g_strdup_printf(
        "ran out of memory; AUDITAI_SLITHER_MEMORY allows it %.0f MB", memory_limit());

    task_fail(task, failure);
}

static void hear(struct worker *worker, struct task *task)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) reply = worker_receive(worker, &error);
    g_autoptr(cJSON) answer = reply ? json_parse(reply->str, reply->len, NULL) : NULL;

    if (json_get(answer, "results") || json_get(answer, "error"))
        task_succeed(task, g_steal_pointer(&answer));
    else if (json_get(answer, "out_of_memory"))
        fail_for_memory(task);
    else
        task_fail(task, error ? error->message : "gave an unreadable answer");
}

/* Keeps one worker for each core busy. The busy ones are the first `busy` of `workers`. */
static void analyse(const GPtrArray *tasks)
{
    size_t width = MIN(tasks->len, MIN(g_get_num_processors(), MOST_WORKERS));
    struct task *doing[MOST_WORKERS];
    size_t next = 0, busy = 0;

    for (size_t i = 0; i < width; i++)
        worker_at(i);
    while (next < tasks->len || busy > 0) {
        if (busy == 0 || (next < tasks->len && busy < width)) {
            doing[busy] = tasks->pdata[next++];
            ask(workers[busy], doing[busy]);
            busy++;
            continue;
        }

        size_t done = worker_first_done(workers, busy--);
        struct worker *idle = workers[done];
        hear(idle, doing[done]);
        doing[done] = doing[busy];
        workers[done] = workers[busy];
        workers[busy] = idle;
    }
}

const struct engine slither_engine = {
    .family = "slither",
    .name = "Slither",
    .locate = locate,
    .warm_up = warm_up,
    .rest = rest,
    .analyse = analyse,
    .absence_checks = (const char *const[]){"dead-code", "external-function", NULL},
};
