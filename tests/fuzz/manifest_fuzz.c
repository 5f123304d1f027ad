/* Any bytes as each kind of project file, and as an import for the remappings that result. */
#include "solidity/config/glob.h"
#include "solidity/config/preference.h"
#include "solidity/imports/exports.h"
#include "solidity/imports/remapping.h"
#include "solidity/manifest.h"
#include "solidity/path.h"
#include "solidity/repair.h"
#include "sys/list.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"foundry.toml", "remappings.txt", "hardhat.config.js",
                                        "brownie-config.yaml", "package.json"};
    g_autoptr(GString) text = repair_encoding((const char *)data, size);
    struct manifest *manifest = manifest_new("/project");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        manifest_add(manifest, names[i], text->str);

    const char *importer = "/project/src/A.sol";
    FOR_EACH (const struct preference, preference, manifest->preferences) {
        if (preference->glob && glob_covers(preference->glob, importer))
            g_assert_true(*preference->glob == '/');
    }
    g_autoptr(GPtrArray) exported = exports_resolve(manifest->exports, "./src/A.sol");
    FOR_EACH (const char, path, exported)
        g_assert_true(g_str_has_prefix(path, "./"));
    const struct remapping *chosen = remappings_choose(manifest->remappings, importer, text->str);
    if (chosen) {
        g_autofree char *path = remapping_apply(chosen, importer, text->str);
        g_assert_true(*path == '/' && !path_passes(path, ".."));
    }
    manifest_free(manifest);
    return 0;
}
