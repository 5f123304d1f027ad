#include "analysis/refute/claim.h"

#include "analysis/ast/words.h"
#include "sys/list.h"

#include <string.h>

/* Without a check, it is only words under the tool's name. */
bool claim_is_exact(const struct claim *claim)
{
    return word_among(claim->family, "slither aderyn") && *claim->check;
}

/* A pattern is a literal, and is compiled once. */
bool claim_speaks_of(const struct claim *claim, const char *pattern)
{
    static GHashTable *compiled;

    if (claim_is_exact(claim))
        return false;
    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)pattern,
                            g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));

    const GRegex *regex = g_hash_table_lookup(compiled, pattern);
    return g_regex_match(regex, claim->words, 0, NULL) ||
           g_regex_match(regex, claim->check, 0, NULL);
}

static bool encloses(const struct node *node, const struct location *at)
{
    int last = node_end_line(node);

    if (at->line < node->line || at->line > last)
        return false;
    return at->column < 1 ||
           ((at->line > node->line || at->column >= source_column_at(node->source, node->start)) &&
            (at->line < last || at->column <= source_column_at(node->source, node->end - 1)));
}

/* The innermost declaration at a location. NULL if that has no column and its line lies in two, as
 * in minified code: there is no telling which was meant. */
static const struct node *declaration_at(const struct node *scope, const struct location *at)
{
    const struct node *found = NULL;

    FOR_EACH (const struct node, item, scope->items) {
        if (item->kind == NODE_UNKNOWN || !encloses(item, at))
            continue;
        if (found)
            return NULL;
        found = item;
    }
    if (!found)
        return scope->kind == NODE_CONTRACT ? scope : NULL;
    return found->kind == NODE_CONTRACT ? declaration_at(found, at) : found;
}

static bool is_name_part(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

/* "withdraw()" and "in withdraw" name a function. "can withdraw funds" does not. */
static bool is_verb(const char *words, const char *name)
{
    size_t length = MIN((size_t)(name - words), sizeof " anyone ");
    g_autofree char *before = g_strndup(name - length, length);
    const char *after = name + strspn(name, "abcdefghijklmnopqrstuvwxyz");

    return !is_name_part(*after) && *after != '(' &&
           g_regex_match_simple("\\b(can|could|may|to|and|or|then|anyone) $", before, G_REGEX_RAW,
                                0);
}

static bool names(const char *words, const char *name)
{
    for (const char *at = words; *name && (at = strstr(at, name)); at++)
        if ((at == words || !is_name_part(at[-1])) && !is_name_part(at[strlen(name)]) &&
            !is_verb(words, at))
            return true;
    return false;
}

static bool names_only_others(const char *words, const struct node *place)
{
    if (names(words, place->name))
        return false;
    FOR_EACH (const struct node, item, place->parent->items)
        if (item->kind == NODE_FUNCTION && names(words, item->name) &&
            !word_among(item->name, "fallback receive transfer send call"))
            return true;
    return false;
}

/* A model's line may be a little off, and lie in the next function. */
const struct node *claim_place(const struct claim *claim, const struct node *file,
                               const struct location *at)
{
    const struct node *place = declaration_at(file, at);

    if (!place || at->end_line > node_end_line(place))
        return NULL;
    if (claim_is_exact(claim))
        return place;
    if (at->function && *at->function && !names(at->function, place->name))
        return NULL;
    return names_only_others(claim->words, place) ? NULL : place;
}
