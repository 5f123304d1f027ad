#include "map/formats/html.h"

#include "map/formats/document.h"
#include "map/formats/graph.h"
#include "map/formats/view.h"
#include "map/formats/wording.h"
#include "sys/markup/page.h"

#include <string.h>

enum { MOST_LONG_COLUMNS = 3 };

static const char *const cell_classes[] = {
    [CELL_WORDS] = "words", [CELL_PROSE] = "prose",   [CELL_CODE] = "code",
    [CELL_BRIEF] = "brief", [CELL_NUMBER] = "number", [CELL_CONTRACTS] = "contracts"};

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

/* A signature has no spaces, so the browser is told where it may be broken. */
static void put_code(GString *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, ",.(/");
        g_autofree char *part = g_strndup(text, length + 1);
        bool follows_word = length && part[length - 1] != ' ';

        text += strlen(part);
        page_put(out, follows_word && *text && *text != ' ' ? "%s<wbr>" : "%s", part);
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

/* Too many long cells do not fit side by side, so each stands on a line of its own. */
static bool is_stacked(const struct table *table)
{
    unsigned count = 0;

    FOR_EACH_COLUMN (i, table)
        count += table->columns[i].is_long;
    return count > MOST_LONG_COLUMNS;
}

static void put_row(GString *out, const struct table *table, const struct row *row,
                    GHashTable *anchors)
{
    page_put(out, "<tr%s>", row->is_open ? " class=open" : "");
    FOR_EACH_COLUMN (i, table) {
        const struct column *column = &table->columns[i];

        page_put(out, "<td class=%s", cell_classes[column->style]);
        if (column->is_long && *row->cells[i] && is_stacked(table))
            page_put(out, " data-label='%s'", column->heading);
        page_put(out, ">");
        put_cell(out, row->cells[i], column->style, anchors);
    }
    page_put(out, "\n");
}

static void put_table(GString *out, const struct table *table, GHashTable *anchors)
{
    page_put(out,
             "<details class=table%s><summary>%s <small>%u</small></summary>\n"
             "<div class=scroll><table%s><thead><tr>",
             table->is_detail ? "" : " open", table->title, table->rows->len,
             is_stacked(table) ? " class=stacked" : "");
    FOR_EACH_COLUMN (i, table)
        page_put(out, "<th class=%s>%s", cell_classes[table->columns[i].style],
                 table->columns[i].heading);
    page_put(out, "<tbody>\n");
    FOR_EACH (const struct row, row, table->rows)
        put_row(out, table, row, anchors);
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

static void put_link(GString *out, const struct section *section)
{
    unsigned open = entries_count(section->contract, entry_is_open);

    page_put(out, "<li>");
    if (open)
        page_put(out, "<small title='Entry points open to outsiders'>%u</small>", open);
    page_put(out, "<a href='#contract-%s' title='%s'>%s</a>\n", section->title, section->title,
             section->title);
}

static void put_navigation(GString *out, const GPtrArray *sections)
{
    static const struct {
        const char *type, *heading;
    } groups[] = {
        {"contract", "Contracts"}, {"abstract", "Abstract contracts"}, {"library", "Libraries"}};
    g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)sections, NULL, NULL);

    g_ptr_array_sort(sorted, compare_titles);
    page_put(out, "<nav><form hidden><input type=search name=text "
                  "placeholder='Function, role, selector' aria-label=Filter>\n"
                  "<label><input type=checkbox name=open> Open to outsiders</label>\n"
                  "<output name=count></output></form>\n"
                  "<div><ul><li><a href=#overview>Overview</a></ul>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        page_put(out, "<ul aria-label='%s'>\n", groups[i].heading);
        FOR_EACH (const struct section, section, sorted)
            if (section->contract && json_is(section->contract->record, "type", groups[i].type))
                put_link(out, section);
        page_put(out, "</ul>\n");
    }
    page_put(out, "</div></nav>\n");
}

void map_as_html(GString *out, const struct map *map, unsigned views)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *sections = document_of(map, views, arena);
    g_autoptr(GHashTable) anchors = anchors_of(sections);

    page_put_head(out, "map", "AuditAI:", phrase("map of %s", map->title));
    put_navigation(out, sections);
    page_put(out, "<main>\n");
    FOR_EACH (const struct section, section, sections)
        put_section(out, map, section, views, anchors);
    page_put(out, "</main>\n");
}
