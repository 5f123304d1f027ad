/* Runs a tool over the units of a target. Code that the tool cannot digest, or on which it runs out
 * of time or memory, is narrowed down, so that it costs only itself and its importers. */
#include "engines/engine.h"

#include "compile/plan.h"
#include "compile/relatives.h"
#include "engines/findings.h"
#include "stream/stream.h"
#include "sys/cache.h"
#include "sys/list.h"
#include "sys/process.h"
#include "sys/text.h"

#include <string.h>

struct run {
    const struct engine *engine;
    const GChecksum *tool_key;
    GPtrArray *tasks;
    GHashTable *keys;    /* of the tasks so far */
    GHashTable *covered; /* the sources of the tasks that have results */
};

void task_succeed(struct task *task, cJSON *answer)
{
    g_autofree char *text = json_print(answer);

    task->answer = answer;
    cache_put(task->key, text, strlen(text));
}

void task_fail(struct task *task, const char *failure)
{
    task->failure = g_strdup(failure);
}

static void task_free(struct task *task)
{
    g_ptr_array_unref(task->sources);
    g_ptr_array_unref(task->audited);
    cJSON_Delete(task->answer);
    g_free(task->key);
    g_free(task->failure);
    g_free(task);
}

static void add_task(struct run *run, const struct unit *unit, GPtrArray *sources)
{
    g_autoptr(GChecksum) key = g_checksum_copy(run->tool_key);

    key_add(key, unit->key);
    FOR_EACH (const struct source, source, sources) {
        key_add(key, source->name);
        key_add(key, source->audited ? "audited" : "imported");
    }
    if (g_hash_table_contains(run->keys, g_checksum_get_string(key)))
        return;

    struct task *task = g_new(struct task, 1);
    *task = (struct task){unit, g_ptr_array_ref(sources), g_ptr_array_new(),
                          g_strdup(g_checksum_get_string(key))};
    FOR_EACH (struct source, source, sources)
        if (source->audited)
            g_ptr_array_add(task->audited, source);

    g_autoptr(GString) cached = cache_get(task->key);
    task->answer = cached ? json_parse(cached->str, cached->len, NULL) : NULL;
    g_hash_table_add(run->keys, task->key);
    g_ptr_array_add(run->tasks, task);
}

/* Whether all that it imports is known to be harmless, apart from files that import it in turn. */
static bool is_next_suspect(const struct run *run, const struct root *root)
{
    FOR_EACH (const struct source, source, root->closure) {
        if (!source->audited || g_hash_table_contains(run->covered, source))
            continue;

        g_autoptr(Root) imported = root_new(source);
        if (imported->closure->len < root->closure->len)
            return false;
    }
    return true;
}

/* Tries the files of a failed task apart, from the imported to the importers. A file that makes the
 * tool hang then does so once more, and not once for each file that imports it. */
static void narrow(struct run *run, const struct task *task)
{
    FOR_EACH (const struct source, source, task->audited) {
        if (g_hash_table_contains(run->covered, source))
            continue;

        g_autoptr(Root) root = root_new(source);
        if (is_next_suspect(run, root))
            add_task(run, task->unit, root->closure);
    }
}

/* So that no core is left with a long task when the others are done. */
static int largest_first(const void *a, const void *b)
{
    const struct task *const *left = a, *const *right = b;

    return COMPARE((*right)->unit->output->len, (*left)->unit->output->len);
}

static void answer_from(struct run *run, guint first)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    for (guint i = first; i < run->tasks->len; i++)
        if (!((struct task *)run->tasks->pdata[i])->answer)
            g_ptr_array_add(open, run->tasks->pdata[i]);
    g_ptr_array_sort(open, largest_first);
    if (open->len > 0)
        run->engine->analyse(open);

    FOR_EACH (const struct task, task, run->tasks)
        if (json_get(task->answer, "results"))
            FOR_EACH (struct source, source, task->audited)
                g_hash_table_add(run->covered, source);
}

static void answer_all(struct run *run)
{
    g_autoptr(GTimer) timer = g_timer_new();
    guint whole_units = run->tasks->len;

    for (guint done = 0; done < run->tasks->len;) {
        answer_from(run, done);
        done = run->tasks->len;

        /* fan-out ends an engine after four time limits, and what was found would be lost. */
        if (g_timer_elapsed(timer, NULL) > 3 * process_timeout())
            break;
        for (guint i = 0; i < whole_units; i++)
            narrow(run, run->tasks->pdata[i]);
    }
}

static void add_reason(GPtrArray *reasons, char *reason)
{
    if (g_ptr_array_find_with_equal_func(reasons, reason, g_str_equal, NULL))
        g_free(reason);
    else
        g_ptr_array_add(reasons, reason);
}

/* Why the smallest task with this source got no results; NULL if any task did. */
static const char *cause_of_gap(const struct run *run, const struct source *source)
{
    const char *cause = NULL;

    if (g_hash_table_contains(run->covered, source))
        return NULL;
    FOR_EACH (const struct task, task, run->tasks)
        if (g_ptr_array_find(task->audited, source, NULL))
            cause = task->failure ? task->failure : json_text(task->answer, "error");
    return cause;
}

static void explain_gaps(const struct run *run, const struct target *target, GPtrArray *reasons)
{
    g_autoptr(cJSON) files_by_cause = cJSON_CreateObject();
    const cJSON *files, *item;

    FOR_EACH (const struct source, source, target->sources) {
        const char *cause = cause_of_gap(run, source);

        if (cause && !json_get(files_by_cause, cause))
            cJSON_AddArrayToObject(files_by_cause, cause);
        if (cause)
            json_append_string(json_get(files_by_cause, cause), source_label(source));
    }
    cJSON_ArrayForEach (files, files_by_cause) {
        GString *reason = g_string_new(NULL);

        g_string_printf(reason, "%s %s (left out: ", run->engine->name, files->string);
        cJSON_ArrayForEach (item, files)
            g_string_append_printf(reason, "%s%s", item->valuestring, item->next ? ", " : ")");
        add_reason(reasons, g_string_free(reason, false));
    }

    FOR_EACH (const struct task, task, run->tasks) {
        const cJSON *problems = json_get(task->answer, "problems");

        cJSON_ArrayForEach (item, problems)
            add_reason(reasons, g_strjoin(" ", run->engine->name, item->valuestring, NULL));
    }
}

static cJSON *status_of(const struct engine *engine, const struct target *target, enum state state,
                        GPtrArray *reasons)
{
    g_ptr_array_add(reasons, NULL);

    g_autofree char *joined = g_strjoinv("\n", (char **)reasons->pdata);
    g_autofree char *reason = text_printable(joined);
    return status_new(target->name, engine->family, state, *reason ? reason : NULL);
}

static cJSON *with_compilers(cJSON *status, const struct build *build)
{
    cJSON *compilers = json_set(status, "compilers", cJSON_CreateArray());

    FOR_EACH (const struct unit, unit, build->units)
        if (!json_has_string(compilers, unit->version))
            json_append_string(compilers, unit->version);
    return status;
}

static void audit(const struct engine *engine, const GChecksum *tool_key,
                  const struct target *target)
{
    g_autoptr(Build) build = compile_target_while(target, engine->warm_up);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func((GDestroyNotify)task_free);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    struct run run = {engine, tool_key, tasks, keys, covered};
    const char *declined = NULL;
    bool analysed = false;

    FOR_EACH (const struct unit, unit, build->units) {
        const char *why = engine->declines ? engine->declines(version_parse(unit->version)) : NULL;

        if (why)
            declined = why;
        else
            add_task(&run, unit, unit->sources);
    }
    answer_all(&run);

    g_autoptr(GPtrArray) findings = findings_from_tasks(engine, target, tasks);
    drop_out_of_scope(findings, target);
    stream_write_all(findings);

    if (build->problem)
        add_reason(reasons, g_strdup(build->problem));
    explain_gaps(&run, target, reasons);
    FOR_EACH (const struct task, task, tasks)
        analysed |= json_get(task->answer, "results") != NULL;

    enum state state = reasons->len > 0 ? (analysed ? STATE_PARTIAL : STATE_FAILED)
                                        : (analysed ? STATE_OK : STATE_SKIPPED);
    if (declined && state < STATE_PARTIAL)
        add_reason(reasons,
                   g_strconcat(analysed ? "some files were skipped: " : "", declined, NULL));
    stream_conclude(with_compilers(status_of(engine, target, state, reasons), build));
}

void engine_run(const struct engine *engine, const GPtrArray *targets)
{
    g_autoptr(GChecksum) tool_key = key_new(engine->family);
    g_autoptr(GError) error = NULL;

    engine->locate(tool_key, &error);

    FOR_EACH (const struct target, target, targets) {
        const char *problem = target->problem ? target->problem : error ? error->message : NULL;
        g_autoptr(Target) wider = problem ? NULL : target_with_relatives(target);

        if (problem)
            stream_conclude(status_new(target->name, engine->family, STATE_FAILED, problem));
        else
            audit(engine, tool_key, wider ? wider : target);
    }
    if (engine->rest)
        engine->rest();
}
