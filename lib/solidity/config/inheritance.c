#include "solidity/config/inheritance.h"

#include "solidity/config/glob.h"
#include "solidity/config/preference.h"
#include "solidity/imports/resolve.h"
#include "solidity/path.h"
#include "solidity/source.h"
#include "sys/list.h"

#include <string.h>

/* A library's settings do not count: it is built by the project that installed it. */
static bool builds_sources(struct project *project, const struct folder *folder)
{
    if (path_within(project->root->path, folder->path))
        return path_within(folder->path, project->top->path);
    g_autofree char *file = g_build_filename(folder->path, "any.sol", NULL);
    return builder_of(project, file) == folder;
}

static int inner_first(const void *a, const void *b)
{
    const struct folder *left = *(void *const *)a, *right = *(void *const *)b;
    return strcmp(right->path, left->path);
}

static GPtrArray *builders_of(struct project *project)
{
    GPtrArray *builders = g_ptr_array_new();
    GList *folders = g_hash_table_get_values(project->folders);
    for (const GList *link = folders; link; link = link->next) {
        const struct folder *folder = link->data;
        if (folder->manifest->preferences->len && builds_sources(project, folder))
            g_ptr_array_add(builders, link->data);
    }
    g_list_free(folders);
    g_ptr_array_sort(builders, inner_first);
    return builders;
}

/* `real_paths` are those of the sources, and are found on first need. */
static GPtrArray *names_covered(const char *glob, const GPtrArray *sources, GPtrArray *real_paths)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < sources->len; i++) {
        const struct source *source = sources->pdata[i];
        if (i == real_paths->len)
            g_ptr_array_add(real_paths, path_real(source->path));
        if (real_paths->pdata[i] && glob_covers(glob, real_paths->pdata[i]))
            g_ptr_array_add(names, source->name);
    }
    return names;
}

GPtrArray *preferences_of_sources(struct project *project, const GPtrArray *sources)
{
    GPtrArray *preferences = preferences_new();
    g_autoptr(GPtrArray) builders = builders_of(project);
    g_autoptr(GPtrArray) real_paths = paths_new();
    FOR_EACH (const struct folder, builder, builders) {
        g_autofree char *own_files =
            path_within(project->root->path, builder->path) ? NULL : glob_from(builder->path, "*");
        FOR_EACH (const struct preference, preference, builder->manifest->preferences) {
            const char *glob = preference->glob ? preference->glob : own_files;
            g_autoptr(GPtrArray) names = glob ? names_covered(glob, sources, real_paths) : NULL;
            if (!names || names->len > 0)
                preferences_adopt(preferences, preference, names);
        }
    }
    return preferences;
}
