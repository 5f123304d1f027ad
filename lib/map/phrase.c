#include "map/phrase.h"

#include <stdio.h>

void add_name(cJSON *list, const char *name)
{
    if (!json_has_string(list, name))
        json_append_string(list, name);
}

void add_item(cJSON *list, cJSON *item)
{
    const cJSON *other;

    cJSON_ArrayForEach (other, list)
        if (json_compare(other, item) == 0) {
            cJSON_Delete(item);
            return;
        }
    cJSON_AddItemToArray(list, item);
}

const char *phrase_keep(const char *text)
{
    static GStringChunk *kept;

    if (!kept)
        kept = g_string_chunk_new(BUFSIZ);
    return g_string_chunk_insert_const(kept, text);
}

const char *join_names(const cJSON *list, const char *separator)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const cJSON *name;

    cJSON_ArrayForEach (name, list)
        g_string_append_printf(text, "%s%s", name == list->child ? "" : separator,
                               name->valuestring);
    return phrase_keep(text->str);
}

const char *phrase(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return phrase_keep(text);
}
