#include "decisions/reach.h"

#include "solidity/imports/resolve.h"
#include "solidity/path.h"
#include "sys/list.h"

/* A file and all that it imports, the nearest first. */
static GPtrArray *closure_of(const struct source *root)
{
    GPtrArray *closure = g_ptr_array_new();
    g_autofree char *place = path_place(root->path);
    g_autoptr(Project) project = project_around(place);
    struct folder *builder = builder_of(project, place);

    g_ptr_array_add(closure, (void *)root);
    for (unsigned i = 0; i < closure->len; i++) {
        const struct source *importer = closure->pdata[i];

        FOR_EACH (const struct import_path, import, importer->import_paths) {
            struct miss miss = {0};
            g_autofree char *path =
                resolve_import(project, builder, i ? importer->path : place, import->path, &miss);
            const struct source *imported = path ? source_cached(path) : NULL;

            if (imported && !g_ptr_array_find(closure, imported, NULL))
                g_ptr_array_add(closure, (void *)imported);
            g_free(miss.sentence);
            g_free(miss.cause);
        }
    }
    return closure;
}

static const GPtrArray *closure_cached(const struct source *root)
{
    static GHashTable *by_root;

    if (!by_root)
        by_root = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(by_root, root))
        g_hash_table_insert(by_root, (void *)root, closure_of(root));
    return g_hash_table_lookup(by_root, root);
}

static void add_lineage(GHashTable *lineage, const GPtrArray *closure, const char *name)
{
    if (!g_hash_table_add(lineage, (char *)name))
        return;
    FOR_EACH (const struct source, source, closure)
        FOR_EACH (const struct span, contract, source->contracts) {
            if (g_str_equal(contract->name, name))
                FOR_EACH (const char, base, contract->bases)
                    add_lineage(lineage, closure, base);
        }
}

static void add_definition(GHashTable *by_name, struct definition definition)
{
    char *name = definition.span->name;

    if (!g_hash_table_contains(by_name, name))
        g_hash_table_insert(by_name, name, g_ptr_array_new_with_free_func(g_free));
    g_ptr_array_add(g_hash_table_lookup(by_name, name), g_memdup2(&definition, sizeof definition));
}

GHashTable *definitions_in_reach(const struct source *source, const struct span *contract)
{
    GHashTable *by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) lineage = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *closure = closure_cached(source);

    if (contract)
        add_lineage(lineage, closure, contract->name);
    FOR_EACH (const struct source, file, closure)
        FOR_EACH (const struct span, function, file->functions) {
            if (!function->contract || g_hash_table_contains(lineage, function->contract->name))
                add_definition(by_name, (struct definition){file, function});
        }
    return by_name;
}
