#include "report/formats/format.h"
#include "report/formats/csv.h"
#include "report/formats/html.h"
#include "report/formats/json.h"
#include "report/formats/markdown.h"
#include "report/formats/ndjson.h"
#include "report/formats/sarif.h"
#include "report/formats/summary.h"
#include "report/formats/text.h"

static const struct {
    const char *name, *ending; /* a pattern */
    void (*render)(GString *out, const struct report *report);
    bool is_json, is_for_others;
} formats[] = {
    [FORMAT_TEXT] = {"text", "txt"},
    [FORMAT_NDJSON] = {"ndjson", "ndjson|jsonl", render_ndjson, true},
    [FORMAT_JSON] = {"json", "json", render_json, true},
    [FORMAT_MARKDOWN] = {"markdown", "md|markdown", render_markdown, .is_for_others = true},
    [FORMAT_SARIF] = {"sarif", "sarif(\\.json)?", render_sarif, true},
    [FORMAT_CSV] = {"csv", "csv", render_csv, .is_for_others = true},
    [FORMAT_SUMMARY] = {"summary", NULL, render_summary, .is_for_others = true},
    [FORMAT_HTML] = {"html", "html?", render_html, .is_for_others = true},
};

#define FOREIGN_ENDINGS "pdf|ps|xps|epub|rtf|tex|xml|(doc|xls|ppt)[xm]?|od[tsp]|pages|numbers"

enum format format_named(const char *name)
{
    for (enum format format = FORMAT_TEXT; format <= FORMAT_HTML; format++) {
        if (g_str_equal(name, formats[format].name))
            return format;
    }
    return FORMAT_UNKNOWN;
}

static bool ends_in(const char *path, const char *ending)
{
    g_autofree char *pattern = g_strdup_printf("\\.(%s)\\z", ending);

    return g_regex_match_simple(pattern, path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

enum format format_of_path(const char *path)
{
    /* Backwards, so that SARIF is tried before JSON. */
    for (enum format format = FORMAT_HTML; path && format > FORMAT_TEXT; format--) {
        if (formats[format].ending && ends_in(path, formats[format].ending))
            return format;
    }
    return path && ends_in(path, FOREIGN_ENDINGS) ? FORMAT_UNKNOWN : FORMAT_TEXT;
}

bool format_is_for_others(enum format format)
{
    return formats[format].is_for_others;
}

/* JSON allows C1 controls and marks that reorder text, but a terminal would obey them. */
static void escape_invisibles(GString *json)
{
    g_autoptr(GString) escaped = g_string_new("");
    const char *copied = json->str;

    for (const char *at = json->str; *at; at = g_utf8_next_char(at)) {
        gunichar c = (guchar)*at < 0x7F ? ' ' : g_utf8_get_char(at);

        if (c == ' ' || c > 0xFFFF || g_unichar_isprint(c))
            continue;
        g_string_append_len(escaped, copied, at - copied);
        g_string_append_printf(escaped, "\\u%04x", c);
        copied = g_utf8_next_char(at);
    }
    if (escaped->len > 0)
        g_string_assign(json, g_string_append(escaped, copied)->str);
}

GString *render(const struct report *report, enum format format, struct screen screen)
{
    GString *out = g_string_new("");

    if (format == FORMAT_TEXT)
        render_text(out, report, screen);
    else
        formats[format].render(out, report);
    if (formats[format].is_json)
        escape_invisibles(out);
    return out;
}
