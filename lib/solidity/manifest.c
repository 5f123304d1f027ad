#include "solidity/manifest.h"

#include "solidity/config/brownie.h"
#include "solidity/config/foundry.h"
#include "solidity/config/hardhat.h"
#include "solidity/config/preference.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "solidity/repair.h"
#include "sys/file.h"

#include <string.h>

void manifest_add_path(const struct manifest *manifest, GPtrArray *paths, const char *relative)
{
    g_ptr_array_add(paths, path_join(manifest->folder, relative));
}

bool manifest_add_remapping(struct manifest *manifest, const char *text)
{
    struct remapping *remapping = remapping_parse(text, manifest->folder);
    if (remapping)
        g_ptr_array_add(manifest->remappings, remapping);
    return remapping;
}

static void read_remappings(struct manifest *manifest, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    int first_bad = 0;
    for (int i = 0; lines[i]; i++) {
        const char *line = g_strstrip(lines[i]);
        bool is_comment = *line == '\0' || *line == '#' || g_str_has_prefix(line, "//");
        if (!is_comment && !manifest_add_remapping(manifest, line) && !first_bad)
            first_bad = i + 1;
    }
    if (first_bad)
        g_ptr_array_add(manifest->warnings,
                        g_strdup_printf("%s/remappings.txt:%d is not PREFIX=FOLDER",
                                        manifest->folder, first_bad));
}

static void read_package(struct manifest *manifest, const char *text)
{
    g_autoptr(cJSON) package = json_parse(text, strlen(text), NULL);
    if (!manifest->package_name)
        manifest->package_name = g_strdup(json_string(package, "name"));
    manifest->has_workspaces |= json_get(package, "workspaces") != NULL;
    manifest->is_module |= json_is(package, "type", "module");
    if (!manifest->exports)
        manifest->exports = cJSON_Duplicate(json_get(package, "exports"), true);
}

static void read_workspaces(struct manifest *manifest, G_GNUC_UNUSED const char *text)
{
    manifest->has_workspaces = true;
}

/* remappings.txt comes before foundry.toml, since forge keeps the first remapping of a prefix. */
static const struct {
    const char *name;
    void (*read)(struct manifest *manifest, const char *text);
} READERS[] = {
    {"remappings.txt", read_remappings},      {"foundry.toml", read_foundry},
    {"hardhat.config.ts", read_hardhat},      {"hardhat.config.js", read_hardhat},
    {"hardhat.config.cjs", read_hardhat},     {"hardhat.config.mjs", read_hardhat},
    {"hardhat.config.cts", read_hardhat},     {"hardhat.config.mts", read_hardhat},
    {"truffle-config.js", read_hardhat},      {"truffle.js", read_hardhat},
    {"brownie-config.yaml", read_brownie},    {"brownie-config.yml", read_brownie},
    {"pnpm-workspace.yaml", read_workspaces}, {"lerna.json", read_workspaces},
    {"package.json", read_package},
};

static bool has_build_file(const char *folder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        if (READERS[i].read != read_package && folder_has(folder, READERS[i].name))
            return true;
    }
    return false;
}

/* Libraries keep a package.json among their sources, to publish those alone. */
static bool is_published_part(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    return (g_str_equal(path_name(folder), "contracts") || g_str_equal(path_name(folder), "src")) &&
           (folder_has(parent, "foundry.toml") || folder_has(parent, "hardhat.config.js"));
}

bool folder_is_marked(const char *folder)
{
    return folder_has(folder, ".git") || has_build_file(folder) ||
           (folder_has(folder, "package.json") && !is_published_part(folder));
}

void manifest_add(struct manifest *manifest, const char *name, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        if (g_str_equal(name, READERS[i].name))
            READERS[i].read(manifest, text);
    }
}

struct manifest *manifest_new(const char *folder)
{
    struct manifest *manifest = g_new(struct manifest, 1);
    *manifest = (struct manifest){.folder = g_strdup(folder),
                                  .files = paths_new(),
                                  .source_folders = paths_new(),
                                  .test_folders = paths_new(),
                                  .library_folders = paths_new(),
                                  .include_folders = paths_new(),
                                  .skipped_paths = paths_new(),
                                  .skipped_names = paths_new(),
                                  .remappings = remappings_new(),
                                  .preferences = preferences_new(),
                                  .warnings = paths_new()};
    return manifest;
}

GString *manifest_load(struct manifest *manifest, const char *path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) bytes = file_read(path, MANIFEST_SIZE_LIMIT, &error);
    if (!bytes) {
        g_ptr_array_add(manifest->warnings, g_strdup(error->message));
        return NULL;
    }
    g_ptr_array_add(manifest->files, g_strdup(path));
    return repair_encoding(bytes->str, bytes->len);
}

/* forge needs no foundry.toml, and a remappings.txt that no other framework claims is its. */
static void assume_foundry(struct manifest *manifest)
{
    if (manifest->source_folders->len == 0 && folder_has(manifest->folder, "remappings.txt"))
        manifest->uses_foundry = true;
}

struct manifest *manifest_read(const char *folder)
{
    struct manifest *manifest = manifest_new(folder);
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        g_autofree char *path = g_build_filename(folder, READERS[i].name, NULL);
        g_autoptr(GString) text =
            folder_has(folder, READERS[i].name) ? manifest_load(manifest, path) : NULL;
        if (text)
            READERS[i].read(manifest, text->str);
    }
    assume_foundry(manifest);
    return manifest;
}

void manifest_free(struct manifest *manifest)
{
    g_free(manifest->folder);
    g_ptr_array_unref(manifest->files);
    g_ptr_array_unref(manifest->source_folders);
    g_ptr_array_unref(manifest->test_folders);
    g_ptr_array_unref(manifest->library_folders);
    g_ptr_array_unref(manifest->remappings);
    g_ptr_array_unref(manifest->include_folders);
    g_ptr_array_unref(manifest->skipped_paths);
    g_ptr_array_unref(manifest->skipped_names);
    g_ptr_array_unref(manifest->preferences);
    cJSON_Delete(manifest->exports);
    g_free(manifest->package_name);
    g_free(manifest->package_store);
    g_ptr_array_unref(manifest->warnings);
    g_free(manifest);
}
