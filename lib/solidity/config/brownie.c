#include "solidity/config/brownie.h"

#include "solidity/config/preference.h"
#include "solidity/config/yaml.h"
#include "solidity/imports/remapping.h"
#include "solidity/manifest.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

static bool names_package(const char *path)
{
    return g_regex_match_simple("^[\\w-][\\w.-]*/[\\w.-]+@", path, G_REGEX_RAW, 0);
}

/* A copy in the project, as `brownie pm clone` makes, serves if the package is not installed. */
static void add_remapping(struct manifest *manifest, const char *text)
{
    const char *target = strchrnul(text, '=');
    target += *target == '=';
    bool is_installed = names_package(target) && (folder_has(manifest->package_store, target) ||
                                                  !folder_has(manifest->folder, target));
    struct remapping *remapping =
        remapping_parse(text, is_installed ? manifest->package_store : manifest->folder);
    if (remapping)
        g_ptr_array_add(manifest->remappings, remapping);
}

void read_brownie(struct manifest *manifest, const char *text)
{
    g_autoptr(cJSON) config = yaml_parse(text);
    const cJSON *compiler = json_get(config, "compiler"), *solc = json_get(compiler, "solc");
    const cJSON *structure = json_get(config, "project_structure");
    static const char *const kinds[] = {"contracts", "interfaces"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const char *folder = json_string(structure, kinds[i]);
        manifest_add_path(manifest, manifest->source_folders, folder ? folder : kinds[i]);
    }

    const char *evm_version = json_string(solc, "evm_version");
    preferences_add(manifest->preferences, NULL, json_string(solc, "version"), NULL, false);
    preferences_add(manifest->preferences, NULL, NULL,
                    evm_version ? evm_version : json_string(compiler, "evm_version"), false);

    g_autofree char *store = g_build_filename(g_get_home_dir(), ".brownie", "packages", NULL);
    if (!manifest->package_store && !(manifest->package_store = path_real(store)))
        manifest->package_store = path_join("/", store);
    g_autoptr(GPtrArray) remappings = tree_strings(json_get(solc, "remappings"));
    FOR_EACH (const char, remapping, remappings)
        add_remapping(manifest, remapping);
}
