/* Any bytes as the roles and the function of a row in the table of interfaces. */
#include "analysis/standards/meaning.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *row = g_strndup(size ? (const char *)data : "", size);
    g_autoptr(GError) error = NULL;
    char *function = row;
    const char *roles = strsep(&function, "\t");
    struct meaning meaning;

    if (!meaning_parse(roles, function ? function : "", &meaning, &error)) {
        g_assert_true(error);
        return 0;
    }
    g_assert_true(*meaning.name && g_str_has_prefix(function, meaning.name));
    g_assert_true(!meaning.roles[ROLE_FEED] || pattern_has(&meaning.replies, MARK_PRICE));
    g_assert_true(!meaning.roles[ROLE_TRANSFER] || pattern_has(&meaning.arguments, MARK_TO));
    return 0;
}
