/* Any bytes as a user's report, and its passages as queries. */
#include "rag/document.h"
#include "rag/query.h"
#include "sys/list.h"

#include <stdint.h>
#include <string.h>

static void check_terms(const char *text)
{
    g_autoptr(Query) query = query_from_text(text);
    GHashTableIter terms;
    g_hash_table_iter_init(&terms, query->terms);
    for (const char *words; g_hash_table_iter_next(&terms, (void **)&words, NULL);)
        g_assert_true(*words && g_utf8_validate(words, -1, NULL) && !strchr(words, '"'));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GPtrArray) passages = document_passages("a.md", (const char *)data, size);
    if (!passages)
        return 0;

    int line = 0;
    FOR_EACH (const struct passage, passage, passages) {
        g_assert_true(passage->line > line);
        g_assert_true(g_utf8_validate(passage->title, -1, NULL));
        g_assert_true(g_utf8_validate(passage->text, -1, NULL));
        check_terms(passage->text);
        line = passage->line;
    }
    return 0;
}
