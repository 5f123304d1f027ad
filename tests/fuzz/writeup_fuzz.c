/* Any bytes as an auditor's own findings, and each as a search of a contract. */
#include "decisions/placement.h"
#include "sys/list.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Writeups) writeups = writeups_parse("name", (const char *)data, size);
    if (!writeups)
        return 0;

    static const char code[] = "contract A {\nuint x;\nfunction f() public { x = 1; }\n}";
    g_autoptr(Source) source = source_from_text("A.sol", code, strlen(code));
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), targets = g_ptr_array_new();
    struct target target = {.sources = sources};
    source->audited = true;
    g_ptr_array_add(sources, source);
    g_ptr_array_add(targets, &target);

    FOR_EACH (const struct writeup, writeup, writeups->list) {
        struct placement placement;
        g_assert_true(writeup->line > 0 && g_utf8_validate(writeup->title, -1, NULL));
        g_assert_true(g_utf8_validate(writeup->body, -1, NULL));
        if (place_writeup(writeup, targets, &placement, NULL))
            g_assert_true(placement.location.line <= placement.location.end_line);
    }
    return 0;
}
