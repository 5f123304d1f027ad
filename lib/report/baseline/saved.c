#include "report/baseline/saved.h"

#include "stream/stream.h"

static char *as_utf8(const char *bytes, size_t length, size_t *utf8_length, GError **error)
{
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, utf8_length, error);

    size_t mark = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    *utf8_length = length - mark;
    return g_string_free(g_string_new_len(bytes + mark, (gssize)*utf8_length), false);
}

static bool add_record(GPtrArray *records, cJSON *record, GError **error)
{
    g_ptr_array_add(records, record);
    return record_check(record, error);
}

static bool add_items(GPtrArray *records, cJSON *array, GError **error)
{
    while (array && array->child) {
        if (!add_record(records, cJSON_DetachItemViaPointer(array, array->child), error))
            return false;
    }
    return true;
}

static bool add_value(GPtrArray *records, const char *text, size_t length, GError **error)
{
    g_autoptr(cJSON) value = json_parse(text, length, error);

    if (!value)
        return false;
    if (cJSON_IsArray(value))
        return add_items(records, value, error);
    if (json_get(value, "kind"))
        return add_record(records, g_steal_pointer(&value), error);
    if (cJSON_IsArray(json_get(value, "findings")) && cJSON_IsArray(json_get(value, "statuses")))
        return add_items(records, json_get(value, "findings"), error) &&
               add_items(records, json_get(value, "statuses"), error);
    return fail(error, json_get(value, "runs") ? "this is SARIF" : "this is not a record");
}

GPtrArray *saved_records(const char *bytes, size_t length, GError **error)
{
    g_autofree char *text = as_utf8(bytes, length, &length, error);
    g_autoptr(GPtrArray) records = records_new();
    const char *value = NULL; /* the start of the one being read */
    unsigned number = 0, value_number = 0;

    if (!text)
        return NULL;
    for (const char *line = text, *next, *end = text + length; line < end; line = next) {
        const char *last = memchr(line, '\n', end - line);

        next = last = last ? last + 1 : end;
        number++;
        while (last > line && g_ascii_isspace(last[-1]))
            last--;
        if (!value && last > line) {
            value = line;
            value_number = number;
        }
        /* Only an indented value spans lines, and it ends at the left margin. */
        bool ends = line == value ? last[-1] != '{' && last[-1] != '[' : !g_ascii_isspace(*line);
        if (!value || !(ends || next == end))
            continue;
        if (!add_value(records, value, next - value, error)) {
            g_prefix_error(error, "line %u: ", value_number);
            return NULL;
        }
        value = NULL;
    }
    return g_steal_pointer(&records);
}
