#include "report/formats/html/markup.h"

#include "sys/text.h"

static void put_escaped(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);

    g_string_append(out, escaped);
}

void html_put(GString *out, const char *markup, ...)
{
    va_list arguments;

    va_start(arguments, markup);
    for (const char *at = markup; *at; at++) {
        if (*at != '%')
            g_string_append_c(out, *at);
        else if (*++at == 's')
            put_escaped(out, va_arg(arguments, const char *));
        else
            g_string_append_printf(out, "%d", va_arg(arguments, int));
    }
    va_end(arguments);
}

void html_prose(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    char *rest = g_strstrip(printable);

    for (char *open, *close;
         (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')) && close > open + 1;
         rest = close + 1) {
        *open = *close = '\0';
        html_put(out, "%s<code>%s</code>", rest, open + 1);
    }
    html_put(out, "%s", rest);
}

void html_field(GString *out, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    html_put(out, "<dt>%s<dd>", label);
    html_prose(out, text);
}
