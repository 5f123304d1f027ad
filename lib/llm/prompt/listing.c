#include "llm/prompt/listing.h"

#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "sys/list.h"
#include "sys/text.h"

#define GAP "...\n"

enum {
    FENCE_TOKENS = 48,
    GAP_TOKENS = 4,
    OWN_PERCENT = 65, /* of a part, when there are several; the rest is for the code that it uses */
};

/* A part in the making. */
struct draft {
    int room, used;
    GPtrArray *pieces; /* in the order taken */
    GHashTable *taken; /* those pieces and their sources */
};

static struct draft draft_new(int room)
{
    return (struct draft){room, FENCE_TOKENS, g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
}

static void draft_clear(struct draft *draft)
{
    g_ptr_array_unref(draft->pieces);
    g_hash_table_unref(draft->taken);
}

static char *heading(const struct source *source)
{
    g_autofree char *name = text_one_line(source->name);
    return g_strdup_printf("File: %s%s\n", name, source->audited ? "" : " (imported)");
}

static int cost_of(const struct draft *draft, const struct piece *piece)
{
    int cost = piece->tokens + GAP_TOKENS;
    if (g_hash_table_contains(draft->taken, piece->source))
        return cost;

    g_autofree char *text = heading(piece->source);
    return cost + tokens_in(text) + GAP_TOKENS;
}

/* False if there is no room for it. */
static bool take(struct draft *draft, const struct piece *piece)
{
    if (g_hash_table_contains(draft->taken, piece))
        return true;

    int cost = cost_of(draft, piece);
    if (draft->used + cost > draft->room)
        return false;
    draft->used += cost;
    g_ptr_array_add(draft->pieces, (void *)piece);
    g_hash_table_add(draft->taken, (void *)piece);
    g_hash_table_add(draft->taken, (void *)piece->source);
    return true;
}

/* Adds the code that the draft uses, the nearest first. False if some of it found no room. */
static bool take_related(struct draft *draft, const struct pieces *pieces)
{
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    bool all_fit = true;

    FOR_EACH (const struct piece, piece, draft->pieces) {
        FOR_EACH (char, name, piece->names) {
            if (!g_hash_table_add(used, name))
                continue;
            const GArray *leads = g_hash_table_lookup(pieces->leads, name);
            for (guint i = 0; leads && i < leads->len; i++) {
                struct lead lead = g_array_index(leads, struct lead, i);
                if (!lead.also || g_hash_table_contains(used, lead.also))
                    all_fit &= take(draft, lead.piece);
            }
        }
    }
    return all_fit;
}

static int by_order(const void *a, const void *b)
{
    guint first = (*(const struct piece *const *)a)->order;
    guint second = (*(const struct piece *const *)b)->order;
    return (first > second) - (first < second);
}

static const char *gap_after(const struct source *source, int line)
{
    return source && line < source_line_count(source) ? GAP : "";
}

static char *print(GPtrArray *pieces)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const struct source *source = NULL;
    int printed = 0; /* the last line of that source so far */

    g_ptr_array_sort(pieces, by_order);
    FOR_EACH (const struct piece, piece, pieces) {
        if (piece->source != source) {
            g_autofree char *line = heading(piece->source);
            g_string_append_printf(text, "%s%s", gap_after(source, printed), line);
            source = piece->source;
            printed = 0;
        }
        g_string_append(text, piece->line > printed + 1 ? GAP : "");
        piece_print(piece, text);
        printed = piece->end_line;
    }
    g_string_append(text, gap_after(source, printed));
    return prompt_fence("SOURCE", text->str);
}

static void part_free(void *item)
{
    struct part *part = item;
    g_ptr_array_unref(part->own);
    g_free(part->extent);
    g_free(part->text);
    g_free(part);
}

/* Turns the draft into a part, and starts a new one. False if related code was left out. */
static bool finish_part(struct listing *listing, struct draft *draft)
{
    if (!draft->pieces->len)
        return true;

    const struct piece *first = draft->pieces->pdata[0];
    const struct piece *last = draft->pieces->pdata[draft->pieces->len - 1];
    struct part *part = g_new(struct part, 1);

    part->own = g_ptr_array_copy(draft->pieces, NULL, NULL);
    part->extent = g_strdup_printf("%s:%d to %s:%d", first->source->path, first->line,
                                   last->source->path, last->end_line);
    bool all_fit = take_related(draft, listing->pieces);
    part->text = print(draft->pieces);
    g_ptr_array_add(listing->parts, part);

    draft_clear(draft);
    *draft = draft_new(draft->room);
    return all_fit;
}

static bool list_whole(struct listing *listing, int room)
{
    struct draft draft = draft_new(room);
    bool fits = true;

    FOR_EACH (const struct piece, piece, listing->pieces->all)
        fits = fits && (!piece->source->audited || take(&draft, piece));
    fits = fits && finish_part(listing, &draft);
    draft_clear(&draft);
    if (!fits)
        g_ptr_array_set_size(listing->parts, 0);
    return fits;
}

/* The end of the run of pieces, from `start`, that makes one contract and what precedes it. */
static guint contract_end(const GPtrArray *all, guint start)
{
    const struct piece *previous = all->pdata[start];
    guint end = start + 1;

    for (; end < all->len; previous = all->pdata[end++]) {
        const struct piece *piece = all->pdata[end];
        if (piece->source != previous->source ||
            (previous->contract && piece->contract != previous->contract))
            break;
    }
    return end;
}

static void list_in_parts(struct listing *listing, int room)
{
    const GPtrArray *all = listing->pieces->all;
    gint64 share = (gint64)room * OWN_PERCENT / 100;
    struct draft draft = draft_new(room);

    for (guint start = 0, end; start < all->len; start = end) {
        const struct piece *first = all->pdata[start];
        if (!first->source->audited)
            break;

        gint64 size = cost_of(&draft, first);
        end = contract_end(all, start);
        for (guint i = start + 1; i < end; i++)
            size += ((const struct piece *)all->pdata[i])->tokens + GAP_TOKENS;
        if (draft.used + size > share)
            finish_part(listing, &draft);

        bool stays_whole = draft.used + size <= room;
        for (guint i = start; i < end; i++) {
            if (!stays_whole && draft.used + cost_of(&draft, all->pdata[i]) > share)
                finish_part(listing, &draft);
            if (!take(&draft, all->pdata[i]))
                g_ptr_array_add(listing->oversized, all->pdata[i]);
        }
    }
    finish_part(listing, &draft);
    draft_clear(&draft);
}

struct listing *listing_new(const struct target *target, int room)
{
    struct listing *listing = g_new(struct listing, 1);

    listing->pieces = pieces_of(target);
    listing->parts = g_ptr_array_new_with_free_func(part_free);
    listing->oversized = g_ptr_array_new();
    if (!list_whole(listing, room))
        list_in_parts(listing, room);
    return listing;
}

void listing_free(struct listing *listing)
{
    g_ptr_array_unref(listing->oversized);
    g_ptr_array_unref(listing->parts);
    pieces_free(listing->pieces);
    g_free(listing);
}

const struct part *listing_part_at(const struct listing *listing, const struct source *source,
                                   int line)
{
    FOR_EACH (const struct part, part, listing->parts)
        FOR_EACH (const struct piece, piece, part->own)
            if (piece->source == source && piece->line <= line && line <= piece->end_line)
                return part;
    return NULL;
}
