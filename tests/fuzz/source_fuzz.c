/* Any bytes as a Solidity file. */
#include "solidity/source.h"
#include "sys/list.h"

#include <stdint.h>

static void check(const struct source *source)
{
    g_assert_true(g_utf8_validate_len(source->text, source->length, NULL));
    FOR_EACH (const struct span, span, source->spans) {
        g_assert_true(span->start < span->end && span->end <= source->length);
        g_assert_true(span->line <= span->end_line && span->end_line <= source_line_count(source));
        g_assert_nonnull((span->kind == SPAN_CONTRACT ? source_contract_at : source_function_at)(
            source, span->end_line));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Source) source = source_from_text("A.sol", (const char *)data, size);
    check(source);

    int lines = source_line_count(source);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    while (paths->len < source->import_paths->len)
        g_ptr_array_add(paths, "./A.sol");
    source_redirect_imports(source, (const char *const *)paths->pdata);
    check(source);
    g_assert_cmpint(source_line_count(source), ==, lines);
    return 0;
}
