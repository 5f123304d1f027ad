/* The plan depends on names, imports, pragmas and counts of functions, so that an edit mostly
 * changes only the slices that hold the edited file, and a cold run cuts a project exactly as a
 * cached run does. */
#include "compile/plan.h"

#include "compile/choice.h"
#include "sys/list.h"

#include <string.h>

enum {
    SMALLEST_SLICED_GROUP = 32, /* audited files; fewer are not worth repeating their imports */
    SMALLEST_SLICE = 5,
};

static int by_name(const void *a, const void *b)
{
    const struct source *const *left = a, *const *right = b;

    return strcmp((*left)->name, (*right)->name);
}

static void add_new(GPtrArray *list, GHashTable *seen, const GPtrArray *sources)
{
    FOR_EACH (struct source, source, sources)
        if (g_hash_table_add(seen, source))
            g_ptr_array_add(list, source);
}

struct root *root_new(const struct source *source)
{
    struct root *root = g_new(struct root, 1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    *root = (struct root){source, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    g_hash_table_add(seen, (void *)source);
    g_ptr_array_add(root->closure, (void *)source);
    FOR_EACH (const struct source, member, root->closure)
        add_new(root->closure, seen, member->imports);
    g_ptr_array_sort(root->closure, by_name);
    return root;
}

void root_free(struct root *root)
{
    g_ptr_array_unref(root->closure);
    g_ptr_array_unref(root->compilers);
    g_ptr_array_unref(root->preferences);
    g_free(root->problem);
    g_free(root);
}

static int roots_by_name(const void *a, const void *b)
{
    const struct root *const *left = a, *const *right = b;

    return by_name(&(*left)->source, &(*right)->source);
}

static int largest_first(const void *a, const void *b)
{
    const struct root *const *left = a, *const *right = b;

    return (int)(*right)->closure->len - (int)(*left)->closure->len;
}

GPtrArray *plan_roots(const GPtrArray *files)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GPtrArray *roots = g_ptr_array_new_with_free_func((GDestroyNotify)root_free);

    FOR_EACH (const struct source, file, files)
        g_ptr_array_add(all, root_new(file));
    g_ptr_array_sort(all, largest_first);

    FOR_EACH (struct root, root, all) {
        if (g_hash_table_contains(taken, root->source)) {
            root_free(root);
            continue;
        }
        FOR_EACH (struct source, source, root->closure)
            g_hash_table_add(taken, source);
        g_ptr_array_add(roots, root);
    }
    g_ptr_array_sort(roots, roots_by_name);
    return roots;
}

GPtrArray *plan_sources(const GPtrArray *roots)
{
    GPtrArray *sources = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct root, root, roots)
        add_new(sources, seen, root->closure);
    g_ptr_array_sort(sources, by_name);
    return sources;
}

/* Stands for the work that a source makes. Unlike its length, it survives most edits. */
static size_t weight(const struct source *source)
{
    return 1 + source->functions->len;
}

/* A slice is full once it brings more audited code of its own than it repeats from earlier slices,
 * which keeps the repeated work below half. Roots that fill none join the last. */
static void cut(GPtrArray *slices, const GPtrArray *group)
{
    g_autoptr(GPtrArray) sources = plan_sources(group);
    g_autoptr(GHashTable) last_slice_of = g_hash_table_new(NULL, NULL);
    GPtrArray *slice = g_ptr_array_new(), *full = NULL;
    size_t audited = 0, files = 0, fresh = 0, repeated = 0;

    FOR_EACH (const struct source, source, sources)
        audited += source->audited;

    FOR_EACH (struct root, root, group) {
        g_ptr_array_add(slice, root);
        FOR_EACH (struct source, source, root->closure) {
            const GPtrArray *last = g_hash_table_lookup(last_slice_of, source);

            files += !last && source->audited;
            fresh += !last && source->audited ? weight(source) : 0;
            repeated += last && last != slice ? weight(source) : 0;
            g_hash_table_insert(last_slice_of, source, slice);
        }
        if (audited >= SMALLEST_SLICED_GROUP && files >= SMALLEST_SLICE && fresh >= repeated) {
            g_ptr_array_add(slices, full = slice);
            slice = g_ptr_array_new();
            files = fresh = repeated = 0;
        }
    }
    if (full)
        g_ptr_array_extend_and_steal(full, slice);
    else
        g_ptr_array_add(slices, slice);
}

static bool compiles_alike(const struct root *root, const struct root *first)
{
    return root->compilers->len > 0 && root->compilers->pdata[0] == first->compilers->pdata[0] &&
           g_strcmp0(root_evm_version(root), root_evm_version(first)) == 0;
}

GPtrArray *plan_slices(const GPtrArray *roots)
{
    GPtrArray *slices = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct root, first, roots) {
        if (first->compilers->len == 0 || g_hash_table_contains(done, first))
            continue;

        g_autoptr(GPtrArray) group = g_ptr_array_new();
        FOR_EACH (struct root, root, roots)
            if (compiles_alike(root, first) && g_hash_table_add(done, root))
                g_ptr_array_add(group, root);
        cut(slices, group);
    }
    return slices;
}
