/* Slither's descriptions are headings with lists, and a reentrancy can run to hundreds of lines:
 * each call with all that it calls, and each variable with every function that uses it. */
#include "engines/description.h"

#include "compile/compile.h"

#include <string.h>

enum { MOST_ITEMS = 5, LONGEST_CODE = 100 };

static void append_item(GString *text, const char *item)
{
    const char *citation = g_strrstr(item, " (");

    if (citation && g_utf8_strlen(item, citation - item) > LONGEST_CODE) {
        g_string_append_len(text, item, g_utf8_offset_to_pointer(item, LONGEST_CODE) - item);
        g_string_append(text, "...");
        item = citation;
    }
    g_string_append_printf(text, "%s\n", item);
}

static bool is_item(const char *line)
{
    return line && *line == '\t' && line[strspn(line, "\t")] == '-';
}

/* Appends the first few outermost items of a list, each once. Gives the line after the list. */
static char **append_list(GString *text, char **line)
{
    g_autoptr(GHashTable) items = g_hash_table_new(g_str_hash, g_str_equal);

    for (; is_item(*line); line++)
        if (g_str_has_prefix(*line, "\t-") && g_hash_table_add(items, *line) &&
            g_hash_table_size(items) <= MOST_ITEMS)
            append_item(text, *line);
    if (g_hash_table_size(items) > MOST_ITEMS)
        g_string_append_printf(text, "\t- and %u more\n", g_hash_table_size(items) - MOST_ITEMS);
    return line;
}

static bool is_aside(const char *line)
{
    return g_str_has_suffix(line, " can be used in cross function reentrancies:");
}

/* The users of a variable interrupt the list of writes, and look like items of it. */
static char **lines_without_asides(const char *description)
{
    static GRegex *function;
    g_auto(GStrv) lines = g_strsplit(description, "\n", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    bool in_aside = false;

    if (!function)
        function = g_regex_new("^\t- \\w+\\.\\w+(\\(\\S*\\))? \\(\\S+\\)$", 0, 0, NULL);
    for (char **line = lines; *line; line++) {
        in_aside = is_aside(*line) || (in_aside && g_regex_match(function, *line, 0, NULL));
        if (!in_aside)
            g_strv_builder_add(kept, *line);
    }
    return g_strv_builder_end(kept);
}

static char *abridge(const char *description)
{
    g_auto(GStrv) lines = lines_without_asides(description);
    GString *text = g_string_new(NULL);

    for (char **line = lines; *line; line = append_list(text, line + 1))
        g_string_append_printf(text, "%s\n", *line);
    g_string_replace(text, "\t", "  ", 0);
    return g_strstrip(g_string_free(text, false));
}

struct citing {
    const struct target *target;
    const struct source *from;
};

/* Slither cites "(NAME#3-9)" by source names, which mean nothing to the user. */
static gboolean cite(const GMatchInfo *match, GString *text, void *data)
{
    const struct citing *citing = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *line = g_match_info_fetch(match, 2);
    const struct source *source = target_source_named(citing->target, name);

    if (source == citing->from)
        g_string_append_printf(text, "(line %s)", line);
    else
        g_string_append_printf(text, "(%s:%s)", source ? source_label(source) : name, line);
    return false;
}

char *description_reword(const char *description, const struct target *target,
                         const struct source *source)
{
    static GRegex *citation;
    g_autofree char *valid = g_utf8_make_valid(description, -1);
    g_autofree char *brief = abridge(valid);

    if (!citation)
        citation = g_regex_new("\\(([\\w.@+/-]+)#(\\d+)(?:-\\d+)?\\)", 0, 0, NULL);

    char *cited = g_regex_replace_eval(citation, brief, -1, 0, 0, cite,
                                       &(struct citing){target, source}, NULL);
    return cited ? cited : g_steal_pointer(&brief);
}
