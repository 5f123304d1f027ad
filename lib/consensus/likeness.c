#include "consensus/likeness.h"

#include "sys/list.h"

#include <math.h>
#include <stdbool.h>

enum { SHORTEST_WORD = 3, STEM_LETTERS = 6, FEWEST_SHARED = 3, MOST_TERMS = 2000 };

/* Words that any sentence has, or any account of a bug. */
static const char common[] =
    "about after all allow allows also and any are attack attacker because been before being bug "
    "but call called caller calls can cannot cause code contract contracts could does each even "
    "for from function functions had has have here how however impact into issue its lead leads "
    "line may more most not now one only other our over potential potentially protocol result "
    "resulting root same should since some such than that the their them then there these they "
    "this those through thus under until upon used user users uses using vulnerability was were "
    "what when where whether which while who will with within without would you";

static bool is_common(const char *word)
{
    static GHashTable *words;

    if (!words) {
        words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autofree char **each = g_strsplit(common, " ", 0);
        for (int i = 0; each[i]; i++)
            g_hash_table_add(words, each[i]);
    }
    return g_hash_table_contains(words, word);
}

static void add_term(GArray *terms, const char *term)
{
    guint hash = g_str_hash(term);
    g_array_append_val(terms, hash);
}

static void add_word(GArray *terms, const char *start, size_t length)
{
    static const char *const endings[] = {"ing", "ed", "es", "s", "e"};
    g_autofree char *word = g_ascii_strdown(start, (gssize)length);

    if (length < SHORTEST_WORD || is_common(word))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(word, endings[i])) {
            length -= strlen(endings[i]);
            break;
        }
    word[MIN(length, STEM_LETTERS)] = '\0';
    add_term(terms, word);
}

/* An identifier counts by its parts, and if it has several, as a whole too. */
static void add_identifier(GArray *terms, const char *at, const char *end)
{
    const char *start = at;
    int parts = 0;

    while (at < end) {
        const char *part = at++;
        if (!g_ascii_isalpha(*part))
            continue;
        while (at < end &&
               (g_ascii_islower(*at) ||
                (g_ascii_isupper(*at) && g_ascii_isupper(at[-1]) && !g_ascii_islower(at[1]))))
            at++;
        add_word(terms, part, at - part);
        parts++;
    }
    if (parts > 1) {
        g_autofree char *whole = g_ascii_strdown(start, end - start);
        add_term(terms, whole);
    }
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const guint *)a, *(const guint *)b);
}

GArray *terms_of(const char *text)
{
    GArray *terms = g_array_new(false, false, sizeof(guint));
    guint kept = 0;

    while (*text && terms->len < MOST_TERMS) {
        const char *end = text;
        while (g_ascii_isalnum(*end) || *end == '_')
            end++;
        add_identifier(terms, text, end);
        text = *end ? end + 1 : end;
    }
    g_array_sort(terms, by_value);
    for (guint i = 0; i < terms->len; i++)
        if (!kept || g_array_index(terms, guint, kept - 1) != g_array_index(terms, guint, i))
            g_array_index(terms, guint, kept++) = g_array_index(terms, guint, i);
    return g_array_set_size(terms, kept);
}

double likeness(const GArray *terms, const GArray *others)
{
    int shared = 0;

    for (guint i = 0, k = 0; i < terms->len && k < others->len;) {
        int order = COMPARE(g_array_index(terms, guint, i), g_array_index(others, guint, k));
        shared += order == 0;
        i += order <= 0;
        k += order >= 0;
    }
    return shared < FEWEST_SHARED ? 0 : shared / sqrt((double)terms->len * others->len);
}
