#include "map/formats/format.h"

#include "map/formats/dot.h"
#include "map/formats/html.h"
#include "map/formats/markdown.h"
#include "map/formats/ndjson.h"
#include "map/formats/text.h"
#include "map/formats/view.h"

#define FORMAT_NAMES "text, markdown, html, dot or ndjson"

/* No program that opens such a file would take plain text. */
#define FOREIGN_ENDINGS "pdf|docx?|odt|rtf|xlsx?|ods|pptx?|csv|xml|json|sarif|svg|png|jpe?g"

static const struct map_format formats[] = {
    {"text", "txt", VIEWS_USUAL, VIEWS_ALL, map_as_text},
    {"markdown", "md|markdown", VIEWS_USUAL, VIEWS_ALL, map_as_markdown},
    {"html", "html?", VIEWS_ALL, VIEWS_ALL, map_as_html},
    {"dot", "dot|gv", VIEW_CALLS, VIEWS_DRAWN, map_as_dot},
    {"ndjson", "ndjson|jsonl", VIEWS_ALL, VIEWS_ALL, map_as_ndjson},
};

static bool has_ending(const char *path, const char *ending)
{
    return path && g_regex_match_simple(phrase("\\.(%s)\\z", ending), path,
                                        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const struct map_format *map_format_for(const char *name, const char *path, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (name ? g_str_equal(name, formats[i].name) : has_ending(path, formats[i].ending))
            return &formats[i];
    if (name)
        fail(error, "--format takes " FORMAT_NAMES ", not '%s'", name);
    else if (has_ending(path, FOREIGN_ENDINGS))
        fail(error, "cannot write %s: a map is " FORMAT_NAMES, path);
    else
        return &formats[0];
    return NULL;
}
