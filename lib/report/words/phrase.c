#include "report/words/phrase.h"

#include "sys/text.h"

void phrase_add(GString *words, const char *separator, const char *format, ...)
{
    va_list arguments;

    if (words->len > 0)
        g_string_append(words, separator);
    va_start(arguments, format);
    g_string_append_vprintf(words, format, arguments);
    va_end(arguments);
}

char *phrase_of(const GString *words)
{
    return words->len > 0 ? text_one_line(words->str) : NULL;
}

char *phrase_in_lines(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    GString *lines = g_string_new("");

    for (char *rest = copy, *line; (line = strsep(&rest, "\n"));) {
        g_autofree char *safe = text_one_line(line);

        if (*safe)
            phrase_add(lines, "\n", "%s", safe);
    }
    return g_string_free(lines, false);
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}
