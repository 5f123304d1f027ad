#include "solidity/imports/spelling.h"

#include "solidity/path.h"

#include <string.h>

#define TRUFFLE_ROOT "project:/"

/* Remix writes "@openzeppelin/contracts@4.9.0/". */
char *import_respelled(const char *import)
{
    if (g_str_has_prefix(import, TRUFFLE_ROOT))
        import += strlen(TRUFFLE_ROOT);
    char *text = g_strdelimit(g_strdup(import), "\\", '/');
    char *name = *text == '@' ? text + strcspn(text, "/") : text;
    name += *name == '/';
    char *version = name + strcspn(name, "@/"), *rest = strchrnul(version, '/');
    memmove(version, rest, strlen(rest) + 1);
    return text;
}

GHashTable *listings_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_hash_table_unref);
}

/* From each name, and then from its lower case, to the name. */
static GHashTable *list_spellings(const char *folder)
{
    GHashTable *spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) names = folder_names(folder);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        /* Names are sorted, so one in lower case comes after its variants, and replaces them. */
        g_hash_table_insert(spellings, g_ascii_strdown(name, -1), g_strdup(name));
        g_hash_table_insert(spellings, g_strdup(name), g_strdup(name));
    }
    return spellings;
}

static char *child_ignoring_case(GHashTable *listings, const char *folder, const char *wanted)
{
    GHashTable *spellings = g_hash_table_lookup(listings, folder);
    if (!spellings)
        g_hash_table_insert(listings, g_strdup(folder), spellings = list_spellings(folder));
    g_autofree char *lower = g_ascii_strdown(wanted, -1);
    const char *name = g_hash_table_lookup(spellings, wanted);
    name = name ? name : g_hash_table_lookup(spellings, lower);
    /* A folder that cannot be listed may still be passed through. */
    if (!name && g_hash_table_size(spellings) == 0 && folder_has(folder, wanted))
        name = wanted;
    return name ? g_build_filename(folder, name, NULL) : NULL;
}

char *path_ignoring_case(GHashTable *listings, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path + 1, "/", 0);
    char *found = g_strdup("/");
    for (char **name = names; found && *name; name++) {
        g_autofree char *folder = found;
        found = child_ignoring_case(listings, folder, *name);
    }
    return found;
}
