#include "llm/prompt/context.h"

#include "llm/prompt/links.h"
#include "sys/list.h"

/* A helper with more callers is general enough that a few of them show its use. */
enum { MOST_CALLERS = 6 };

/* Of a well-known library, a model needs only the code that the project builds on: the inherited
 * functions that it calls, and those that call its overrides. */
static bool is_worth_showing(const struct piece *piece, const struct piece *neighbour)
{
    if (!source_is_well_known(piece->source))
        return true;
    return !source_is_well_known(neighbour->source) && piece->header &&
           !g_ptr_array_find(piece->header->names, g_intern_static_string("library"), NULL);
}

/* Takes those that are new and fit, and adds them to `next`. */
static void take_all(struct excerpt *excerpt, const struct piece *neighbour, const GPtrArray *list,
                     guint most, GPtrArray *next)
{
    for (guint i = 0; i < MIN(list->len, most); i++) {
        const struct piece *piece = list->pdata[i];

        if (!g_hash_table_contains(excerpt->taken, piece) && is_worth_showing(piece, neighbour) &&
            excerpt_take_context(excerpt, piece) && next)
            g_ptr_array_add(next, (void *)piece);
    }
}

/* Without the compiler, any piece that declares a used name may be the one that is meant. */
static void take_by_name(struct excerpt *excerpt, const struct pieces *pieces)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) users = g_ptr_array_new();

    FOR_EACH (struct piece, piece, excerpt->own)
        if (!piece->is_linked)
            g_ptr_array_add(users, piece);
    FOR_EACH (const struct piece, piece, users)
        FOR_EACH (char, name, piece->names) {
            const GArray *leads =
                g_hash_table_add(used, name) ? g_hash_table_lookup(pieces->leads, name) : NULL;

            for (guint i = 0; leads && i < leads->len; i++) {
                struct lead lead = g_array_index(leads, struct lead, i);

                if ((!lead.also || g_hash_table_contains(used, lead.also)) &&
                    !g_hash_table_contains(excerpt->taken, lead.piece) &&
                    is_worth_showing(lead.piece, piece) &&
                    excerpt_take_context(excerpt, lead.piece))
                    g_ptr_array_add(users, (void *)lead.piece);
            }
        }
}

static void take_declarations(struct excerpt *excerpt, struct pieces *pieces,
                              const struct piece *piece)
{
    if (piece->source->pragma_line)
        excerpt_take_context(excerpt, piece_at(pieces, piece->source, piece->source->pragma_line));
    if (piece->header)
        excerpt_take_context(excerpt, piece->header);
    FOR_EACH (const struct piece, declaration, piece->declarations)
        if (!source_is_well_known(declaration->source))
            excerpt_take_context(excerpt, declaration);
}

static void take_writers(struct excerpt *excerpt)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct piece, piece, excerpt->own)
        FOR_EACH (struct variable, variable, piece->reads) {
            if (!g_hash_table_add(seen, variable))
                continue;
            FOR_EACH (const struct piece, writer, variable->writers)
                if (!source_is_well_known(writer->source))
                    excerpt_take_context(excerpt, writer);
        }
}

void add_context(struct excerpt *excerpt, struct pieces *pieces)
{
    g_autoptr(GPtrArray) callees = g_ptr_array_new(), callers = g_ptr_array_new();

    FOR_EACH (const struct piece, piece, excerpt->own)
        take_declarations(excerpt, pieces, piece);
    FOR_EACH (const struct piece, piece, excerpt->own)
        take_all(excerpt, piece, piece->callees, G_MAXUINT, callees);
    FOR_EACH (const struct piece, piece, excerpt->own)
        take_all(excerpt, piece, piece->callers, MOST_CALLERS, callers);
    take_writers(excerpt);
    take_by_name(excerpt, pieces);

    /* Both lists grow, and so are walked nearest first. A caller's callees hold its lock. */
    for (guint i = 0; i < MAX(callees->len, callers->len); i++) {
        const struct piece *callee = i < callees->len ? callees->pdata[i] : NULL;
        const struct piece *caller = i < callers->len ? callers->pdata[i] : NULL;

        if (callee)
            take_all(excerpt, callee, callee->callees, G_MAXUINT, callees);
        if (caller) {
            take_all(excerpt, caller, caller->callers, MOST_CALLERS, callers);
            take_all(excerpt, caller, caller->callees, MOST_CALLERS, NULL);
        }
    }
}
