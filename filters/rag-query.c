/* rag-query: retrieve what the knowledge base knows about a target, or about a question. */
#include "rag/knowledge.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/options.h"

#include <unistd.h>

enum { CONTEXTS_PER_QUERY = 5, CONTEXTS_PER_TARGET = 60, UNSET = G_MININT };

static void write_result(GString *lines, cJSON *status)
{
    stream_write_bytes(lines->str, lines->len);
    g_string_truncate(lines, 0);
    stream_conclude(status);
}

static char *read_stdin(void)
{
    g_autoptr(GError) error = NULL;
    GString *text = file_slurp(STDIN_FILENO, MEGABYTE, &error);
    if (!text)
        die(EXIT_UNUSABLE, "cannot read the query: %s", error->message);
    if (strlen(text->str) != text->len)
        die(EXIT_UNUSABLE, "the query is not UTF-8 text");
    return g_string_free(text, FALSE);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(GStrv) folders = NULL;
    g_autofree char *query = NULL;
    int limit = UNSET;
    const GOptionEntry options[] = {
        {"query", 'q', 0, OPTION_TEXT, &query, "Search for words or code; - reads stdin", "TEXT"},
        {"knowledge", 0, 0, OPTION_TEXT_LIST, &folders, "Add a folder of Markdown reports", "DIR"},
        {"limit", 'n', 0, G_OPTION_ARG_INT, &limit, "At most N contexts (query: 5; target: 60)",
         "N"},
        {0},
    };
    char **paths =
        options_parse(argv, "[PATH...]", "Retrieve known bugs that resemble the code.", options);
    if (limit == UNSET)
        limit = query ? CONTEXTS_PER_QUERY : CONTEXTS_PER_TARGET;
    if (limit < 1)
        die(EXIT_UNUSABLE, "--limit must be 1 or more");
    if (query && *paths)
        die(EXIT_UNUSABLE,
            "give --query or paths, not both (a query of several words needs quotes)");

    g_autoptr(Knowledge) knowledge = knowledge_open(folders);
    g_autoptr(GString) lines = g_string_new(NULL);
    if (query) {
        g_autofree char *text = g_str_equal(query, "-") ? read_stdin() : g_strdup(query);
        if (!*g_strstrip(text))
            die(EXIT_UNUSABLE, "the query is empty");
        write_result(lines, knowledge_for_text(knowledge, text, (guint)limit, lines));
        return stream_close();
    }
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);
    FOR_EACH (const struct target, target, targets)
        write_result(lines, knowledge_for_target(knowledge, target, (guint)limit, lines));
    return stream_close();
}
