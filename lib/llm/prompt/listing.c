#include "llm/prompt/listing.h"

#include "llm/prompt/context.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/prompt/units.h"
#include "sys/list.h"

enum {
    UNIT_TOKENS = 20000,    /* about 600 lines of code, with their comments */
    CONTEXT_TOKENS = 14000, /* for the code around a unit */
    INTENT_TOKENS = 5000,
    ACCESS_TOKENS = 2000,
    FENCE_TOKENS = 48,
    OWN_PERCENT = 65, /* of a small window, when there are several parts */
    ASIDE_SHARE = 10, /* the intent and the access each get at most a tenth of the room */
};

/* The whole lines that fit, fenced; or nothing. */
static char *aside(const char *kind, const char *text, int room)
{
    static const char cut[] = "(The rest is left out.)\n";
    const char *end = text;

    room -= FENCE_TOKENS + tokens_in(cut);
    for (const char *next; (next = strchr(end, '\n')); end = next + 1)
        if ((room -= tokens_in_bytes(end, (size_t)(next - end) + 1)) < 0)
            break;

    g_autofree char *kept = g_strdup_printf("%.*s%s", (int)(end - text), text, *end ? cut : "");
    return end > text ? prompt_fence(kind, kept) : g_strdup("");
}

static char *access_to(const struct excerpt *excerpt)
{
    const GPtrArray *const lists[] = {excerpt->own, excerpt->context};
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    GString *text = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (const struct piece, piece, lists[i])
            FOR_EACH (char, sentence, piece->access)
                if ((i == 0 || piece->function) && g_hash_table_add(told, sentence))
                    g_string_append_printf(text, "%s\n", sentence);
    return g_string_free(text, false);
}

static void part_free(void *item)
{
    struct part *part = item;

    excerpt_free(part->shown);
    g_free(part->extent);
    g_free(part->text);
    g_free(part);
}

/* Takes the excerpt. What the code leaves of `room` is for the access. */
static void add_part(struct listing *listing, struct excerpt *excerpt, const char *intent, int room)
{
    if (!excerpt->own->len) {
        excerpt_free(excerpt);
        return;
    }
    excerpt->room = MIN(excerpt->room, excerpt->used + CONTEXT_TOKENS);
    add_context(excerpt, listing->pieces);

    const struct piece *first = excerpt->own->pdata[0];
    const struct piece *last = excerpt->own->pdata[excerpt->own->len - 1];
    g_autofree char *code = excerpt_print(excerpt), *source = prompt_fence("SOURCE", code);
    g_autofree char *sentences = access_to(excerpt);
    g_autofree char *access = aside("ACCESS", sentences, MIN(room - excerpt->used, ACCESS_TOKENS));
    struct part *part = g_new(struct part, 1);

    *part = (struct part){
        .text = g_strconcat(intent, source, access, NULL),
        .extent = g_strdup_printf("%s:%d to %s:%d", first->source->path, first->line,
                                  last->source->path, last->end_line),
        .own = excerpt->own,
        .shown = excerpt,
    };
    g_ptr_array_add(listing->parts, part);
}

/* Headings and gaps may make a unit too large after all, and then it is divided in order. */
static void add_unit(struct listing *listing, const GPtrArray *unit, const char *intent, int room)
{
    int code_room = room - MIN(room / ASIDE_SHARE, ACCESS_TOKENS);
    struct excerpt *excerpt = excerpt_new(code_room);

    FOR_EACH (struct piece, piece, unit) {
        if (excerpt_take_own(excerpt, piece))
            continue;
        add_part(listing, excerpt, intent, room);
        excerpt = excerpt_new(code_room);
        if (!excerpt_take_own(excerpt, piece))
            g_ptr_array_add(listing->oversized, piece);
    }
    add_part(listing, excerpt, intent, room);
}

struct listing *listing_new(struct pieces *pieces, const char *intent, int room)
{
    g_autofree char *docs = aside("DOCS", intent, MIN(room / ASIDE_SHARE, INTENT_TOKENS));
    struct listing *listing = g_new(struct listing, 1);

    *listing =
        (struct listing){pieces, g_ptr_array_new_with_free_func(part_free), g_ptr_array_new()};
    room -= tokens_in(docs) + FENCE_TOKENS;

    int size = (int)MIN((gint64)room * OWN_PERCENT / 100, UNIT_TOKENS);
    g_autoptr(GPtrArray) units = units_of(pieces, size, size * 5 / 4);

    FOR_EACH (const GPtrArray, unit, units)
        add_unit(listing, unit, docs, room);
    return listing;
}

void listing_free(struct listing *listing)
{
    g_ptr_array_unref(listing->oversized);
    g_ptr_array_unref(listing->parts);
    g_free(listing);
}

const struct part *listing_part_at(const struct listing *listing, const struct source *source,
                                   int line)
{
    const struct piece *piece = piece_at(listing->pieces, source, line);

    FOR_EACH (const struct part, part, listing->parts)
        if (g_ptr_array_find(part->own, piece, NULL))
            return part;
    return NULL;
}
