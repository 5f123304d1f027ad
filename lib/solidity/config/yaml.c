#include "solidity/config/yaml.h"

#include <string.h>

/* A key whose value is on the lines below it. */
struct block {
    size_t indent;
    cJSON *value;
};

static void cut_comment(char *line)
{
    for (char *mark = line; (mark = strchr(mark, '#')); mark++) {
        if (mark == line || g_ascii_isspace(mark[-1])) {
            *mark = '\0';
            return;
        }
    }
}

static char *unquote(char *text)
{
    size_t length = strlen(g_strstrip(text));
    if (length < 2 || (*text != '"' && *text != '\'') || text[length - 1] != *text)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

/* A scalar, or a list in brackets. */
static cJSON *read_inline(char *text)
{
    if (g_str_equal(text, "null") || g_str_equal(text, "~"))
        return NULL;
    if (*text != '[')
        return cJSON_CreateString(unquote(text));
    cJSON *list = cJSON_CreateArray();
    g_auto(GStrv) items = g_strsplit_set(text, "[],", 0);
    for (char **item = items; *item; item++) {
        if (*g_strstrip(*item))
            json_append_string(list, unquote(*item));
    }
    return list;
}

/* Whether a block is a list shows only at its first item. */
static void add_item(cJSON *block, char *text)
{
    if (block && !block->child)
        block->type = cJSON_Array;
    if (cJSON_IsArray(block))
        json_append_string(block, unquote(text));
}

/* A list in brackets may begin on the line below its key, and go on over further lines. */
static char **logical_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    g_autoptr(GString) joined = g_string_new(NULL);
    bool is_in_list = false;
    for (char **line = lines; *line; line++) {
        cut_comment(*line);
        bool continues = is_in_list || (*line)[strspn(*line, " ")] == '[';
        g_string_append_printf(joined, "%c%s", continues ? ' ' : '\n', *line);
        is_in_list = (continues || strstr(*line, ": [")) && !strchr(*line, ']');
    }
    return g_strsplit(joined->str, "\n", 0);
}

cJSON *yaml_parse(const char *text)
{
    struct block open[TREE_DEPTH_LIMIT] = {{0, cJSON_CreateObject()}};
    size_t depth = 0;
    g_auto(GStrv) lines = logical_lines(text);
    for (char **line = lines; *line; line++) {
        size_t indent = strspn(g_strchomp(*line), " ");
        char *start = *line + indent, *colon = strchr(start, ':');
        if (g_str_has_prefix(start, "- ") && depth > 0) {
            add_item(open[depth].value, start + strlen("- "));
        } else if (colon) {
            while (depth > 0 && open[depth].indent >= indent)
                depth--;
            *colon = '\0';
            cJSON *parent = open[depth].value;
            if (*g_strchug(colon + 1))
                tree_put(parent, unquote(start), read_inline(colon + 1));
            else if (depth + 1 < TREE_DEPTH_LIMIT)
                open[++depth] = (struct block){indent, tree_branch(parent, unquote(start))};
        }
    }
    return open[0].value;
}
