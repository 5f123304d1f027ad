/* Any bytes as a version, and as a range, which narrowing by itself must leave alone. */
#include "solidity/pragma.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    gint64 version = version_parse(text);
    if (version != NO_VERSION) {
        g_autofree char *printed = version_print(version);
        g_assert_cmpint(version_parse(printed), ==, version);
    }

    g_autoptr(Range) range = range_parse(text);
    if (!range)
        return 0;
    g_autofree char *before = range_print(range);
    range_narrow(range, range);
    g_autofree char *after = range_print(range);
    g_assert_cmpstr(before, ==, after);
    g_assert_true(range_is_empty(range) || range_allows(range, range_lowest(range)));
    return 0;
}
