#include "consensus/heirs.h"

#include "solidity/token.h"
#include "sys/list.h"

struct member {
    const struct source *source;
    const struct span *contract;
    GPtrArray *heirs; /* of struct member: the direct ones */
};

struct heirs {
    struct target *target;
    GHashTable *by_span;  /* owns the members */
    GHashTable *by_place; /* "path:Name" -> a list, since projects may share a file */
};

static void member_free(void *member)
{
    g_ptr_array_unref(((struct member *)member)->heirs);
    g_free(member);
}

/* What `import {Original as name}` calls `name` in this source, or a copy of the name. */
static char *original_name(const struct source *source, const char *name)
{
    const GPtrArray *imports = source->import_paths;
    size_t end = imports->len ? ((struct import_path *)imports->pdata[imports->len - 1])->end : 0;
    struct scanner scanner = scanner_on(source->text, end);
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_WORD && scan_if(&scanner, "as") && scan_if(&scanner, name))
            return token_text(token);
    }
    return g_strdup(name);
}

/* `heir` may have its base's name, as in `contract Vault is V1.Vault`. */
static const struct span *find_base(const struct source *source, const char *name,
                                    const struct span *heir, GHashTable *searched)
{
    if (!g_hash_table_add(searched, (void *)source))
        return NULL;
    FOR_EACH (const struct span, contract, source->contracts) {
        if (contract != heir && g_str_equal(contract->name, name))
            return contract;
    }
    g_autofree char *original = original_name(source, name);
    FOR_EACH (const struct source, import, source->imports) {
        const struct span *base = find_base(import, original, heir, searched);
        if (base)
            return base;
    }
    return NULL;
}

static void enrol(Heirs *heirs, const struct source *source, const struct span *contract)
{
    struct member member = {source, contract, g_ptr_array_new()};
    g_autofree char *path = g_canonicalize_filename(source->path, NULL);
    g_autofree char *place = g_strconcat(path, ":", contract->name, NULL);
    GPtrArray *copies = g_hash_table_lookup(heirs->by_place, place);
    if (!copies)
        g_hash_table_insert(heirs->by_place, g_steal_pointer(&place), copies = g_ptr_array_new());
    g_ptr_array_add(copies, g_memdup2(&member, sizeof member));
    g_hash_table_insert(heirs->by_span, (void *)contract, copies->pdata[copies->len - 1]);
}

static void link_to_bases(Heirs *heirs, const struct source *source, const struct span *contract)
{
    FOR_EACH (const char, name, contract->bases) {
        g_autoptr(GHashTable) searched = g_hash_table_new(NULL, NULL);
        struct member *base =
            g_hash_table_lookup(heirs->by_span, find_base(source, name, contract, searched));
        if (base)
            g_ptr_array_add(base->heirs, g_hash_table_lookup(heirs->by_span, contract));
    }
}

Heirs *heirs_new(struct target *target)
{
    Heirs *heirs = g_new(Heirs, 1);
    *heirs = (Heirs){
        target, g_hash_table_new_full(NULL, NULL, NULL, member_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    FOR_EACH (const struct source, source, target->sources) {
        FOR_EACH (const struct span, contract, source->contracts)
            enrol(heirs, source, contract);
    }
    FOR_EACH (const struct source, source, target->sources) {
        FOR_EACH (const struct span, contract, source->contracts)
            link_to_bases(heirs, source, contract);
    }
    return heirs;
}

void heirs_free(Heirs *heirs)
{
    g_hash_table_unref(heirs->by_place);
    g_hash_table_unref(heirs->by_span);
    target_free(heirs->target);
    g_free(heirs);
}

/* Whether any code of the member says `super.name` or `Base.name`. */
static bool calls_up(const struct member *member, const struct span *function)
{
    const struct span *contract = member->contract;
    struct scanner scanner =
        scanner_on(member->source->text + contract->start, contract->end - contract->start);
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if ((token_is(token, "super") || token_is(token, function->contract->name)) &&
            scan_if(&scanner, ".") && scan_if(&scanner, function->name))
            return true;
    }
    return false;
}

static bool replaces(const struct member *member, const struct span *function)
{
    if (!function || g_str_equal(function->name, "constructor"))
        return false;
    FOR_EACH (const struct span, own, member->source->functions) {
        if (own->contract == member->contract && g_str_equal(own->signature, function->signature))
            return !calls_up(member, function);
    }
    return false;
}

static void collect(GPtrArray *names, const struct member *member, const struct span *function,
                    GHashTable *visited)
{
    bool is_base = false;
    if (!g_hash_table_add(visited, (void *)member))
        return;
    FOR_EACH (const struct member, heir, member->heirs) {
        is_base |= heir->source->audited;
        if (!replaces(heir, function))
            collect(names, heir, function, visited);
    }
    if (!is_base && member->source->audited && !member->contract->is_abstract)
        g_ptr_array_add(names,
                        g_strconcat(member->source->path, ":", member->contract->name, NULL));
}

GPtrArray *heirs_running(const Heirs *heirs, const char *path, const struct span *contract,
                         const struct span *function)
{
    g_autofree char *place = g_strconcat(path, ":", contract->name, NULL);
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    const GPtrArray *copies = g_hash_table_lookup(heirs->by_place, place);
    if (!copies)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const struct member, member, copies)
        collect(names, member, function, visited);
    return names;
}
