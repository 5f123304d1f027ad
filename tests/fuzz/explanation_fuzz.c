/* Any bytes as the description of a check. */
#include "stream/explanation.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GError) error = NULL;
    struct explanation read;

    if (!explanation_parse(text, &read, &error)) {
        g_assert_true(error);
        return 0;
    }
    const char *lines[] = {read.title, read.type, read.problem, read.attack, read.fix, read.limits};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        g_assert_true(*lines[i] && !strchr(lines[i], '\n') && g_utf8_validate(lines[i], -1, NULL));
    g_assert_true(*read.example);
    return 0;
}
