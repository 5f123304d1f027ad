#include "solidity/config/glob.h"

#include "solidity/path.h"

#include <fnmatch.h>
#include <string.h>

/* Choices are spelled out and counted, since a glob with many could take for ever. */
#define SPELLING_LIMIT 64

char *glob_from(const char *folder, const char *glob)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    for (const char *at = folder; *at; at++) {
        if (strchr("*?[{\\", *at))
            g_string_append_c(literal, '\\');
        g_string_append_c(literal, *at);
    }
    return path_join(literal->str, glob);
}

/* The first brace, or the first double star that stands for any number of folders. */
static const char *first_choice(const char *glob)
{
    for (const char *at = glob; *at; at += *at == '\\' && at[1] ? 2 : 1) {
        if ((*at == '{' && strchr(at, '}')) || g_str_has_prefix(at, "/**/"))
            return at;
    }
    return NULL;
}

static bool covers(const char *glob, const char *path, int *spellings)
{
    const char *choice = first_choice(glob);
    if (!choice)
        return fnmatch(glob, path, 0) == 0;
    const char *rest = *choice == '{' ? strchr(choice, '}') + 1 : choice + strlen("/**");
    g_autofree char *list =
        *choice == '{' ? g_strndup(choice + 1, rest - choice - 2) : g_strdup(",/*");
    g_auto(GStrv) words = g_strsplit(list, ",", 0);
    for (char **word = words; *word && ++*spellings <= SPELLING_LIMIT; word++) {
        g_autofree char *spelled =
            g_strdup_printf("%.*s%s%s", (int)(choice - glob), glob, *word, rest);
        if (covers(spelled, path, spellings))
            return true;
    }
    return false;
}

bool glob_covers(const char *glob, const char *path)
{
    int spellings = 0;
    return covers(glob, path, &spellings);
}
