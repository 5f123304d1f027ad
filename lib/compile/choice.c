#include "compile/choice.h"

#include "compile/compile.h"
#include "solidity/config/evm.h"
#include "solidity/config/preference.h"
#include "sys/list.h"

/* Older compilers give only the legacy AST, so they are used only when a pragma insists. */
#define OLDEST_BY_CHOICE VERSION(0, 4, 13)

/* What the pragmas of one root allow, newest first. */
struct allowance {
    struct root *root;
    GPtrArray *compilers;
};

static char *describe_conflict(const struct root *root)
{
    g_autoptr(Range) range = range_any();
    g_autoptr(GString) pragmas = g_string_new(NULL);

    FOR_EACH (const struct source, source, root->closure) {
        g_autofree char *before = range_print(range);
        g_autofree char *own = range_print(source->versions);

        range_narrow(range, source->versions);

        g_autofree char *after = range_print(range);
        if (!g_str_equal(before, after))
            g_string_append_printf(pragmas, "%s%s:%d asks for %s", pragmas->len ? ", " : "",
                                   source_label(source), source->pragma_line, own);
    }
    if (range_is_empty(range))
        return g_strdup_printf("no version of solc meets the pragmas: %s", pragmas->str);
    return g_strdup_printf("%s, and no such solc is installed or among the known npm builds; "
                           "put one on PATH",
                           pragmas->str);
}

static GPtrArray *allowed_compilers(const struct root *root)
{
    g_autoptr(Range) range = range_any();
    GPtrArray *allowed = g_ptr_array_new();

    FOR_EACH (const struct source, source, root->closure)
        range_narrow(range, source->versions);
    FOR_EACH (struct solc, solc, solc_all())
        if (range_allows(range, solc->version))
            g_ptr_array_add(allowed, solc);
    return allowed;
}

static void append(GPtrArray *compilers, struct solc *solc)
{
    if (!g_ptr_array_find(compilers, solc, NULL))
        g_ptr_array_add(compilers, solc);
}

static bool holds_for(const struct preference *preference, const struct root *root)
{
    if (!preference->names)
        return true;
    FOR_EACH (const struct source, source, root->closure)
        if ((source == root->source || preference->binds_importers) &&
            g_tree_lookup_node(preference->names, source->name))
            return true;
    return false;
}

static void take_preferences(struct root *root, const GPtrArray *preferences)
{
    for (guint i = 0; preferences && i < preferences->len; i++)
        if (holds_for(preferences->pdata[i], root))
            g_ptr_array_add(root->preferences, preferences->pdata[i]);
}

const char *root_evm_version(const struct root *root)
{
    const struct solc *solc = root->compilers->pdata[0];

    FOR_EACH (const struct preference, preference, root->preferences)
        if (preference->evm_version &&
            (!preference->versions || range_allows(preference->versions, solc->version)))
            return evm_known_to(solc->version, preference->evm_version);
    return NULL;
}

/* Each preference narrows the choice, unless it would leave none. NULL if none of them does. */
static struct solc *preferred(const struct allowance *allowance)
{
    g_autoptr(Range) range = range_any();
    struct solc *best = NULL;

    FOR_EACH (const struct preference, preference, allowance->root->preferences)
        FOR_EACH (struct solc, solc, allowance->compilers)
            if (preference->versions && range_allows(preference->versions, solc->version) &&
                range_allows(range, solc->version)) {
                range_narrow(range, preference->versions);
                best = solc;
                break;
            }
    return best;
}

/* The project's own version; one that other roots need anyway; then for each series the newest
 * native compiler and the newest of all; last the oldest, since new releases do reject old code. */
static void choose(const struct allowance *allowance, GHashTable *in_use)
{
    GPtrArray *chosen = allowance->root->compilers;
    struct solc *own = preferred(allowance), *newest = NULL, *oldest = NULL;

    g_ptr_array_set_size(chosen, 0);
    if (own)
        append(chosen, own);
    FOR_EACH (struct solc, solc, allowance->compilers)
        if (chosen->len == 0 && g_hash_table_contains(in_use, solc))
            append(chosen, solc);

    FOR_EACH (struct solc, solc, allowance->compilers) {
        if (!oldest || solc->version >= OLDEST_BY_CHOICE)
            oldest = solc;
        if (newest && solc_series(newest) == solc_series(solc))
            continue;
        newest = solc;
        FOR_EACH (struct solc, native, allowance->compilers)
            if (native->program && solc_series(native) == solc_series(newest)) {
                append(chosen, native);
                break;
            }
        append(chosen, newest);
    }
    append(chosen, oldest);
}

static int most_bound_first(const void *a, const void *b)
{
    const struct allowance *left = a, *right = b;
    const struct solc *mine = left->compilers->pdata[0], *theirs = right->compilers->pdata[0];

    return (mine->version > theirs->version) - (mine->version < theirs->version);
}

static const char *known_problem(const struct root *root)
{
    FOR_EACH (const struct source, source, root->closure)
        if (source->problem)
            return source->problem;
    return NULL;
}

void plan_compilers(const GPtrArray *roots, const struct target *target)
{
    g_autoptr(GError) error = NULL;
    const struct solc *forced = target->solc ? solc_named(target->solc, &error) : NULL;
    g_autoptr(GArray) allowances = g_array_new(false, false, sizeof(struct allowance));
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (struct root, root, roots) {
        root->problem = g_strdup(error ? error->message : known_problem(root));
        if (root->problem)
            continue;
        take_preferences(root, target->preferences);
        if (forced) {
            g_ptr_array_add(root->compilers, (void *)forced);
            continue;
        }

        struct allowance allowance = {root, allowed_compilers(root)};
        g_ptr_array_add(lists, allowance.compilers);
        if (allowance.compilers->len > 0)
            g_array_append_val(allowances, allowance);
        else
            root->problem = describe_conflict(root);
    }

    /* Roots with the lowest ceiling choose first, which needs the fewest compilers. The second pass
     * lets each take the newest of those. */
    g_autoptr(GHashTable) in_use = g_hash_table_new(NULL, NULL);
    g_array_sort(allowances, most_bound_first);
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < allowances->len; i++) {
            const struct allowance *allowance = &g_array_index(allowances, struct allowance, i);

            choose(allowance, in_use);
            g_hash_table_add(in_use, allowance->root->compilers->pdata[0]);
        }
}
