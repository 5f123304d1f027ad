/* Any bytes as each kind of project file, and as an import for the remappings that result. */
#include "solidity/manifest.h"
#include "solidity/path.h"
#include "solidity/pragma.h"
#include "solidity/remapping.h"
#include "solidity/repair.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"foundry.toml", "remappings.txt", "hardhat.config.js",
                                        "package.json"};
    g_autoptr(GString) text = repair_encoding((const char *)data, size);
    struct manifest *manifest = manifest_new("/project");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        manifest_add(manifest, names[i], text->str);
    g_assert_true(!manifest->solc_version || version_parse(manifest->solc_version) != NO_VERSION);

    const char *importer = "/project/src/A.sol";
    const struct remapping *chosen = remappings_choose(manifest->remappings, importer, text->str);
    if (chosen) {
        g_autofree char *path = remapping_apply(chosen, importer, text->str);
        g_assert_true(*path == '/' && !path_passes(path, ".."));
    }
    manifest_free(manifest);
    return 0;
}
