#include "explain/lookup.h"

#include "explain/topic.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <string.h>

enum { NAMES_SUGGESTED = 5, SHORTEST_FRAGMENT = 3 };

/* Our own checks come first, since they have the most to say. */
static GPtrArray *families_to_search(const char *only)
{
    GPtrArray *families = only ? g_ptr_array_new() : taxonomy_families();
    guint ours;

    if (g_ptr_array_find_with_equal_func(families, EXPLAINED_FAMILY, g_str_equal, &ours))
        g_ptr_array_remove_index(families, ours);
    g_ptr_array_insert(families, 0, only ? (char *)only : EXPLAINED_FAMILY);
    return families;
}

/* "Stale_Price" is "stale-price". */
static char *hyphenated(const char *name)
{
    return g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
}

static void add_topics(cJSON *topics, const char *check, const char *type, const char *only)
{
    g_autoptr(GPtrArray) families = families_to_search(only);

    /* cJSON adds nothing for NULL. */
    FOR_EACH (const char, family, families)
        cJSON_AddItemToArray(topics, topic_of_check(family, check));
    if (!only)
        cJSON_AddItemToArray(topics, topic_of_type(type));
}

cJSON *topics_named(const char *name, const char *family)
{
    g_autofree char *check = hyphenated(name), *type = taxonomy_type_spelled(name);
    cJSON *topics = cJSON_CreateArray();

    add_topics(topics, name, name, family);
    if (!topics->child)
        add_topics(topics, check, NULL, family);
    if (!topics->child)
        add_topics(topics, NULL, type, family);
    return topics;
}

/* Levenshtein's: how many letters must be inserted, deleted or replaced. */
static size_t edit_distance(const char *one, const char *other)
{
    size_t length = strlen(other);
    g_autofree size_t *row = g_new(size_t, length + 1);

    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *one; one++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (*one != other[i - 1]);

            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

struct suggestion {
    const char *name;
    size_t distance;
};

/* A name is close if the typed one is a slip for it, or one is a part of the other. */
static void suggest_from(GArray *suggestions, const char *typed, const GPtrArray *names)
{
    FOR_EACH (const char, name, names) {
        g_autofree char *known = hyphenated(name);
        if (strlen(typed) < SHORTEST_FRAGMENT || strlen(typed) > 4 * strlen(known))
            continue;

        struct suggestion suggestion = {name, edit_distance(typed, known)};
        if (suggestion.distance <= 1 + strlen(typed) / 4 || strstr(known, typed) ||
            strstr(typed, known))
            g_array_append_val(suggestions, suggestion);
    }
}

static int compare_suggestions(const void *one_item, const void *other_item)
{
    const struct suggestion *one = one_item, *other = other_item;
    int order = COMPARE(one->distance, other->distance);

    return order ? order : strcmp(one->name, other->name);
}

char *names_near(const char *name, const char *family)
{
    g_autofree char *typed = hyphenated(name);
    g_autoptr(GArray) suggestions = g_array_new(false, false, sizeof(struct suggestion));
    g_autoptr(GPtrArray) families = families_to_search(family), types = taxonomy_types();
    const char *closest[NAMES_SUGGESTED + 1] = {NULL};

    FOR_EACH (const char, searched, families) {
        g_autoptr(GPtrArray) checks = taxonomy_checks(searched);
        suggest_from(suggestions, typed, checks);
    }
    if (!family)
        suggest_from(suggestions, typed, types);
    g_array_sort(suggestions, compare_suggestions);

    for (guint i = 0, count = 0; i < suggestions->len && count < NAMES_SUGGESTED; i++) {
        const char *next = g_array_index(suggestions, struct suggestion, i).name;
        if (!g_strv_contains(closest, next))
            closest[count++] = next;
    }
    return *closest ? g_strjoinv(", ", (char **)closest) : NULL;
}
