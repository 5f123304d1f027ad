/* Any bytes as a source with auditai-ignore comments. */
#include "report/waiver.h"
#include "sys/list.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Source) source = source_from_text("A.sol", (const char *)data, size);
    g_autoptr(GPtrArray) waivers = waivers_in(source);

    FOR_EACH (const struct waiver, waiver, waivers) {
        g_assert_true(waiver->first <= waiver->last && waiver->last <= source_line_count(source));
        g_assert_true(!waiver->type || *waiver->reason);
    }
    return 0;
}
