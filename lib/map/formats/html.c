#include "map/formats/html.h"

#include "map/formats/document.h"
#include "map/formats/graph.h"
#include "map/formats/view.h"
#include "map/formats/wording.h"
#include "sys/markup/page.h"

#include <string.h>

/* The labels of the contracts that have a section, to which their names link. */
static GHashTable *anchors_of(const GPtrArray *sections)
{
    GHashTable *anchors = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const struct section, section, sections)
        if (section->contract)
            g_hash_table_add(anchors, (void *)section->title);
    return anchors;
}

static void put_contracts(GString *out, const char *list, GHashTable *anchors)
{
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);

    for (char **name = names; *name; name++) {
        page_put(out, "%s", name == names ? "" : ", ");
        if (g_hash_table_contains(anchors, *name))
            page_put(out, "<a href='#contract-%s'>%s</a>", *name, *name);
        else
            page_put(out, "%s", *name);
    }
}

/* A signature has no spaces, so a narrow cell would break it within a word. */
static void put_code(GString *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, ",.");
        g_autofree char *part = g_strndup(text, length + 1);

        text += strlen(part);
        page_put(out, *text && *text != ' ' ? "%s<wbr>" : "%s", part);
    }
}

static void put_prose(GString *out, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "`", -1);

    for (unsigned i = 0; parts[i]; i++) {
        g_string_append(out, i % 2 ? "<code>" : "");
        put_code(out, parts[i]);
        g_string_append(out, i % 2 ? "</code>" : "");
    }
}

static void put_cell(GString *out, const char *text, enum cell_style style, GHashTable *anchors)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        page_put(out, "<p>");
        if (style == CELL_CONTRACTS)
            put_contracts(out, *line, anchors);
        else if (style == CELL_PROSE)
            put_prose(out, *line);
        else
            put_code(out, *line);
    }
}

static void put_table(GString *out, const struct table *table, GHashTable *anchors)
{
    static const char *const classes[] = {
        [CELL_WORDS] = "words", [CELL_PROSE] = "prose",   [CELL_CODE] = "code",
        [CELL_BRIEF] = "brief", [CELL_NUMBER] = "number", [CELL_CONTRACTS] = "contracts"};

    page_put(out,
             "<details class=table%s><summary>%s <small>%u</small></summary>\n"
             "<div class=scroll><table><thead><tr>",
             table->is_detail ? "" : " open", table->title, table->rows->len);
    FOR_EACH_COLUMN(i, table)
    page_put(out, "<th class=%s>%s", classes[table->columns[i].style], table->columns[i].heading);
    page_put(out, "<tbody>\n");
    FOR_EACH (const struct row, row, table->rows) {
        page_put(out, "<tr%s>", row->is_open ? " class=open" : "");
        FOR_EACH_COLUMN(i, table)
        {
            page_put(out, "<td class=%s>", classes[table->columns[i].style]);
            put_cell(out, row->cells[i], table->columns[i].style, anchors);
        }
        page_put(out, "\n");
    }
    page_put(out, "</table></div></details>\n");
}

/* Takes the graph. */
static void put_graph(GString *out, const char *title, cJSON *graph, bool is_detail)
{
    g_autofree char *json = json_print(graph);

    if (json_get(graph, "nodes")->child)
        page_put(out,
                 "<details class=graph%s data-graph='%s'><summary>%s</summary>"
                 "<noscript>Drawing it takes JavaScript.</noscript></details>\n",
                 is_detail ? "" : " open", json, title);
    cJSON_Delete(graph);
}

static void put_overview_graphs(GString *out, const struct map *map, unsigned views)
{
    if (views & VIEW_CALLS) {
        cJSON *graph = graph_new();

        graph_add_calls(graph, map);
        put_graph(out, "Call graph", graph, false);
    }
    if (views & VIEW_INHERITANCE) {
        cJSON *graph = graph_new();

        graph_add_inheritance(graph, map);
        put_graph(out, "Inheritance graph", graph, true);
    }
}

static void put_heading(GString *out, const struct map *map, const struct section *section)
{
    if (section->contract)
        page_put(out, "<section id='contract-%s'><h2>%s</h2>\n", section->title, section->title);
    else
        page_put(out, "<section id=overview><h1>%s</h1>\n", section->title);
    page_put(out, "<p class=note>%s</p>\n", section->note);
    if (!section->contract && *describe_gaps(map))
        page_put(out, "<p id=incomplete role=alert><b>The map is incomplete.</b>\n%s</p>\n",
                 describe_gaps(map));
}

static void put_section(GString *out, const struct map *map, const struct section *section,
                        unsigned views, GHashTable *anchors)
{
    put_heading(out, map, section);
    if (!section->contract)
        put_overview_graphs(out, map, views);
    FOR_EACH (const struct table, table, section->tables)
        put_table(out, table, anchors);
    if (section->contract && views & VIEW_FUNCTIONS) {
        cJSON *graph = graph_new();

        graph_add_functions(graph, map, section->contract);
        put_graph(out, "Call graph of its functions", graph, true);
    }
    page_put(out, "</section>\n");
}

static int compare_titles(const void *one, const void *other)
{
    return g_ascii_strcasecmp((*(struct section *const *)one)->title,
                              (*(struct section *const *)other)->title);
}

static void put_navigation(GString *out, const GPtrArray *sections)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)sections, NULL, NULL);

    g_ptr_array_sort(sorted, compare_titles);
    page_put(out, "<nav><form hidden><input type=search name=text "
                  "placeholder='Function, role, selector' aria-label=Filter>\n"
                  "<label><input type=checkbox name=open> Open to outsiders</label>\n"
                  "<output name=count></output></form>\n<ul><li><a href=#overview>Overview</a>\n");
    FOR_EACH (const struct section, section, sorted)
        if (section->contract)
            page_put(out, "<li><a href='#contract-%s'>%s</a>\n", section->title, section->title);
    page_put(out, "</ul></nav>\n");
}

void map_as_html(GString *out, const struct map *map, unsigned views)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *sections = document_of(map, views, arena);
    g_autoptr(GHashTable) anchors = anchors_of(sections);

    page_put_head(out, "map", phrase("map of %s", map->title));
    put_navigation(out, sections);
    page_put(out, "<main>\n");
    FOR_EACH (const struct section, section, sections)
        put_section(out, map, section, views, anchors);
    page_put(out, "</main>\n");
}
