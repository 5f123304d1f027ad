#include "solidity/manifest.h"

#include "solidity/path.h"
#include "solidity/pragma.h"
#include "solidity/remapping.h"
#include "solidity/repair.h"
#include "solidity/script.h"
#include "solidity/toml.h"
#include "stream/json.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/options.h"

#include <string.h>

void manifest_suggest_solc(struct manifest *manifest, const char *version)
{
    if (!manifest->solc_version && version && version_parse(version) != NO_VERSION)
        manifest->solc_version = version_print(version_parse(version));
}

void manifest_suggest_evm(struct manifest *manifest, const char *name)
{
    if (manifest->evm_version || !name || g_ascii_strcasecmp(name, "default") == 0 ||
        !g_regex_match_simple("^[A-Za-z]{1,32}\\z", name, G_REGEX_RAW, 0))
        return;
    manifest->evm_version = g_strdup(name);
    manifest->evm_version[0] = g_ascii_tolower(name[0]);
}

static void add_folder(const struct manifest *manifest, GPtrArray *folders, const char *relative)
{
    g_ptr_array_add(folders, path_join(manifest->folder, relative));
}

static bool add_remapping(struct manifest *manifest, const char *text)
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
        if (!is_comment && !add_remapping(manifest, line) && !first_bad)
            first_bad = i + 1;
    }
    if (first_bad)
        g_ptr_array_add(manifest->warnings,
                        g_strdup_printf("%s/remappings.txt:%d is not PREFIX=FOLDER",
                                        manifest->folder, first_bad));
}

/* The chosen profile inherits from the default one, which early projects wrote as [default]. */
static const GPtrArray *foundry_values(GHashTable *toml, const char *key)
{
    const char *chosen = setting("FOUNDRY_PROFILE");
    const char *const profiles[] = {chosen ? chosen : "default", "default"};
    for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++) {
        g_autofree char *dotted = g_strjoin(".", "profile", profiles[i], key, NULL);
        const GPtrArray *values = g_hash_table_lookup(toml, dotted);
        if (values || (values = g_hash_table_lookup(toml, dotted + strlen("profile."))))
            return values;
    }
    return NULL;
}

static const char *foundry_value(GHashTable *toml, const char *key, const char *otherwise)
{
    const GPtrArray *values = foundry_values(toml, key);
    return values && values->len ? values->pdata[0] : otherwise;
}

static void read_foundry(struct manifest *manifest, const char *text)
{
    g_autoptr(GHashTable) toml = toml_parse(text);
    const char *usual_source = folder_has(manifest->folder, "src") ? "src" : "contracts";
    add_folder(manifest, manifest->source_folders, foundry_value(toml, "src", usual_source));
    add_folder(manifest, manifest->test_folders, foundry_value(toml, "test", "test"));
    add_folder(manifest, manifest->test_folders, foundry_value(toml, "script", "script"));
    manifest_suggest_solc(manifest, foundry_value(toml, "solc", NULL));
    manifest_suggest_solc(manifest, foundry_value(toml, "solc_version", NULL));
    manifest_suggest_solc(manifest, foundry_value(toml, "solc-version", NULL));
    manifest_suggest_evm(manifest, foundry_value(toml, "evm_version", NULL));

    const GPtrArray *libraries = foundry_values(toml, "libs");
    for (guint i = 0; i < (libraries ? libraries->len : 1); i++)
        add_folder(manifest, manifest->library_folders, libraries ? libraries->pdata[i] : "lib");
    const GPtrArray *remappings = foundry_values(toml, "remappings");
    for (guint i = 0; remappings && i < remappings->len; i++)
        add_remapping(manifest, remappings->pdata[i]);
}

static void read_script(struct manifest *manifest, const char *text)
{
    g_autoptr(GPtrArray) literals = script_literals(text);
    guint folders_before = manifest->source_folders->len;

    FOR_EACH (const struct literal, literal, literals) {
        const char *key = literal->key, *name = strrchr(key, '.') + 1, *value = literal->value;
        if (g_str_has_suffix(key, ".paths.sources") ||
            g_str_has_suffix(key, ".paths.sources.solidity") ||
            g_str_equal(name, "contracts_directory"))
            add_folder(manifest, manifest->source_folders, value);
        else if (g_str_equal(name, "evmVersion"))
            manifest_suggest_evm(manifest, value);
        else if (g_str_equal(name, "solidity") || g_str_equal(name, "version"))
            manifest_suggest_solc(manifest, g_str_has_prefix(value, "0.") ? value : NULL);
    }
    if (manifest->source_folders->len == folders_before)
        add_folder(manifest, manifest->source_folders, "contracts");
}

/* An export is a remapping, once both of its sides are cut at the star. */
static void add_export(struct manifest *manifest, const char *name, const char *target)
{
    if (!target || !g_str_has_prefix(name, "./"))
        return;
    g_autofree char *prefix = g_strndup(name + 2, strcspn(name + 2, "*"));
    g_autofree char *start = g_strndup(target, strcspn(target, "*"));
    g_ptr_array_add(manifest->exports, remapping_new("", prefix, start, manifest->folder));
}

static void read_package(struct manifest *manifest, const char *text)
{
    g_autoptr(cJSON) package = json_parse(text, strlen(text), NULL);
    if (!manifest->package_name)
        manifest->package_name = g_strdup(json_string(package, "name"));
    manifest->has_workspaces |= json_get(package, "workspaces") != NULL;

    const cJSON *export, *exports = json_get(package, "exports");
    cJSON_ArrayForEach (export, exports) {
        if (export->string)
            add_export(manifest, export->string, cJSON_GetStringValue(export));
    }
}

static void read_workspaces(struct manifest *manifest, G_GNUC_UNUSED const char *text)
{
    manifest->has_workspaces = true;
}

/* remappings.txt follows foundry.toml because it wins over it. */
static const struct {
    const char *name;
    void (*read)(struct manifest *manifest, const char *text);
} READERS[] = {
    {"foundry.toml", read_foundry},      {"remappings.txt", read_remappings},
    {"hardhat.config.ts", read_script},  {"hardhat.config.js", read_script},
    {"hardhat.config.cjs", read_script}, {"hardhat.config.mjs", read_script},
    {"hardhat.config.cts", read_script}, {"truffle-config.js", read_script},
    {"truffle.js", read_script},         {"pnpm-workspace.yaml", read_workspaces},
    {"lerna.json", read_workspaces},     {"package.json", read_package},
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
                                  .remappings = remappings_new(),
                                  .exports = remappings_new(),
                                  .warnings = paths_new()};
    return manifest;
}

static void read_file(struct manifest *manifest, const char *name)
{
    g_autofree char *path = g_build_filename(manifest->folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) bytes = file_read(path, MANIFEST_SIZE_LIMIT, &error);
    if (!bytes) {
        g_ptr_array_add(manifest->warnings, g_strdup(error->message));
        return;
    }
    g_autoptr(GString) text = repair_encoding(bytes->str, bytes->len);
    manifest_add(manifest, name, text->str);
    g_ptr_array_add(manifest->files, g_steal_pointer(&path));
}

struct manifest *manifest_read(const char *folder)
{
    struct manifest *manifest = manifest_new(folder);
    for (size_t i = 0; i < G_N_ELEMENTS(READERS); i++) {
        if (folder_has(folder, READERS[i].name))
            read_file(manifest, READERS[i].name);
    }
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
    g_ptr_array_unref(manifest->exports);
    g_free(manifest->package_name);
    g_free(manifest->solc_version);
    g_free(manifest->evm_version);
    g_ptr_array_unref(manifest->warnings);
    g_free(manifest);
}
