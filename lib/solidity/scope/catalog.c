#include "solidity/scope/catalog.h"

#include "solidity/scope/surroundings.h"
#include "solidity/token.h"
#include "sys/arena.h"
#include "sys/cache.h"
#include "sys/list.h"

/* Files that import each other may pass a name round for ever. */
enum { MOST_RENAMINGS = 8 };

/* One for each path, although the target and its surroundings may both have read it. */
struct file {
    const struct target *target;
    const struct source *source;
    bool is_own;
    GPtrArray *types; /* of struct type */
    GPtrArray *needs; /* of struct file: its imports and callees; NULL until asked for */
    const char *digest;
};

/* `import {original as name}`, by the file that says so. */
struct alias {
    const struct source *source;
    const char *original;
};

struct type {
    struct file *file;
    const struct span *span;
    GPtrArray *lineage;      /* of struct type: itself and its bases; NULL until asked for */
    GPtrArray *heirs;        /* of struct type: the deployable ones, itself included */
    GPtrArray *implementers; /* of struct listing; NULL until asked for */
};

struct catalog {
    struct arena *arena;
    GHashTable *files;    /* struct source -> struct file */
    GHashTable *types;    /* a name -> a list of struct type */
    GHashTable *aliases;  /* a name -> a list of struct alias */
    GHashTable *definers; /* a function's name -> the deployable types that have one so named */
};

static GPtrArray *list_under(struct catalog *catalog, GHashTable *table, const char *name)
{
    if (!g_hash_table_contains(table, name))
        g_hash_table_insert(table, (char *)name, arena_list(catalog->arena));
    return g_hash_table_lookup(table, name);
}

static struct file *file_of(const struct catalog *catalog, const struct source *source)
{
    return g_hash_table_lookup(catalog->files, source);
}

static struct type *type_in(const struct file *file, const char *name)
{
    FOR_EACH (struct type, type, file->types)
        if (g_str_equal(type->span->name, name))
            return type;
    return NULL;
}

static const char *original_of(const struct catalog *catalog, const struct file *file,
                               const char *name)
{
    const GPtrArray *aliases = g_hash_table_lookup(catalog->aliases, name);

    for (guint i = 0; aliases && i < aliases->len; i++) {
        const struct alias *alias = aliases->pdata[i];

        if (alias->source == file->source)
            return alias->original;
    }
    return NULL;
}

/* The nearest type of that name among a file's imports, and theirs. */
static struct type *type_imported(const struct catalog *catalog, const struct file *file,
                                  const char *name, unsigned renamings)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    g_ptr_array_add(queue, (void *)file);
    FOR_EACH (const struct file, importer, queue) {
        const char *original = original_of(catalog, importer, name);

        if (original && !g_str_equal(original, name) && renamings < MOST_RENAMINGS)
            return type_imported(catalog, importer, original, renamings + 1);
        FOR_EACH (const struct source, source, importer->source->imports) {
            struct file *import = file_of(catalog, source);
            struct type *type = type_in(import, name);

            if (type)
                return type;
            if (g_hash_table_add(seen, import))
                g_ptr_array_add(queue, import);
        }
    }
    return NULL;
}

/* Of several types with one name, a file means its own, or else the nearest that it imports. */
static struct type *type_seen_from(const struct catalog *catalog, const struct file *file,
                                   const char *name)
{
    const GPtrArray *namesakes = g_hash_table_lookup(catalog->types, name);

    if (!g_hash_table_contains(catalog->aliases, name) && (!namesakes || namesakes->len == 1))
        return namesakes ? namesakes->pdata[0] : NULL;

    struct type *own = type_in(file, name);
    return own ? own : type_imported(catalog, file, name, 0);
}

static const GPtrArray *lineage_of(struct catalog *catalog, struct type *type)
{
    if (type->lineage)
        return type->lineage;

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    type->lineage = arena_list(catalog->arena);
    g_hash_table_add(seen, type);
    g_ptr_array_add(type->lineage, type);
    FOR_EACH (const struct type, member, type->lineage)
        FOR_EACH (const char, name, member->span->bases) {
            struct type *base = type_seen_from(catalog, member->file, name);

            if (base && g_hash_table_add(seen, base))
                g_ptr_array_add(type->lineage, base);
        }
    return type->lineage;
}

/* The names of its functions and of those that it inherits, each once. */
static GPtrArray *function_names(struct catalog *catalog, struct type *type)
{
    const GPtrArray *lineage = lineage_of(catalog, type);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();

    FOR_EACH (const struct type, base, lineage)
        FOR_EACH (const struct span, function, base->file->source->functions)
            if (function->contract == base->span && g_hash_table_add(seen, function->name))
                g_ptr_array_add(names, function->name);
    return names;
}

static void index_deployable(struct catalog *catalog, struct type *type)
{
    g_autoptr(GPtrArray) names = function_names(catalog, type);

    FOR_EACH (struct type, base, type->lineage)
        g_ptr_array_add(base->heirs, type);
    FOR_EACH (const char, name, names)
        g_ptr_array_add(list_under(catalog, catalog->definers, name), type);
}

static void index_aliases(struct catalog *catalog, const struct source *source)
{
    const GPtrArray *paths = source->import_paths;
    const struct import_path *last = paths->len ? paths->pdata[paths->len - 1] : NULL;
    struct scanner scanner = scanner_on(source->text, last ? last->start : 0);

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;)
        if (token.kind == TOKEN_WORD && scan_if(&scanner, "as")) {
            struct token name = scan_code(&scanner);
            struct alias *alias = arena_alloc(catalog->arena, sizeof *alias);

            *alias = (struct alias){source, arena_text(catalog->arena, token.start, token.length)};
            g_ptr_array_add(list_under(catalog, catalog->aliases,
                                       arena_text(catalog->arena, name.start, name.length)),
                            alias);
        }
}

static struct file *file_new(struct catalog *catalog, const struct target *target,
                             const struct source *source, bool is_own)
{
    struct file *file = arena_alloc(catalog->arena, sizeof *file);

    *file = (struct file){target, source, is_own, arena_list(catalog->arena)};
    FOR_EACH (const struct span, span, source->contracts) {
        struct type *type = arena_alloc(catalog->arena, sizeof *type);

        *type = (struct type){file, span, .heirs = arena_list(catalog->arena)};
        g_ptr_array_add(file->types, type);
        g_ptr_array_add(list_under(catalog, catalog->types, span->name), type);
    }
    index_aliases(catalog, source);
    return file;
}

struct catalog *catalog_new(const struct target *target)
{
    struct surroundings around = surroundings_of(target);
    const struct target *targets[] = {target, around.target};
    g_autoptr(GHashTable) own = around.own;
    g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) own_types = g_ptr_array_new();
    struct catalog *catalog = g_new(struct catalog, 1);

    *catalog = (struct catalog){
        arena_new(), g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new(g_str_hash, g_str_equal), g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < G_N_ELEMENTS(targets) && targets[i]; i++)
        FOR_EACH (struct source, source, targets[i]->sources) {
            g_autofree char *path = g_canonicalize_filename(source->path, NULL);
            struct file *file = g_hash_table_lookup(by_path, path);

            if (!file) {
                file = file_new(catalog, targets[i], source,
                                source->audited || g_hash_table_contains(own, path));
                g_hash_table_insert(by_path, g_steal_pointer(&path), file);
                if (file->is_own)
                    g_ptr_array_extend(own_types, file->types, NULL, NULL);
            }
            g_hash_table_insert(catalog->files, source, file);
        }
    FOR_EACH (struct type, type, own_types)
        if (!type->span->is_abstract)
            index_deployable(catalog, type);
    return catalog;
}

void catalog_free(struct catalog *catalog)
{
    g_hash_table_unref(catalog->definers);
    g_hash_table_unref(catalog->aliases);
    g_hash_table_unref(catalog->types);
    g_hash_table_unref(catalog->files);
    arena_free(catalog->arena);
    g_free(catalog);
}

static void add_implementer(struct catalog *catalog, struct type *type, const struct type *found)
{
    struct listing *listing = arena_alloc(catalog->arena, sizeof *listing);

    *listing = (struct listing){found->file->target, found->file->source, found->span,
                                type->heirs->len > 0};
    g_ptr_array_add(type->implementers, listing);
}

/* Half of the names will do, since an outline does not show the getters of public variables. A
 * file with a look-alike of its own is probably flattened, and means no other. */
static void add_look_alikes(struct catalog *catalog, struct type *type)
{
    g_autoptr(GPtrArray) names = function_names(catalog, type);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) near = g_ptr_array_new();
    g_autoptr(GPtrArray) far = g_ptr_array_new();

    FOR_EACH (const char, name, names) {
        const GPtrArray *definers = list_under(catalog, catalog->definers, name);

        FOR_EACH (struct type, definer, definers) {
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, definer)) + 1;

            g_hash_table_insert(counts, definer, GUINT_TO_POINTER(count));
            if (count == (names->len + 1) / 2)
                g_ptr_array_add(definer->file == type->file ? near : far, definer);
        }
    }
    FOR_EACH (const struct type, found, near->len ? near : far)
        add_implementer(catalog, type, found);
}

static const GPtrArray *implementers_of(struct catalog *catalog, struct type *type)
{
    if (type->implementers)
        return type->implementers;
    type->implementers = arena_list(catalog->arena);
    if (!type->file->is_own)
        return type->implementers;
    FOR_EACH (const struct type, heir, type->heirs)
        add_implementer(catalog, type, heir);
    if (!type->heirs->len)
        add_look_alikes(catalog, type);
    if (type->implementers->len > CATALOG_MOST_IMPLEMENTERS)
        g_ptr_array_set_size(type->implementers, 0);
    return type->implementers;
}

const GPtrArray *catalog_implementers(struct catalog *catalog, const struct source *source,
                                      const char *name)
{
    static const GPtrArray none;
    struct type *type = type_in(file_of(catalog, source), name);

    return type ? implementers_of(catalog, type) : &none;
}

/* A file may call any type that it names, but for `Type.member` and in headings. */
static void add_callees(struct catalog *catalog, struct file *file)
{
    struct scanner scanner = scanner_on(file->source->text, file->source->length);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *heading_end = NULL;

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if (heading_end)
            heading_end = token_is(token, heading_end) ? NULL : heading_end;
        else if (token_is(token, "import"))
            heading_end = ";";
        else if (token_is(token, "contract") || token_is(token, "interface"))
            heading_end = "{";
        else if (token.kind == TOKEN_WORD && !scan_if(&scanner, ".")) {
            char *name = token_text(token);
            struct type *type =
                g_hash_table_add(seen, name) ? type_seen_from(catalog, file, name) : NULL;

            if (type)
                FOR_EACH (const struct listing, callee, implementers_of(catalog, type))
                    g_ptr_array_add(file->needs, file_of(catalog, callee->source));
        }
    }
}

static const GPtrArray *needs_of(struct catalog *catalog, struct file *file)
{
    if (file->needs)
        return file->needs;
    file->needs = arena_list(catalog->arena);
    FOR_EACH (const struct source, import, file->source->imports)
        g_ptr_array_add(file->needs, file_of(catalog, import));
    if (file->is_own)
        add_callees(catalog, file);
    return file->needs;
}

GPtrArray *catalog_callees(struct catalog *catalog, const GPtrArray *sources)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    GPtrArray *callees = g_ptr_array_new();

    FOR_EACH (const struct source, source, sources)
        if (g_hash_table_add(seen, file_of(catalog, source)))
            g_ptr_array_add(queue, file_of(catalog, source));
    FOR_EACH (struct file, file, queue)
        FOR_EACH (struct file, needed, needs_of(catalog, file))
            if (g_hash_table_add(seen, needed)) {
                g_ptr_array_add(queue, needed);
                g_ptr_array_add(callees, (void *)needed->source);
            }
    return callees;
}

void catalog_add_to_key(struct catalog *catalog, const GPtrArray *sources, GChecksum *key)
{
    g_autoptr(GPtrArray) callees = catalog_callees(catalog, sources);

    FOR_EACH (const struct source, source, sources)
        key_add(key, file_of(catalog, source)->is_own ? "own" : "");
    FOR_EACH (const struct source, source, callees) {
        struct file *file = file_of(catalog, source);

        if (!file->digest) {
            g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->text,
                                                                  (gssize)source->length);
            file->digest = arena_printf(catalog->arena, "%s %d %d %s", hash, file->is_own,
                                        source->audited, source->path);
        }
        key_add(key, file->digest);
    }
}
