#include "solidity/graph.h"

#include "solidity/imports/console.h"
#include "solidity/imports/resolve.h"
#include "solidity/path.h"
#include "solidity/scope/scope.h"
#include "solidity/source.h"
#include "solidity/token.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.@+/-"

/* A search that fails is slow, so those of one file are limited. */
#define MISS_LIMIT 16

/* A file that two projects of a monorepo share is a node of each: its imports may differ. */
struct node {
    char *real;
    struct folder *builder;
    struct source *source;
    int height;          /* the files in its longest chain of imports; 0 until it is measured */
    GPtrArray *imported; /* of struct node: one for each import, NULL for a missing one */
};

struct graph {
    struct project *project;
    GPtrArray *nodes;
    GHashTable *known; /* the set of nodes */
    GHashTable *told;  /* from the cause of a miss to the problem of the first file that had it */
    size_t size;
};

static guint node_hash(const void *node)
{
    return g_str_hash(((const struct node *)node)->real);
}

static gboolean node_equal(const void *a, const void *b)
{
    const struct node *first = a, *second = b;
    return first->builder == second->builder && g_str_equal(first->real, second->real);
}

static struct node *find_node(const struct graph *graph, char *real, struct folder *builder)
{
    return g_hash_table_lookup(graph->known, &(struct node){real, builder});
}

static void node_free(void *data)
{
    struct node *node = data;
    source_free(node->source);
    g_free(node->real);
    g_ptr_array_unref(node->imported);
    g_free(node);
}

/* Takes the problem. */
static struct source *unusable(const char *path, char *problem)
{
    struct source *source = source_from_text(path, "", 0);
    source->problem = problem;
    return source;
}

/* A comment that is never closed is a mistake, which may hide the whole of a contract. */
static bool is_blank(const struct source *source)
{
    struct scanner scanner = scanner_on(source->text, source->length);
    struct token token;
    while ((token = scan_token(&scanner)).kind == TOKEN_COMMENT) {
        if (token.start[1] == '*' && !strstr(token.start + strlen("/*"), "*/"))
            return false;
    }
    return token.kind == TOKEN_END;
}

/* What is no Solidity is not kept, so that it cannot reach a prompt. */
static struct source *read_solidity(const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(path, &error);
    if (!source)
        return unusable(path, g_strdup(error->message));
    bool is_solidity = path_has_extension(path, ".sol") ? source->declares || is_blank(source)
                                                        : source->pragma_line > 0;
    if (!is_solidity) {
        const char *why = strstr(source->text, "\uFFFD") ? ": it is not text in UTF-8" : "";
        return unusable(path, g_strdup_printf("%s is not Solidity%s", path, why));
    }
    if (range_is_empty(source->versions))
        source->problem = g_strdup_printf("%s:%d: no compiler version satisfies all of the file's "
                                          "`pragma solidity` lines",
                                          path, source->pragma_line);
    return g_steal_pointer(&source);
}

static struct node *add_node(struct graph *graph, const char *real, struct folder *builder,
                             struct source *source)
{
    struct node *node = g_new(struct node, 1);
    *node = (struct node){g_strdup(real), builder, source, .imported = g_ptr_array_new()};
    g_ptr_array_add(graph->nodes, node);
    g_hash_table_add(graph->known, node);
    graph->size += source->length;
    return node;
}

static void add_audited(struct graph *graph, const char *path)
{
    g_autofree char *place = path_place(path);
    g_autofree char *linked = g_file_test(place, G_FILE_TEST_IS_SYMLINK) ? path_real(place) : NULL;
    bool is_refused = linked && (!project_admits(graph->project, place, linked) ||
                                 !path_has_extension(linked, ".sol"));
    char *real = linked && !is_refused ? linked : place;
    struct folder *builder = builder_of(graph->project, real);
    if (find_node(graph, real, builder))
        return;

    struct source *source =
        is_refused
            ? unusable(path, g_strdup_printf("%s links to no Solidity file of the project", path))
            : read_solidity(path);
    source->audited = true;
    add_node(graph, real, builder, source);
}

static struct node *find_console(struct graph *graph, struct folder *builder)
{
    g_autofree char *real = path_join(graph->project->root->path, "node_modules/" CONSOLE_IMPORT);
    struct node *node = find_node(graph, real, builder);
    if (node)
        return node;
    g_autofree char *text = console_stand_in();
    struct source *source = source_from_text(CONSOLE_IMPORT, text, strlen(text));
    source->is_stand_in = true;
    return add_node(graph, real, builder, source);
}

static struct node *find_import(struct graph *graph, const struct node *importer,
                                const char *import, struct miss *miss)
{
    /* Most imports are relative, and of a file that is known: the disk need not be asked. */
    struct folder *builder = importer->builder;
    g_autofree char *beside =
        is_relative_import(import) ? relative_place(builder, importer->real, import) : NULL;
    struct node *node = beside ? find_node(graph, beside, builder) : NULL;
    if (node)
        return node;

    g_autofree char *real = resolve_import(graph->project, builder, importer->real, import, miss);
    if (!real)
        return is_console(import) ? find_console(graph, builder) : NULL;
    if ((node = find_node(graph, real, builder)))
        return node;
    g_autofree char *path = project_typed_path(graph->project, real);
    return add_node(graph, real, builder, read_solidity(path));
}

static bool check_limits(const struct graph *graph, GError **error)
{
    if (graph->nodes->len > TARGET_FILE_LIMIT)
        return fail(error, "has, with its imports, more than the limit of %d files",
                    TARGET_FILE_LIMIT);
    if (graph->size > TARGET_SIZE_LIMIT)
        return fail(error, "is, with its imports, larger than the limit of %zu MiB",
                    TARGET_SIZE_LIMIT / MEGABYTE);
    return true;
}

/* The files that one command would cure share one problem, so that it is told once. */
static void note_miss(struct graph *graph, struct source *source, int line, struct miss *miss)
{
    if (source->problem)
        return;
    const char *told = miss->cause ? g_hash_table_lookup(graph->told, miss->cause) : NULL;
    source->problem =
        told ? g_strdup(told) : g_strdup_printf("%s:%d: %s", source->path, line, miss->sentence);
    if (miss->cause && !told)
        g_hash_table_insert(graph->told, g_steal_pointer(&miss->cause), source->problem);
}

/* The first missing import is the file's problem. Its neighbours are still read, for the models. */
static bool follow_imports(struct graph *graph, struct node *node, GError **error)
{
    struct source *source = node->source;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int misses = 0;
    FOR_EACH (const struct import_path, import, source->import_paths) {
        struct miss miss = {0};
        bool is_sought = misses == 0 || (is_relative_import(import->path) && misses < MISS_LIMIT);
        struct node *imported = is_sought ? find_import(graph, node, import->path, &miss) : NULL;
        g_ptr_array_add(node->imported, imported);
        if (imported && g_hash_table_add(seen, imported))
            g_ptr_array_add(source->imports, imported->source);
        if (is_sought && !imported && misses++ == 0)
            note_miss(graph, source, import->line, &miss);
        g_free(miss.sentence);
        g_free(miss.cause);
        if (!check_limits(graph, error))
            return false;
    }
    return true;
}

/* A file has a height before its imports are measured, which is what ends a cycle. */
static bool is_within_depth(struct node *node, int depth)
{
    if (node->height == 0 && depth <= IMPORT_DEPTH_LIMIT) {
        int below = 0;
        node->height = 1;
        for (guint i = 0; i < node->imported->len; i++) {
            struct node *imported = node->imported->pdata[i];
            if (imported && !is_within_depth(imported, depth + 1))
                return false;
            below = MAX(below, imported ? imported->height : 0);
        }
        node->height += below;
    }
    return depth <= IMPORT_DEPTH_LIMIT && node->height <= IMPORT_DEPTH_LIMIT + 1;
}

/* The path from the root, in characters that every tool takes. */
static char *plain_name(const struct graph *graph, const struct node *node)
{
    g_autofree char *way = path_relative(node->real, graph->project->root->path);
    g_strcanon(way, NAME_CHARACTERS, '_');
    for (char *up = way; g_str_has_prefix(up, "../"); up += strlen("../"))
        up[0] = up[1] = '_';
    if (*way == '-')
        *way = '_';
    return g_strconcat(way, g_str_has_suffix(way, ".sol") ? "" : ".sol", NULL);
}

static void name_sources(const struct graph *graph)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    int clashes = 0;
    FOR_EACH (const struct node, node, graph->nodes) {
        char *name = plain_name(graph, node);
        while (g_hash_table_contains(taken, name)) {
            g_autofree char *clash = name;
            name = g_strdup_printf("%.*s+%d.sol", (int)(strlen(clash) - strlen(".sol")), clash,
                                   ++clashes);
        }
        g_hash_table_add(taken, node->source->name = name);
    }
}

static char *relative_import(const char *importer, const char *imported)
{
    g_autofree char *folder = path_join("/", importer);
    g_autofree char *file = path_join("/", imported);
    path_go_up(folder);
    g_autofree char *way = path_relative(file, folder);
    return g_strconcat(g_str_has_prefix(way, "../") ? "" : "./", way, NULL);
}

static void redirect_imports(const struct node *node)
{
    g_autoptr(GPtrArray) paths = paths_new();
    for (guint i = 0; i < node->imported->len; i++) {
        const struct node *imported = node->imported->pdata[i];
        g_ptr_array_add(
            paths, imported ? relative_import(node->source->name, imported->source->name) : NULL);
    }
    source_redirect_imports(node->source, (const char *const *)paths->pdata);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct source *const *)a)->name, (*(struct source *const *)b)->name);
}

GPtrArray *graph_load(struct project *project, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(node_free);
    g_autoptr(GHashTable) known = g_hash_table_new(node_hash, node_equal);
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct graph graph = {project, nodes, known, told};

    FOR_EACH (const char, path, files) {
        add_audited(&graph, path);
        if (!check_limits(&graph, error))
            return NULL;
    }
    /* The list grows as it is walked, so neither a cycle nor a long chain needs a stack. */
    FOR_EACH (struct node, node, nodes) {
        if (!follow_imports(&graph, node, error))
            return NULL;
    }
    FOR_EACH (struct node, node, nodes) {
        if (!is_within_depth(node, 0)) {
            fail(error, "has imports deeper than the limit of %d", IMPORT_DEPTH_LIMIT);
            return NULL;
        }
    }

    name_sources(&graph);
    FOR_EACH (const struct node, node, nodes)
        redirect_imports(node);
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    FOR_EACH (struct node, node, nodes)
        g_ptr_array_add(sources, g_steal_pointer(&node->source));
    g_ptr_array_sort(sources, by_name);
    return sources;
}
