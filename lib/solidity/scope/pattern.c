#include "solidity/scope/pattern.h"

#include "solidity/path.h"

#include <fnmatch.h>
#include <string.h>

/* As in .gitignore, a pattern without a slash matches at any depth, and `**` any folders. */
static bool glob_matches(const char *pattern, const char *path)
{
    while (g_str_has_prefix(pattern, "./"))
        pattern += strlen("./");
    g_autoptr(GString) glob = g_string_new(pattern);
    while (glob->len > 1 && g_str_has_suffix(glob->str, "/"))
        g_string_truncate(glob, glob->len - 1);
    if (!strchr(glob->str, '/'))
        g_string_prepend(glob, "**/");
    g_string_replace(glob, "**/", "?(*/)", 0);
    return fnmatch(glob->str, path, FNM_EXTMATCH | FNM_LEADING_DIR) == 0;
}

/* As the shell completes it: a path from the working directory, up to its first wildcard. */
static bool matches_from_here(const char *pattern, const char *path)
{
    size_t plain = strcspn(pattern, "*?[");
    while (pattern[plain] && plain > 0 && pattern[plain - 1] != '/')
        plain--;
    g_autofree char *start = g_strndup(pattern, plain);
    g_autofree char *real = strchr(start, '/') ? path_real(start) : NULL;
    const char *rest = real ? path_within(path, real) : NULL;
    return rest && (!pattern[plain] || glob_matches(pattern + plain, rest));
}

bool patterns_match(char **patterns, const struct project *project, const char *path)
{
    if (!patterns)
        return false;
    g_autofree char *from_root = path_relative(path, project->root->path);
    g_autofree char *from_named = path_relative(path, project->named->path);
    for (; *patterns; patterns++) {
        if (glob_matches(*patterns, from_root) || glob_matches(*patterns, from_named) ||
            matches_from_here(*patterns, path))
            return true;
    }
    return false;
}
