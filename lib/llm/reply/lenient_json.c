#include "llm/reply/lenient_json.h"

enum { DEEPEST = 32 };

const char *skip_space(const char *at)
{
    while (g_ascii_isspace(*at))
        at++;
    return at;
}

/* Copies the string at `at`, escaping the line breaks and backslashes that models leave bare. */
static const char *mend_string(const char *at, GString *json)
{
    g_string_append_c(json, *at++);
    for (; *at && *at != '"'; at++) {
        if (at[0] == '\\' && at[1] && strchr("\"\\/bfnrtu", at[1]))
            g_string_append_len(json, at++, 2);
        else if (*at == '\\' || (guchar)*at < ' ')
            g_string_append_printf(json, "\\u%04x", *at);
        else
            g_string_append_c(json, *at);
    }
    g_string_append_c(json, '"');
    return *at ? at + 1 : at;
}

cJSON *lenient_json_read(const char **at)
{
    g_autoptr(GString) json = g_string_new(NULL);
    int depth = 0;

    do {
        if (**at == '"') {
            *at = mend_string(*at, json);
            continue;
        }
        char byte = *(*at)++;
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        bool trailing_comma = byte == ',' && (*skip_space(*at) == '}' || *skip_space(*at) == ']');
        if (!trailing_comma)
            g_string_append_c(json, byte);
    } while (**at && depth > 0 && depth <= DEEPEST);

    return depth == 0 ? json_parse(json->str, json->len, NULL) : NULL;
}
