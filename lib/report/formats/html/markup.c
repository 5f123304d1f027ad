#include "report/formats/html/markup.h"

#include "sys/text.h"

void html_prose(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    char *rest = g_strstrip(printable);

    for (char *open, *close;
         (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')) && close > open + 1;
         rest = close + 1) {
        *open = *close = '\0';
        page_put(out, "%s<code>%s</code>", rest, open + 1);
    }
    page_put(out, "%s", rest);
}

void html_field(GString *out, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    page_put(out, "<dt>%s<dd>", label);
    html_prose(out, text);
}
