#include "solidity/cure.h"

#include "solidity/libraries.h"
#include "solidity/path.h"
#include "sys/file.h"
#include "sys/list.h"

#include <string.h>

/* "@scope/name" or "name". */
static char *package_in(const char *import)
{
    const char *end = strchrnul(import, '/');
    if (*import == '@' && *end)
        end = strchrnul(end + 1, '/');
    return g_strndup(import, end - import);
}

static bool file_mentions(const struct folder *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autoptr(GString) contents = file_read(path, MANIFEST_SIZE_LIMIT, NULL);
    return contents && strstr(contents->str, text);
}

static bool is_empty(const char *folder)
{
    g_autoptr(GPtrArray) names = folder_names(folder);
    return names && names->len == 0;
}

/* A clone without --recursive leaves an empty folder for each submodule. */
static bool lacks_submodules(const struct folder *folder)
{
    g_autoptr(GPtrArray) holders = library_folders(folder);
    FOR_EACH (const char, holder, holders) {
        g_autoptr(GPtrArray) names = folder_names(holder);
        for (guint i = 0; names && i < names->len; i++) {
            g_autofree char *library = g_build_filename(holder, names->pdata[i], NULL);
            if (is_empty(library))
                return true;
        }
    }
    return !folder_has(folder->path, "lib") && file_mentions(folder, ".gitmodules", "= lib/");
}

static const char *npm_command(const struct folder *folder)
{
    if (folder_has(folder->path, "pnpm-lock.yaml"))
        return "pnpm install --ignore-scripts --ignore-pnpmfile";
    return "npm install --ignore-scripts";
}

/* The command that would fetch what `folder` declares and lacks, or NULL. */
static const char *install_command(const struct folder *folder, const char *package, bool surely)
{
    g_autofree char *declaration = g_strdup_printf("\"%s\":", package);
    if (!surely)
        return folder_has(folder->path, "node_modules") ||
                       !file_mentions(folder, "package.json", "ependencies\"")
                   ? NULL
                   : npm_command(folder);
    if (file_mentions(folder, "package.json", declaration))
        return npm_command(folder);
    if (lacks_submodules(folder))
        return "git submodule update --init --recursive";
    if (!folder_has(folder->path, "dependencies") &&
        file_mentions(folder, "foundry.toml", "[dependencies]"))
        return "forge soldeer install";
    return NULL;
}

static char *install_advice(const struct project *project, const struct folder *home,
                            const char *package, bool surely)
{
    for (const struct folder *folder = home;
         folder && path_within(folder->path, project->top->path); folder = folder->parent) {
        const char *command = folder->is_marked ? install_command(folder, package, surely) : NULL;
        if (command) {
            g_autofree char *place = project_typed_path(project, folder->path);
            return g_strdup_printf("run `%s` in %s", command,
                                   g_str_equal(place, ".") ? "this folder" : place);
        }
    }
    return NULL;
}

char *cure_for_import(const struct project *project, const struct folder *home, const char *import)
{
    if (strstr(import, "://"))
        return g_strdup("nothing is downloaded: save the library, and give --remap URL/=FOLDER/");
    if (project->staged)
        return g_strdup("the saved sources lack it: supply it with --remap PREFIX/=FOLDER/");
    bool is_installed = path_passes(import, "lib") || path_passes(import, "node_modules");
    if (*import == '.' && !is_installed)
        return g_strdup("restore that file, or leave this one out with --exclude");

    g_autofree char *package = package_in(import);
    char *advice = install_advice(project, home, package, true);
    if (!advice)
        advice = install_advice(project, home, package, false);
    if (advice)
        return advice;
    if (*import == '.' || *import == '/' || g_str_equal(package, import))
        return g_strdup("restore that file, or leave this one out with --exclude");
    return g_strdup_printf("install %s, or say where it is with --remap %s/=FOLDER/", package,
                           package);
}
