#include "report/format.h"

static const struct {
    const char *name, *ending;
    void (*render)(GString *out, const struct report *report);
} formats[] = {
    [FORMAT_TEXT] = {"text", ".txt"},
    [FORMAT_NDJSON] = {"ndjson", ".ndjson", render_ndjson},
    [FORMAT_JSON] = {"json", ".json", render_json},
    [FORMAT_MARKDOWN] = {"markdown", ".md", render_markdown},
    [FORMAT_SARIF] = {"sarif", ".sarif", render_sarif},
    [FORMAT_HTML] = {"html", ".html", render_html},
};

enum format format_named(const char *name)
{
    for (enum format format = FORMAT_TEXT; format <= FORMAT_HTML; format++) {
        if (g_str_equal(name, formats[format].name))
            return format;
    }
    return FORMAT_UNKNOWN;
}

enum format format_of_path(const char *path)
{
    for (enum format format = FORMAT_TEXT; path && format <= FORMAT_HTML; format++) {
        if (g_str_has_suffix(path, formats[format].ending))
            return format;
    }
    return FORMAT_TEXT;
}

GString *render(const struct report *report, enum format format, struct screen screen)
{
    GString *out = g_string_new("");

    if (format == FORMAT_TEXT)
        render_text(out, report, screen);
    else
        formats[format].render(out, report);
    return out;
}
