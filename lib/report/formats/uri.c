#include "report/formats/uri.h"

#include "solidity/path.h"
#include "solidity/stable_path.h"
#include "solidity/stage.h"
#include "solidity/target.h"

/* GitHub shows no result in a linked file, so the real path goes first; the path as typed serves
 * when a link leads out of the repository. The working directory's repository goes before the
 * file's own, which may be a submodule of it. */
static char *path_in_repository(const char *file)
{
    g_autofree char *here = path_real(".");
    g_autofree char *typed = g_canonicalize_filename(file, here);
    g_autofree char *real = path_real(file);
    const char *paths[] = {real ? real : typed, typed};
    g_autofree char *ours = here ? checkout_around(here) : NULL;
    g_autofree char *its_own = checkout_around(paths[0]);
    const char *tops[] = {ours, its_own, here};

    for (size_t i = 0; i < G_N_ELEMENTS(tops); i++) {
        for (size_t j = 0; tops[i] && j < G_N_ELEMENTS(paths); j++) {
            if (path_within(paths[j], tops[i]))
                return g_strdup(path_within(paths[j], tops[i]));
        }
    }
    return NULL;
}

char *repository_uri(const char *target, const char *file)
{
    g_autofree char *path = staged_name(file) ? NULL : path_in_repository(file);

    if (!path)
        path = repository_relative_path(target, file);
    return g_uri_escape_string(path + strspn(path, "/"), "/@", false);
}
