#include "solidity/config/hardhat.h"

#include "solidity/config/glob.h"
#include "solidity/config/preference.h"
#include "solidity/config/script.h"
#include "solidity/manifest.h"
#include "sys/list.h"

struct compilers {
    struct manifest *manifest;
    GPtrArray *general; /* of cJSON: those for all files */
};

static bool has_key(const cJSON *value, const char *key)
{
    return g_strcmp0(value->string, key) == 0;
}

static void find_source_folders(struct manifest *manifest, const cJSON *value)
{
    const cJSON *sources = has_key(value, "paths") ? json_get(value, "sources") : NULL;
    if (cJSON_IsObject(sources))
        sources = json_get(sources, "solidity");
    if (has_key(value, "contracts_directory") || (has_key(value, "paths") && cJSON_IsNull(value)))
        sources = value;
    /* A folder that is computed may be any, so none is set aside. */
    if (cJSON_IsNull(sources))
        manifest_add_path(manifest, manifest->source_folders, ".");
    g_autoptr(GPtrArray) folders = tree_strings(sources);
    FOR_EACH (const char, folder, folders)
        manifest_add_path(manifest, manifest->source_folders, folder);
    for (const cJSON *part = value->child; part; part = part->next)
        find_source_folders(manifest, part);
}

/* A compiler is its version, or an object with one. Plugins have versions too, but later ones. */
static const char *solc_of(const cJSON *compiler)
{
    const char *version =
        cJSON_IsString(compiler) ? compiler->valuestring : json_text(compiler, "version");
    return g_regex_match_simple("^[v^~<>= ]*0\\.", version, G_REGEX_RAW, 0) ? version : NULL;
}

static const char *evm_of(const cJSON *compiler)
{
    const char *name = json_string(json_get(compiler, "settings"), "evmVersion");
    return name ? name : json_string(compiler, "evmVersion");
}

static void add_overrides(struct manifest *manifest, const cJSON *overrides)
{
    for (const cJSON *compiler = overrides->child; compiler && compiler->string;
         compiler = compiler->next) {
        g_autofree char *file = glob_from(manifest->folder, compiler->string);
        preferences_add(manifest->preferences, file, solc_of(compiler), evm_of(compiler), false);
    }
}

/* `is_place` says that the value stands where a compiler is expected. */
static void find_compilers(struct compilers *found, const cJSON *value, bool is_place)
{
    if (has_key(value, "overrides")) {
        add_overrides(found->manifest, value);
        return;
    }
    is_place |= has_key(value, "solidity") || has_key(value, "compilers") || has_key(value, "solc");
    if (is_place && (solc_of(value) || evm_of(value))) {
        g_ptr_array_add(found->general, (void *)value);
        return;
    }
    for (const cJSON *part = value->child; part; part = part->next)
        find_compilers(found, part, is_place);
}

static gint64 version_of(const void *compiler)
{
    const char *version = solc_of(*(const cJSON *const *)compiler);
    return version ? version_parse(version) : NO_VERSION;
}

/* Hardhat takes the newest of its compilers that the pragmas allow. */
static int newest_first(const void *a, const void *b)
{
    return COMPARE(version_of(b), version_of(a));
}

void read_hardhat(struct manifest *manifest, const char *text)
{
    g_autoptr(cJSON) values = script_parse(text);
    manifest->uses_node = true;

    guint folders_before = manifest->source_folders->len;
    find_source_folders(manifest, values);
    if (manifest->source_folders->len == folders_before)
        manifest_add_path(manifest, manifest->source_folders, "contracts");

    g_autoptr(GPtrArray) general = g_ptr_array_new();
    struct compilers found = {manifest, general};
    find_compilers(&found, values, false);
    if (general->len == 0)
        find_compilers(&found, values, true);
    g_ptr_array_sort(general, newest_first);
    FOR_EACH (const cJSON, compiler, general)
        preferences_add(manifest->preferences, NULL, solc_of(compiler), evm_of(compiler), false);
}
