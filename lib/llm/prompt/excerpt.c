#include "llm/prompt/excerpt.h"

#include "llm/prompt/links.h"
#include "llm/prompt/tokens.h"
#include "sys/list.h"
#include "sys/text.h"

#define GAP "...\n"

enum { GAP_TOKENS = 4 };

struct excerpt *excerpt_new(int room)
{
    struct excerpt *excerpt = g_new(struct excerpt, 1);

    *excerpt = (struct excerpt){
        .room = room,
        .own = g_ptr_array_new(),
        .context = g_ptr_array_new(),
        .taken = g_hash_table_new(NULL, NULL),
        .headings = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)},
    };
    return excerpt;
}

void excerpt_free(struct excerpt *excerpt)
{
    g_ptr_array_unref(excerpt->own);
    g_ptr_array_unref(excerpt->context);
    g_hash_table_unref(excerpt->taken);
    g_hash_table_unref(excerpt->headings[0]);
    g_hash_table_unref(excerpt->headings[1]);
    g_free(excerpt);
}

static char *heading(const struct source *source, bool is_own)
{
    g_autofree char *name = text_one_line(source->name);

    return g_strdup_printf("File: %s%s\n", name,
                           is_own            ? ""
                           : source->audited ? " (context)"
                                             : " (imported)");
}

static bool take(struct excerpt *excerpt, const struct piece *piece, bool is_own)
{
    if (g_hash_table_contains(excerpt->taken, piece))
        return true;

    int cost = (is_own ? piece->tokens : piece->code_tokens) + GAP_TOKENS;
    if (!g_hash_table_contains(excerpt->headings[is_own], piece->source)) {
        g_autofree char *text = heading(piece->source, is_own);
        cost += tokens_in(text) + GAP_TOKENS;
    }
    if (excerpt->used + cost > excerpt->room)
        return false;
    excerpt->used += cost;
    g_ptr_array_add(is_own ? excerpt->own : excerpt->context, (void *)piece);
    g_hash_table_add(excerpt->taken, (void *)piece);
    g_hash_table_add(excerpt->headings[is_own], (void *)piece->source);
    return true;
}

bool excerpt_take_own(struct excerpt *excerpt, const struct piece *piece)
{
    return take(excerpt, piece, true);
}

bool excerpt_take_context(struct excerpt *excerpt, const struct piece *piece)
{
    if (g_hash_table_contains(excerpt->taken, piece))
        return true;
    if ((piece->header && !take(excerpt, piece->header, false)) || !take(excerpt, piece, false))
        return false;
    FOR_EACH (const struct piece, declaration, piece->declarations)
        if (!declaration->function && !source_is_well_known(declaration->source))
            excerpt_take_context(excerpt, declaration);
    return true;
}

static int by_order(const void *a, const void *b)
{
    return COMPARE((*(const struct piece *const *)a)->order,
                   (*(const struct piece *const *)b)->order);
}

static const char *gap_after(const struct source *source, int line)
{
    return source && line < source_line_count(source) ? GAP : "";
}

static void print(GString *text, const GPtrArray *pieces, bool are_own)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)pieces, NULL, NULL);
    const struct source *source = NULL;
    int printed = 0; /* the last line of that source so far */

    g_ptr_array_sort(sorted, by_order);
    FOR_EACH (const struct piece, piece, sorted) {
        if (piece->source != source) {
            g_autofree char *line = heading(piece->source, are_own);
            g_string_append_printf(text, "%s%s", gap_after(source, printed), line);
            source = piece->source;
            printed = 0;
        }
        g_string_append(text, piece->line > printed + 1 ? GAP : "");
        g_string_append(text, are_own ? piece->text : piece->code);
        printed = piece->end_line;
    }
    g_string_append(text, gap_after(source, printed));
}

char *excerpt_print(const struct excerpt *excerpt)
{
    GString *text = g_string_new(NULL);

    print(text, excerpt->own, true);
    print(text, excerpt->context, false);
    return g_string_free(text, false);
}
