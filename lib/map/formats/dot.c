#include "map/formats/dot.h"

#include "map/formats/graph.h"
#include "map/formats/view.h"
#include "map/formats/wording.h"
#include "sys/text.h"

enum { MOST_LABELS = 4 };

static const char *quoted(const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autoptr(GString) escaped = g_string_new(printable);

    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    return phrase("\"%s\"", escaped->str);
}

static const char *attributes_of(const cJSON *item)
{
    static const char *const looks[][2] = {
        {"contract", ", fillcolor=\"#dce9fb\""},
        {"restricted", ", fillcolor=\"#dce9fb\""},
        {"open", ", fillcolor=\"#fde9c8\""},
        {"outside", ", style=\"rounded,dashed\""},
        {"interface", ", style=\"rounded,dashed\""},
        {"view", ", style=dashed"},
        {"create", ", color=\"#1f7a45\""},
        {"delegate", ", color=\"#c2261f\", penwidth=2"},
        {"inherits", ", arrowhead=empty"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(looks); i++)
        if (json_is(item, "kind", looks[i][0]))
            return looks[i][1];
    return "";
}

static const char *label_of(const cJSON *edge)
{
    g_autoptr(cJSON) shown = cJSON_Duplicate(json_get(edge, "labels"), true);
    int count = cJSON_GetArraySize(shown);

    if (count <= MOST_LABELS)
        return join_names(shown, "\n");
    while (cJSON_GetArraySize(shown) >= MOST_LABELS)
        cJSON_DeleteItemFromArray(shown, MOST_LABELS - 1);
    return phrase("%s\nand %d more", join_names(shown, "\n"), count - (MOST_LABELS - 1));
}

static void add_clusters(GString *out, const struct map *map, const cJSON *graph)
{
    const cJSON *node;

    FOR_EACH (const struct mapped, mapped, map->contracts) {
        g_autoptr(cJSON) members = cJSON_CreateArray();

        cJSON_ArrayForEach (node, json_get(graph, "nodes"))
            if (json_is(node, "contract", mapped->name))
                json_append_string(members, quoted(json_text(node, "id")));
        if (members->child)
            g_string_append_printf(out, "  subgraph %s { label=%s; %s }\n",
                                   quoted(phrase("cluster_%s", mapped->name)), quoted(mapped->name),
                                   join_names(members, "; "));
    }
}

static cJSON *graph_of(const struct map *map, unsigned views)
{
    cJSON *graph = graph_new();

    if (views & VIEW_CALLS)
        graph_add_calls(graph, map);
    if (views & VIEW_INHERITANCE)
        graph_add_inheritance(graph, map);
    FOR_EACH (const struct mapped, mapped, map->contracts)
        if (views & VIEW_FUNCTIONS)
            graph_add_functions(graph, map, mapped);
    return graph;
}

void map_as_dot(GString *out, const struct map *map, unsigned views)
{
    g_autoptr(cJSON) graph = graph_of(map, views);
    const cJSON *item;

    g_string_append_printf(out,
                           "digraph %s {\n"
                           "  graph [rankdir=LR, fontname=Helvetica];\n"
                           "  node [shape=box, style=\"rounded,filled\", fillcolor=white, "
                           "fontname=Helvetica];\n"
                           "  edge [color=\"#5a6472\", fontname=Helvetica, fontsize=10];\n",
                           quoted(map->title));
    cJSON_ArrayForEach (item, json_get(graph, "nodes"))
        g_string_append_printf(out, "  %s [label=%s%s];\n", quoted(json_text(item, "id")),
                               quoted(json_text(item, "label")), attributes_of(item));
    if (views & VIEW_FUNCTIONS)
        add_clusters(out, map, graph);
    cJSON_ArrayForEach (item, json_get(graph, "edges"))
        g_string_append_printf(out, "  %s -> %s [label=%s%s];\n", quoted(json_text(item, "from")),
                               quoted(json_text(item, "to")), quoted(label_of(item)),
                               attributes_of(item));
    if (*describe_gaps(map))
        g_string_append(out, "  label=\"The map is incomplete.\";\n");
    g_string_append(out, "}\n");
}
