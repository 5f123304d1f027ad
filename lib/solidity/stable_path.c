#include "solidity/stable_path.h"

#include "solidity/path.h"
#include "solidity/stage.h"

#include <unistd.h>

/* Stages ask about one target many times in a row, so the last project is kept. */
static const struct project *project_of(const char *anchor)
{
    static _Thread_local char *last_anchor;
    static _Thread_local struct project *last;
    if (g_strcmp0(anchor, last_anchor) != 0) {
        g_free(last_anchor);
        project_free(last);
        last_anchor = g_strdup(anchor);
        last = project_around(anchor);
    }
    return last;
}

static char *stable_path(const char *target, const char *file, bool from_top)
{
    if (staged_name(file))
        return g_strdup(staged_name(file));
    const struct project *project = project_of(access(target, F_OK) == 0 ? target : file);
    g_autofree char *real = path_real(file);
    /* A saved stream may outlive its files. */
    if (!real)
        return g_strdup(file + (g_str_has_prefix(file, "./") ? 2 : 0));
    return path_relative(real, from_top ? project->top->path : project->root->path);
}

char *project_relative_path(const char *target, const char *file)
{
    return stable_path(target, file, false);
}

char *repository_relative_path(const char *target, const char *file)
{
    return stable_path(target, file, true);
}
