#include "solidity/config/foundry.h"

#include "solidity/config/evm.h"
#include "solidity/config/glob.h"
#include "solidity/config/preference.h"
#include "solidity/config/toml.h"
#include "solidity/manifest.h"
#include "solidity/path.h"
#include "sys/list.h"
#include "sys/options.h"

/* Each folder or glob in a list is tried on each file, and each profile on each restriction. */
enum { LIST_LIMIT = 256, PROFILE_LIMIT = 32 };

/* Early projects wrote [default] for [profile.default]. */
static cJSON *profile_named(const cJSON *toml, const char *name)
{
    cJSON *profile = json_get(json_get(toml, "profile"), name);
    return profile ? profile : json_get(toml, name);
}

/* Copies a profile's keys over `settings`. Foundry takes solc-version for solc_version. */
static void overlay(cJSON *settings, const cJSON *profile, bool extends_arrays)
{
    for (const cJSON *member = cJSON_IsObject(profile) ? profile->child : NULL; member;
         member = member->next) {
        g_autofree char *written = g_strdelimit(g_strdup(member->string), "-", '_');
        const char *key = g_str_equal(written, "solc_version") ? "solc" : written;
        cJSON *present = json_get(settings, key);
        if (extends_arrays && cJSON_IsArray(present) && cJSON_IsArray(member)) {
            for (const cJSON *item = member->child; item; item = item->next)
                cJSON_AddItemToArray(present, cJSON_Duplicate(item, true));
        } else {
            tree_put(settings, key, cJSON_Duplicate(member, true));
        }
    }
}

/* The file that `extends` names, which may not extend another. */
static cJSON *read_base(struct manifest *manifest, const cJSON *extends)
{
    const char *name =
        cJSON_IsString(extends) ? extends->valuestring : json_string(extends, "path");
    if (!name)
        return NULL;
    g_autofree char *path = path_join(manifest->folder, name);
    g_autoptr(GString) text = manifest_load(manifest, path);
    return text ? toml_parse(text->str) : NULL;
}

/* The chosen profile over the default one, and each of them over its namesake in the base. */
static cJSON *merge_profiles(struct manifest *manifest, const cJSON *toml)
{
    const char *chosen = setting("FOUNDRY_PROFILE");
    const char *const names[] = {"default",
                                 chosen && profile_named(toml, chosen) ? chosen : "default"};
    const cJSON *extends = json_get(profile_named(toml, names[1]), "extends");
    g_autoptr(cJSON) base = read_base(manifest, extends);

    cJSON *settings = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(cJSON) profile = cJSON_CreateObject();
        overlay(profile, profile_named(base, names[i]), false);
        overlay(profile, profile_named(toml, names[i]),
                !json_is(extends, "strategy", "replace-arrays"));
        overlay(settings, profile, false);
    }
    return settings;
}

static const char *text_or(const cJSON *settings, const char *key, const char *otherwise)
{
    return json_string(settings, key) ? json_string(settings, key) : otherwise;
}

static GPtrArray *list_of(struct manifest *manifest, const cJSON *settings, const char *key)
{
    GPtrArray *list = tree_strings(json_get(settings, key));
    if (list->len > LIST_LIMIT) {
        g_ptr_array_set_size(list, LIST_LIMIT);
        g_ptr_array_add(
            manifest->warnings,
            g_strdup_printf("%s/foundry.toml: only the first %d entries of `%s` are read",
                            manifest->folder, LIST_LIMIT, key));
    }
    return list;
}

static void add_paths(struct manifest *manifest, GPtrArray *paths, const cJSON *settings,
                      const char *key)
{
    g_autoptr(GPtrArray) relatives = list_of(manifest, settings, key);
    FOR_EACH (const char, relative, relatives)
        manifest_add_path(manifest, paths, relative);
}

static void read_folders(struct manifest *manifest, const cJSON *settings)
{
    const char *folder = manifest->folder;
    const char *usual =
        folder_has(folder, "src") || !folder_has(folder, "contracts") ? "src" : "contracts";
    manifest_add_path(manifest, manifest->source_folders, text_or(settings, "src", usual));
    manifest_add_path(manifest, manifest->test_folders, text_or(settings, "test", "test"));
    manifest_add_path(manifest, manifest->test_folders, text_or(settings, "script", "script"));
    add_paths(manifest, manifest->include_folders, settings, "include_paths");
    add_paths(manifest, manifest->library_folders, settings, "libs");
    if (json_get(settings, "libs"))
        return;
    manifest_add_path(manifest, manifest->library_folders, "lib");
    if (folder_has(folder, "node_modules"))
        manifest_add_path(manifest, manifest->library_folders, "node_modules");
}

/* An entry of `skip` is a glob, or else any part of a file's name. */
static void read_skip(struct manifest *manifest, const cJSON *settings)
{
    g_autoptr(GPtrArray) globs = list_of(manifest, settings, "skip");
    FOR_EACH (const char, glob, globs) {
        g_ptr_array_add(manifest->skipped_paths, glob_from(manifest->folder, glob));
        g_ptr_array_add(manifest->skipped_names, g_strdup(glob));
    }
}

/* An additional compiler profile takes from the main settings what it does not set. */
static const char *setting_of(const cJSON *profile, const cJSON *settings, const char *key,
                              const char *otherwise)
{
    return text_or(profile, key, text_or(settings, key, otherwise));
}

static double number_in(const char *text)
{
    g_autoptr(GString) digits = g_string_new(text);
    g_string_replace(digits, "_", "", 0);
    return g_ascii_strtod(digits->str, NULL);
}

static double rank_of(const char *evm_version)
{
    return evm_rank(evm_version);
}

/* A restriction bounds a setting by KEY, min_KEY and max_KEY. */
static bool is_within(const cJSON *restriction, const char *key, const char *value,
                      double (*measure)(const char *))
{
    g_autofree char *min = g_strconcat("min_", key, NULL), *max = g_strconcat("max_", key, NULL);
    const char *exact = text_or(restriction, key, value);
    return measure(text_or(restriction, min, exact)) <= measure(value) &&
           measure(value) <= measure(text_or(restriction, max, exact));
}

/* The profile's EVM version, or NULL if the restriction rules the profile out. */
static const char *evm_if_allowed(const cJSON *profile, const cJSON *settings,
                                  const cJSON *restriction)
{
    const char *evm_version = setting_of(profile, settings, "evm_version", EVM_NEWEST);
    const char *runs = setting_of(profile, settings, "optimizer_runs", "200");
    const char *via_ir = setting_of(profile, settings, "via_ir", "false");
    bool is_allowed = is_within(restriction, "evm_version", evm_version, rank_of) &&
                      is_within(restriction, "optimizer_runs", runs, number_in) &&
                      g_str_equal(via_ir, text_or(restriction, "via_ir", via_ir));
    return is_allowed ? evm_version : NULL;
}

/* Restricted files get the first profile that suits them, and the main settings come first. */
static void read_restriction(struct manifest *manifest, const cJSON *settings,
                             const cJSON *restriction)
{
    const char *evm_version = evm_if_allowed(NULL, settings, restriction);
    const cJSON *profile;
    int tried = 0;
    cJSON_ArrayForEach (profile, json_get(settings, "additional_compiler_profiles")) {
        if (evm_version || ++tried > PROFILE_LIMIT)
            break;
        evm_version = evm_if_allowed(profile, settings, restriction);
    }
    g_autofree char *files = glob_from(manifest->folder, json_text(restriction, "paths"));
    preferences_add(manifest->preferences, files, json_string(restriction, "version"),
                    evm_version ? evm_version : json_string(restriction, "evm_version"), true);
}

static void read_compilers(struct manifest *manifest, const cJSON *settings)
{
    const cJSON *restriction;
    cJSON_ArrayForEach (restriction, json_get(settings, "compilation_restrictions")) {
        if (json_string(restriction, "paths"))
            read_restriction(manifest, settings, restriction);
    }
    preferences_add(manifest->preferences, NULL, json_string(settings, "solc"), NULL, false);
    preferences_add(manifest->preferences, NULL, NULL, text_or(settings, "evm_version", EVM_NEWEST),
                    false);
}

void read_foundry(struct manifest *manifest, const char *text)
{
    g_autoptr(cJSON) toml = toml_parse(text);
    g_autoptr(cJSON) settings = merge_profiles(manifest, toml);
    manifest->uses_foundry = true;
    manifest->infers_remappings = !json_is(settings, "auto_detect_remappings", "false");
    read_folders(manifest, settings);
    read_skip(manifest, settings);
    read_compilers(manifest, settings);

    g_autoptr(GPtrArray) remappings = tree_strings(json_get(settings, "remappings"));
    FOR_EACH (const char, remapping, remappings)
        manifest_add_remapping(manifest, remapping);
}
