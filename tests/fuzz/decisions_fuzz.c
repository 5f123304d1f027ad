/* Any bytes as a file of decisions. What is read must survive being saved. */
#include "decisions/decision.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) decisions = decisions_parse("file", (const char *)data, size, NULL);
    if (!decisions)
        return 0;

    g_autoptr(GString) saved = decisions_print(decisions);
    g_autoptr(GPtrArray) again = decisions_parse("file", saved->str, saved->len, NULL);

    g_assert_nonnull(again);
    g_assert_cmpuint(again->len, ==, decisions->len);
    for (unsigned i = 0; i < again->len; i++)
        g_assert_true(decisions_agree(again->pdata[i], decisions->pdata[i]));
    return 0;
}
