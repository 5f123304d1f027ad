/* Any bytes as an explorer's reply. No file of it may lie outside the staging folder. */
#include "solidity/explorer/bundle.h"
#include "solidity/path.h"
#include "solidity/repair.h"

#include <stdint.h>

static gboolean check_name(void *name, G_GNUC_UNUSED void *text, G_GNUC_UNUSED void *unused)
{
    g_autofree char *path = path_join("/staged", name);
    g_assert_cmpstr(path_within(path, "/staged"), ==, name);
    g_assert_true(g_str_has_suffix(name, ".sol"));
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = repair_encoding((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Bundle) bundle = bundle_parse(text->str, &error);
    g_assert_true(!bundle == !!error);
    if (bundle)
        g_tree_foreach(bundle->files, check_name, NULL);
    return 0;
}
