#include "solidity/imports/advice.h"

#include "solidity/imports/libraries.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

char *package_in(const char *import)
{
    const char *end = strchrnul(import, '/');
    if (*import == '@' && *end)
        end = strchrnul(end + 1, '/');
    return g_strndup(import, end - import);
}

/* Only the start is searched, since a lock file may be large. */
static bool file_mentions(const struct folder *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    size_t length = file ? MIN(g_mapped_file_get_length(file), MANIFEST_SIZE_LIMIT) : 0;
    return length && memmem(g_mapped_file_get_contents(file), length, text, strlen(text));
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

/* Takes both texts. */
static struct advice *advice_new(char *cause, char *cure, bool is_command)
{
    struct advice *advice = g_new(struct advice, 1);
    advice->cause = cause;
    advice->cure = cure;
    advice->is_command = is_command;
    return advice;
}

void advice_free(struct advice *advice)
{
    g_free(advice->cause);
    g_free(advice->cure);
    g_free(advice);
}

static struct advice *advise_running(const struct project *project, const struct folder *folder,
                                     const char *cause, const char *command)
{
    g_autofree char *place = project_typed_path(project, folder->path);
    char *cure =
        g_strdup_printf("run `%s` in %s", command, g_str_equal(place, ".") ? "this folder" : place);
    return advice_new(g_strdup(cause), cure, true);
}

#define PNPM "pnpm install --ignore-scripts --ignore-pnpmfile"
#define YARN_CLASSIC "yarn install --ignore-scripts"
#define YARN_MODERN "YARN_NODE_LINKER=node-modules yarn install --mode=skip-build"
#define BUN "bun install --ignore-scripts"
#define NPM "npm install --ignore-scripts"

/* The first sign that a folder shows decides. Each command leaves out the packages' scripts. */
static const struct {
    const char *file, *mention, *command;
} PACKAGE_MANAGERS[] = {
    {"pnpm-lock.yaml", NULL, PNPM},
    {"bun.lock", NULL, BUN},
    {"bun.lockb", NULL, BUN},
    {"yarn.lock", "\n__metadata:", YARN_MODERN},
    {"yarn.lock", NULL, YARN_CLASSIC},
    {"package-lock.json", NULL, NPM},
    {"npm-shrinkwrap.json", NULL, NPM},
    {"pnpm-workspace.yaml", NULL, PNPM},
    {"package.json", "\"pnpm@", PNPM},
    {"package.json", "\"bun@", BUN},
    {"package.json", "\"yarn@1.", YARN_CLASSIC},
    {"package.json", "\"yarn@", YARN_MODERN},
};

static const char *install_command(const struct folder *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PACKAGE_MANAGERS); i++) {
        const char *file = PACKAGE_MANAGERS[i].file, *mention = PACKAGE_MANAGERS[i].mention;
        if (mention ? file_mentions(folder, file, mention) : folder_has(folder->path, file))
            return PACKAGE_MANAGERS[i].command;
    }
    return NULL;
}

/* The lock file of a workspace lies at its top. */
static struct advice *advise_npm(const struct project *project, const struct folder *package)
{
    const char *cause = "the packages that package.json asks for are not all installed";
    for (const struct folder *folder = package; folder != project->top->parent;
         folder = folder->parent) {
        const char *command = install_command(folder);
        if (command && (folder == package || folder->manifest->has_workspaces))
            return advise_running(project, folder, cause, command);
    }
    return advise_running(project, package, cause, NPM);
}

/* OWNER/NAME@VERSION, as the import or its remapping names it, if that is not installed. */
static char *missing_brownie_package(const struct folder *folder, const char *import)
{
    const char *store = folder->manifest->package_store;
    if (!store)
        return NULL;
    const struct remapping *best = remappings_choose(folder->manifest->remappings, "", import);
    const char *path = best ? path_within(best->target, store) : import;
    g_auto(GStrv) parts =
        g_regex_split_simple("^(\\w[\\w.-]*/[\\w.-]+@[\\w.-]+)", path ? path : "", G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 && !folder_has(store, parts[1]) ? g_strdup(parts[1]) : NULL;
}

/* Each tells what a folder lacks, or gives NULL. */
typedef struct advice *diagnosis(const struct project *project, const struct folder *folder,
                                 const char *import);

static struct advice *declared_but_absent(const struct project *project,
                                          const struct folder *folder, const char *import)
{
    g_autofree char *package = package_in(import);
    g_autofree char *declaration = g_strdup_printf("\"%s\":", package);
    g_autofree char *installed = g_strconcat("node_modules/", package, NULL);
    g_autofree char *brownie_package = missing_brownie_package(folder, import);
    if (brownie_package)
        return advice_new(g_strdup_printf("Brownie has not installed %s", brownie_package),
                          g_strdup_printf("run `brownie pm install %s`", brownie_package), true);
    if (file_mentions(folder, "package.json", declaration) && !folder_has(folder->path, installed))
        return advise_npm(project, folder);
    if (lacks_submodules(folder))
        return advise_running(project, folder, "the git submodules are not all checked out",
                              "git submodule update --init --recursive");
    if (!folder_has(folder->path, "dependencies") &&
        (folder_has(folder->path, "soldeer.lock") ||
         file_mentions(folder, "foundry.toml", "[dependencies]")))
        return advise_running(project, folder, "Soldeer's dependencies are not installed",
                              "forge soldeer install");
    if (!folder_has(folder->path, "lib") && folder_has(folder->path, "foundry.lock"))
        return advise_running(project, folder, "the libraries in foundry.lock are not installed",
                              "forge install");
    return NULL;
}

/* The package may come with another, or under another name. */
static struct advice *nothing_installed(const struct project *project, const struct folder *folder,
                                        G_GNUC_UNUSED const char *import)
{
    bool has_dependencies = file_mentions(folder, "package.json", "\"dependencies\"") ||
                            file_mentions(folder, "package.json", "\"devDependencies\"");
    return has_dependencies && !folder_has(folder->path, "node_modules")
               ? advise_npm(project, folder)
               : NULL;
}

static struct advice *diagnose_around(const struct project *project, const struct folder *home,
                                      const char *import, diagnosis *diagnose)
{
    struct advice *advice = NULL;
    for (const struct folder *folder = home;
         !advice && folder && path_within(folder->path, project->top->path);
         folder = folder->parent)
        advice = folder->is_marked ? diagnose(project, folder, import) : NULL;
    return advice;
}

static struct advice *by_installing(const struct project *project, const struct folder *home,
                                    const char *import)
{
    bool is_in_library = path_passes(import, "lib") || path_passes(import, "node_modules");
    if (*import == '.' && !is_in_library)
        return NULL;
    struct advice *advice = diagnose_around(project, home, import, declared_but_absent);
    return advice ? advice : diagnose_around(project, home, import, nothing_installed);
}

static struct advice *by_hand(const char *cause, const char *cure)
{
    return advice_new(g_strdup(cause), g_strdup(cure), false);
}

struct advice *advice_for(const struct project *project, const struct folder *home,
                          const char *import)
{
    if (strstr(import, "://"))
        return by_hand("nothing is downloaded", "save the library, and give --remap URL/=FOLDER/");
    if (project->staged)
        return by_hand("the saved sources lack it", "supply it with --remap PREFIX/=FOLDER/");
    struct advice *advice = by_installing(project, home, import);
    if (advice)
        return advice;

    g_autofree char *package = package_in(import);
    if (*import == '@' && g_str_has_suffix(package, ".sol"))
        *strchrnul(package, '/') = '\0';
    if (*import == '.' || *import == '/' || g_str_equal(package, import) ||
        folder_has(project->root->path, package))
        return by_hand("the project has no such file",
                       "restore that file, or leave this one out with --exclude");
    return advice_new(g_strdup_printf("%s is not installed, or lacks this file", package),
                      g_strdup_printf("install %s, or say where it is with --remap %s/=FOLDER/",
                                      package, package),
                      false);
}
