#include "solidity/explorer/lineage.h"

#include "solidity/path.h"
#include "solidity/source.h"
#include "solidity/token.h"
#include "sys/list.h"

/* What a name stands for, in all the sources together. */
struct meaning {
    GPtrArray *sources; /* those that declare a contract of this name */
    GPtrArray *names;   /* its bases, and the names that it is an alias of */
};

static void meaning_free(void *data)
{
    struct meaning *meaning = data;
    g_ptr_array_unref(meaning->sources);
    g_ptr_array_unref(meaning->names);
    g_free(meaning);
}

static struct meaning *meaning_of(GHashTable *meanings, const char *name)
{
    struct meaning *meaning = g_hash_table_lookup(meanings, name);
    if (!meaning) {
        meaning = g_new(struct meaning, 1);
        *meaning = (struct meaning){g_ptr_array_new(), paths_new()};
        g_hash_table_insert(meanings, g_strdup(name), meaning);
    }
    return meaning;
}

/* import {Base as Parent} */
static void add_aliases(GHashTable *meanings, const struct source *source)
{
    struct scanner scanner = scanner_on(source->text, source->length);
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_WORD && scan_if(&scanner, "as")) {
            g_autofree char *alias = token_text(scan_code(&scanner));
            g_ptr_array_add(meaning_of(meanings, alias)->names, token_text(token));
        }
    }
}

GPtrArray *lineage_of(const char *contract, const GPtrArray *sources)
{
    g_autoptr(GHashTable) meanings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, meaning_free);
    FOR_EACH (struct source, source, sources) {
        add_aliases(meanings, source);
        FOR_EACH (const struct span, declared, source->contracts) {
            struct meaning *meaning = meaning_of(meanings, declared->name);
            g_ptr_array_add(meaning->sources, source);
            FOR_EACH (const char, base, declared->bases)
                g_ptr_array_add(meaning->names, g_strdup(base));
        }
    }

    GPtrArray *lineage = g_ptr_array_new();
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(queue, (void *)contract);
    FOR_EACH (const char, name, queue) {
        struct meaning *meaning = meaning_of(meanings, name);
        if (g_hash_table_add(seen, meaning)) {
            g_ptr_array_extend(lineage, meaning->sources, NULL, NULL);
            g_ptr_array_extend(queue, meaning->names, NULL, NULL);
        }
    }
    return lineage;
}
