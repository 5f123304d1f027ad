/* Works through the plan. When a slice is rejected, the roots that hold the error move on to their
 * next compiler and the rest go again without them, so a broken file costs only its importers. */
#include "compile/compile.h"

#include "compile/attempt.h"
#include "compile/choice.h"
#include "compile/plan.h"
#include "solidity/stage.h"
#include "sys/list.h"

#include <string.h>

enum { NAMES_SHOWN = 20, LINE_WIDTH = 100 };

struct job {
    struct campaign campaign;
    struct build *build;
    GHashTable *settled;  /* sources that are in a unit or left out */
    GHashTable *failures; /* struct solc -> why it broke down; it is not run again */
};

static void unit_free(struct unit *unit)
{
    g_free(unit->version);
    g_ptr_array_unref(unit->sources);
    g_ptr_array_unref(unit->audited);
    g_string_free(unit->output, true);
    g_free(unit->key);
    g_free(unit);
}

static void accept(struct job *job, const struct solc *solc, GPtrArray *sources,
                   struct attempt *attempt)
{
    struct unit *unit = g_new(struct unit, 1);

    *unit = (struct unit){
        .version = g_strdup(solc->name),
        .sources = g_ptr_array_ref(sources),
        .audited = g_ptr_array_new(),
        .output = g_steal_pointer(&attempt->output),
        .key = g_strdup(attempt->key),
        .solc = solc,
        .evm_version = attempt->evm_version,
    };
    FOR_EACH (struct source, source, sources) {
        g_hash_table_add(job->settled, source);
        if (source->audited)
            g_ptr_array_add(unit->audited, source);
    }
    g_ptr_array_add(job->build->units, unit);
}

static void note_problem(struct root *root, const char *text, int progress)
{
    if (root->problem && progress <= root->progress)
        return;
    g_free(root->problem);
    root->problem = g_strdup(text);
    root->progress = progress;
}

static void reject(struct root *root, const struct diagnostic *diagnostic)
{
    const struct solc *tried = g_ptr_array_steal_index(root->compilers, 0);

    note_problem(root, diagnostic->text, diagnostic->progress);
    for (guint i = root->compilers->len; diagnostic->is_grammar && i-- > 0;) {
        const struct solc *solc = root->compilers->pdata[i];

        if (solc_series(solc) == solc_series(tried) && solc->version < tried->version)
            g_ptr_array_remove_index(root->compilers, i);
    }
}

/* A clash between two files is reported in one of them, which may be sound by itself. */
static bool fails_alone(struct job *job, const struct solc *solc, const char *evm_version,
                        const struct source *source)
{
    g_autoptr(Root) root = root_new(source);
    g_autoptr(Attempt) attempt = attempt_compile(&job->campaign, solc, evm_version, root->closure);

    return attempt->diagnostics != NULL;
}

/* The roots that none of the errors can be laid on. */
static GPtrArray *reject_culprits(struct job *job, const struct solc *solc, const GPtrArray *roots,
                                  const GPtrArray *diagnostics)
{
    GPtrArray *rest = g_ptr_array_copy((GPtrArray *)roots, NULL, NULL);
    const char *evm_version = root_evm_version(roots->pdata[0]);
    g_autoptr(GHashTable) examined = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct diagnostic, diagnostic, diagnostics) {
        if (!diagnostic->source || !g_hash_table_add(examined, (void *)diagnostic->source) ||
            !fails_alone(job, solc, evm_version, diagnostic->source))
            continue;
        for (guint i = rest->len; i-- > 0;) {
            struct root *root = rest->pdata[i];

            if (g_ptr_array_find(root->closure, diagnostic->source, NULL))
                reject(g_ptr_array_steal_index(rest, i), diagnostic);
        }
    }
    return rest;
}

static void compile_slice(struct job *job, const GPtrArray *roots);

static void compile_halves(struct job *job, const GPtrArray *roots)
{
    for (guint half = 0; half < 2; half++) {
        g_autoptr(GPtrArray) part = g_ptr_array_new();

        for (guint i = half * roots->len / 2; i < (half + 1) * roots->len / 2; i++)
            g_ptr_array_add(part, roots->pdata[i]);
        compile_slice(job, part);
    }
}

static void give_up(const GPtrArray *roots, const char *failure)
{
    FOR_EACH (struct root, root, roots) {
        if (failure)
            note_problem(root, failure, 0);
        g_ptr_array_set_size(root->compilers, 0);
    }
}

static void compile_slice(struct job *job, const GPtrArray *roots)
{
    struct root *first = roots->pdata[0];
    const struct solc *solc = first->compilers->pdata[0];

    if (g_hash_table_contains(job->failures, solc)) {
        give_up(roots, g_hash_table_lookup(job->failures, solc));
        return;
    }

    g_autoptr(GPtrArray) sources = plan_sources(roots);
    g_autoptr(Attempt) attempt =
        attempt_compile(&job->campaign, solc, root_evm_version(first), sources);
    if (attempt->output) {
        accept(job, solc, sources, attempt);
        give_up(roots, NULL);
    } else if (attempt->failure) {
        g_hash_table_insert(job->failures, (void *)solc, g_strdup(attempt->failure));
        give_up(roots, attempt->failure);
    } else if (roots->len == 1) {
        reject(first, attempt->diagnostics->pdata[0]);
    } else {
        g_autoptr(GPtrArray) rest = reject_culprits(job, solc, roots, attempt->diagnostics);

        if (rest->len == roots->len)
            compile_halves(job, roots);
        else if (rest->len > 0)
            compile_slice(job, rest);
    }
}

static void compile_roots(struct job *job, const GPtrArray *roots)
{
    plan_compilers(roots, job->campaign.target);
    for (;;) {
        g_autoptr(GPtrArray) slices = plan_slices(roots);

        if (slices->len == 0)
            return;
        FOR_EACH (const GPtrArray, slice, slices)
            compile_slice(job, slice);
    }
}

const char *source_label(const struct source *source)
{
    return staged_name(source->path) ? staged_name(source->path) : source->path;
}

/* Names the files that share a problem, but for the one that it names itself. */
static void append_left_out(GString *text, const GPtrArray *left_out, const char *problem)
{
    const char *opening = strchr(problem, '\n') ? "\nThis leaves out " : ", which leaves out ";
    size_t count = 0;

    FOR_EACH (const struct root, root, left_out) {
        const char *label = source_label(root->source);

        if (!g_str_equal(root->problem, problem) || g_str_has_prefix(problem, label) ||
            ++count > NAMES_SHOWN)
            continue;
        const char *newline = strrchr(text->str, '\n');
        bool fits = strlen(newline ? newline : text->str) + strlen(label) < LINE_WIDTH;

        g_string_append(text, count == 1 ? opening : fits ? ", " : ",\n");
        g_string_append(text, label);
    }
    if (count > NAMES_SHOWN)
        g_string_append_printf(text, " and %zu more", count - NAMES_SHOWN);
}

/* Each problem once, beginning on a line of its own. */
static char *describe(const GPtrArray *left_out)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    GString *text = g_string_new(NULL);

    FOR_EACH (const struct root, root, left_out) {
        if (!g_hash_table_add(told, root->problem))
            continue;
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", root->problem);
        append_left_out(text, left_out, root->problem);
    }
    return g_string_free(text, text->len == 0);
}

static struct build *compile(const struct target *target, const GPtrArray *wanted,
                             void (*meanwhile)(void))
{
    struct build *build = g_new(struct build, 1);
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) failures = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) left_out = g_ptr_array_new_with_free_func((GDestroyNotify)root_free);
    struct job job = {{target, meanwhile}, build, settled, failures};

    build->units = g_ptr_array_new_with_free_func((GDestroyNotify)unit_free);

    /* What only a failed root imported gets its own turn in the next round. */
    for (;;) {
        g_autoptr(GPtrArray) files = g_ptr_array_new();

        FOR_EACH (struct source, source, wanted)
            if (!g_hash_table_contains(settled, source))
                g_ptr_array_add(files, source);
        if (files->len == 0)
            break;

        g_autoptr(GPtrArray) roots = plan_roots(files);
        compile_roots(&job, roots);
        for (guint i = 0; i < roots->len;)
            if (g_hash_table_add(settled, (void *)((struct root *)roots->pdata[i])->source))
                g_ptr_array_add(left_out, g_ptr_array_steal_index(roots, i));
            else
                i++;
    }

    campaign_end(&job.campaign);
    build->problem = target->problem ? g_strdup(target->problem) : describe(left_out);
    return build;
}

struct build *compile_target(const struct target *target)
{
    return compile_target_while(target, NULL);
}

struct build *compile_target_while(const struct target *target, void (*meanwhile)(void))
{
    g_autoptr(GPtrArray) audited = g_ptr_array_new();

    FOR_EACH (struct source, source, target->sources)
        if (source->audited)
            g_ptr_array_add(audited, source);
    return compile(target, audited, meanwhile);
}

struct build *compile_files(const struct target *target, const GPtrArray *sources)
{
    return compile(target, sources, NULL);
}

void build_free(struct build *build)
{
    if (!build)
        return;
    g_ptr_array_unref(build->units);
    g_free(build->problem);
    g_free(build);
}
