/* Groups are joined while they fit, the closest ties first: a contract's own pieces, then calls and
 * shared state, then mere neighbours in the text. */
#include "llm/prompt/units.h"

#include "sys/list.h"

/* An heir is hard to read without its base, so that counts for many calls. */
enum { INHERITANCE_WEIGHT = 20 };

/* A union-find structure over the audited pieces, by their order. */
struct groups {
    const GPtrArray *pieces;
    guint count;
    guint *leader;
    gint64 *tokens; /* of a whole group, at its leader */
};

struct tie {
    guint one, other;
    int weight;
};

static guint group_of(const struct groups *groups, guint piece)
{
    while (groups->leader[piece] != piece)
        piece = groups->leader[piece] = groups->leader[groups->leader[piece]];
    return piece;
}

/* False if there is no room. */
static bool join(struct groups *groups, guint one, guint other, gint64 most)
{
    guint first = MIN(group_of(groups, one), group_of(groups, other));
    guint second = MAX(group_of(groups, one), group_of(groups, other));

    if (first != second && groups->tokens[first] + groups->tokens[second] > most)
        return false;
    groups->tokens[first] += first != second ? groups->tokens[second] : 0;
    groups->leader[second] = first;
    return true;
}

/* The end of the run of pieces, from `start`, that makes one contract and what precedes it. */
static guint contract_end(const struct groups *groups, guint start)
{
    const struct piece *previous = groups->pieces->pdata[start];
    guint end = start + 1;

    for (; end < groups->count; previous = groups->pieces->pdata[end++]) {
        const struct piece *piece = groups->pieces->pdata[end];

        if (piece->source != previous->source ||
            (previous->contract && piece->contract != previous->contract))
            break;
    }
    return end;
}

static void join_contracts(struct groups *groups, int most)
{
    for (guint start = 0, end; start < groups->count; start = end) {
        gint64 tokens = 0;

        end = contract_end(groups, start);
        for (guint i = start; i < end; i++)
            tokens += groups->tokens[i];
        for (guint i = start + 1; i < end && tokens <= most; i++)
            join(groups, start, i, most);
    }
}

static void add_tie(const struct groups *groups, GArray *ties, const struct piece *one,
                    const struct piece *other, int weight)
{
    if (other->order >= groups->count)
        return;

    guint first = group_of(groups, one->order), second = group_of(groups, other->order);
    if (first != second)
        g_array_append_vals(ties, &(struct tie){MIN(first, second), MAX(first, second), weight}, 1);
}

static void add_ties(const struct groups *groups, GArray *ties, const struct piece *piece,
                     GHashTable *headers)
{
    FOR_EACH (const struct piece, callee, piece->callees)
        add_tie(groups, ties, piece, callee, 1);
    FOR_EACH (const struct variable, variable, piece->writes)
        add_tie(groups, ties, piece, variable->writers->pdata[0], 1);
    for (guint i = 0; piece->header == piece && i < piece->contract->bases->len; i++) {
        const struct piece *base = g_hash_table_lookup(headers, piece->contract->bases->pdata[i]);

        if (base)
            add_tie(groups, ties, piece, base, INHERITANCE_WEIGHT);
    }
}

static int by_ends(const void *a, const void *b)
{
    const struct tie *first = a, *second = b;

    return first->one != second->one ? COMPARE(first->one, second->one)
                                     : COMPARE(first->other, second->other);
}

static int by_weight(const void *a, const void *b)
{
    return COMPARE(((const struct tie *)b)->weight, ((const struct tie *)a)->weight);
}

static void join_related(struct groups *groups, int size)
{
    g_autoptr(GHashTable) headers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) ties = g_array_new(false, false, sizeof(struct tie));

    FOR_EACH (struct piece, piece, groups->pieces)
        if (piece->order < groups->count && piece->header == piece)
            g_hash_table_insert(headers, piece->contract->name, piece);
    for (guint i = 0; i < groups->count; i++)
        add_ties(groups, ties, groups->pieces->pdata[i], headers);

    /* The last of the ties between two groups gets the sum of their weights. */
    struct tie *tie = (struct tie *)(void *)ties->data;
    g_array_sort(ties, by_ends);
    for (guint i = 1; i < ties->len; i++)
        tie[i].weight += by_ends(&tie[i - 1], &tie[i]) == 0 ? tie[i - 1].weight : 0;
    g_array_sort(ties, by_weight);
    for (guint i = 0; i < ties->len; i++)
        join(groups, tie[i].one, tie[i].other, size);
}

/* Of two that do not fit together, the smaller stays open for what follows. */
static void join_neighbours(struct groups *groups, int size)
{
    for (guint open = 0, next = 1; next < groups->count; next++)
        if (groups->leader[next] == next && !join(groups, open, next, size) &&
            groups->tokens[next] < groups->tokens[group_of(groups, open)])
            open = next;
}

GPtrArray *units_of(const struct pieces *pieces, int size, int most)
{
    g_autofree guint *leader = g_new(guint, pieces->all->len);
    g_autofree gint64 *tokens = g_new(gint64, pieces->all->len);
    g_autofree GPtrArray **led = g_new0(GPtrArray *, pieces->all->len);
    struct groups groups = {pieces->all, 0, leader, tokens};
    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (const struct piece, piece, pieces->all)
        if (piece->source->audited) {
            leader[groups.count] = groups.count;
            tokens[groups.count++] = piece->tokens;
        }
    join_contracts(&groups, most);
    join_related(&groups, size);
    join_neighbours(&groups, size);
    for (guint i = 0; i < groups.count; i++) {
        GPtrArray **unit = &led[group_of(&groups, i)];

        if (!*unit)
            g_ptr_array_add(units, *unit = g_ptr_array_new());
        g_ptr_array_add(*unit, pieces->all->pdata[i]);
    }
    return units;
}
