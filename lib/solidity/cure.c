#include "solidity/cure.h"

#include "solidity/libraries.h"
#include "solidity/path.h"
#include "sys/file.h"
#include "sys/list.h"

#include <string.h>

char *package_in(const char *import)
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

/* Each gives the command that would fetch what a folder lacks, or NULL. */
typedef const char *diagnosis(const struct folder *folder, const char *package);

static const char *declared_but_absent(const struct folder *folder, const char *package)
{
    g_autofree char *declaration = g_strdup_printf("\"%s\":", package);
    g_autofree char *installed = g_strconcat("node_modules/", package, NULL);
    if (file_mentions(folder, "package.json", declaration) && !folder_has(folder->path, installed))
        return npm_command(folder);
    if (lacks_submodules(folder))
        return "git submodule update --init --recursive";
    if (!folder_has(folder->path, "dependencies") &&
        file_mentions(folder, "foundry.toml", "[dependencies]"))
        return "forge soldeer install";
    return NULL;
}

/* The package may come with another, or under another name. */
static const char *nothing_installed(const struct folder *folder, G_GNUC_UNUSED const char *package)
{
    bool has_dependencies = file_mentions(folder, "package.json", "\"dependencies\"") ||
                            file_mentions(folder, "package.json", "\"devDependencies\"");
    return has_dependencies && !folder_has(folder->path, "node_modules") ? npm_command(folder)
                                                                         : NULL;
}

static char *install_advice(const struct project *project, const struct folder *home,
                            const char *package, diagnosis *diagnose)
{
    for (const struct folder *folder = home;
         folder && path_within(folder->path, project->top->path); folder = folder->parent) {
        const char *command = folder->is_marked ? diagnose(folder, package) : NULL;
        if (command) {
            g_autofree char *place = project_typed_path(project, folder->path);
            return g_strdup_printf("run `%s` in %s", command,
                                   g_str_equal(place, ".") ? "this folder" : place);
        }
    }
    return NULL;
}

char *cure_by_installing(const struct project *project, const struct folder *home,
                         const char *import)
{
    bool is_in_library = path_passes(import, "lib") || path_passes(import, "node_modules");
    if (project->staged || strstr(import, "://") || (*import == '.' && !is_in_library))
        return NULL;
    g_autofree char *package = package_in(import);
    char *advice = install_advice(project, home, package, declared_but_absent);
    return advice ? advice : install_advice(project, home, package, nothing_installed);
}

char *cure_by_hand(const struct project *project, const char *import)
{
    if (strstr(import, "://"))
        return g_strdup("nothing is downloaded: save the library, and give --remap URL/=FOLDER/");
    if (project->staged)
        return g_strdup("the saved sources lack it: supply it with --remap PREFIX/=FOLDER/");
    g_autofree char *package = package_in(import);
    if (*import == '@' && g_str_has_suffix(package, ".sol"))
        *strchrnul(package, '/') = '\0';
    if (*import == '.' || *import == '/' || g_str_equal(package, import) ||
        folder_has(project->root->path, package))
        return g_strdup("restore that file, or leave this one out with --exclude");
    return g_strdup_printf("install %s, or say where it is with --remap %s/=FOLDER/", package,
                           package);
}
