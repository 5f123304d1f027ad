/* Any bytes as the file of --scope. */
#include "solidity/scope/scope_file.h"
#include "sys/list.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(ScopeFile) file = scope_file_parse("scope.txt", (const char *)data, size, NULL);
    if (!file)
        return 0;

    FOR_EACH (const struct scope_entry, entry, file->entries) {
        g_assert_true(entry->line > 0 && entry->readings->len > 0);
        FOR_EACH (const char, path, entry->readings)
            g_assert_true(g_utf8_validate(path, -1, NULL));
    }
    return 0;
}
