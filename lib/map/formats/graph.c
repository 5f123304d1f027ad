#include "map/formats/graph.h"

#include "map/formats/wording.h"

#include <string.h>

cJSON *graph_new(void)
{
    cJSON *graph = cJSON_CreateObject();

    json_set(graph, "nodes", cJSON_CreateArray());
    json_set(graph, "edges", cJSON_CreateArray());
    return graph;
}

struct vertex {
    const char *id, *label, *kind, *contract;
};

/* A contract's own entry replaces what its callers had made of it, and an open overload keeps
 * the node open. It gives the id. */
static const char *add_node(cJSON *graph, struct vertex vertex)
{
    cJSON *nodes = json_get(graph, "nodes"), *node;

    cJSON_ArrayForEach (node, nodes)
        if (json_is(node, "id", vertex.id))
            break;
    if (node && (g_str_equal(vertex.kind, "outside") || json_is(node, "kind", "open")))
        return vertex.id;
    if (!node)
        cJSON_AddItemToArray(nodes, node = cJSON_CreateObject());
    json_set_string(node, "id", vertex.id);
    json_set_string(node, "label", vertex.label);
    json_set_string(node, "kind", vertex.kind);
    json_set_string(node, "contract", vertex.contract);
    return vertex.id;
}

/* Calls that only ask share the edge of those that act, if there are any. */
static void add_edge(cJSON *graph, const char *from, const char *to, const char *kind,
                     const char *label)
{
    cJSON *edges = json_get(graph, "edges"), *edge;
    bool is_plain = g_str_equal(kind, "call") || g_str_equal(kind, "view");

    cJSON_ArrayForEach (edge, edges)
        if (json_is(edge, "from", from) && json_is(edge, "to", to) &&
            (json_is(edge, "kind", kind) ||
             (is_plain && (json_is(edge, "kind", "call") || json_is(edge, "kind", "view")))))
            break;
    if (!edge) {
        cJSON_AddItemToArray(edges, edge = cJSON_CreateObject());
        json_set_string(edge, "from", from);
        json_set_string(edge, "to", to);
        json_set(edge, "labels", cJSON_CreateArray());
    }
    if (!json_is(edge, "kind", "call"))
        json_set_string(edge, "kind", kind);
    if (label)
        add_name(json_get(edge, "labels"), label);
}

static const char *add_contract(cJSON *graph, const struct map *map, const char *name)
{
    const struct mapped *mapped = map_find(map, name);

    return add_node(graph, (struct vertex){name, name,
                                           mapped ? json_text(mapped->record, "type") : "outside",
                                           mapped ? name : NULL});
}

static const char *kind_of_call(const cJSON *call)
{
    if (json_is(call, "call", "create") || json_is(call, "call", "delegate"))
        return json_text(call, "call");
    return cJSON_IsTrue(json_get(call, "view")) ? "view" : "call";
}

/* The contracts that a call may run, or else what stands for its receiver. */
static cJSON *receivers_of(const cJSON *call)
{
    cJSON *receivers = cJSON_Duplicate(json_get(call, "callees"), true);

    if (!receivers->child && json_get(call, "type"))
        add_name(receivers, json_text(call, "type"));
    else if (!receivers->child)
        add_name(receivers, cJSON_IsTrue(json_get(call, "token")) ? "(a token)" : "(an address)");
    return receivers;
}

static void add_calls_of(cJSON *graph, const struct map *map, const cJSON *entry)
{
    const cJSON *call, *receiver;

    cJSON_ArrayForEach (call, json_get(entry, "calls")) {
        g_autoptr(cJSON) receivers = receivers_of(call);

        cJSON_ArrayForEach (receiver, receivers)
            add_edge(graph, json_text(entry, "contract"),
                     add_contract(graph, map, receiver->valuestring), kind_of_call(call),
                     describe_function_called(call));
    }
}

void graph_add_calls(cJSON *graph, const struct map *map)
{
    FOR_EACH (const struct mapped, mapped, map->contracts) {
        if (mapped->entries->len)
            add_contract(graph, map, mapped->name);
        FOR_EACH (const cJSON, entry, mapped->entries)
            add_calls_of(graph, map, entry);
    }
}

void graph_add_inheritance(cJSON *graph, const struct map *map)
{
    const cJSON *base;

    FOR_EACH (const struct mapped, mapped, map->contracts) {
        if (!json_is(mapped->record, "type", "library"))
            add_contract(graph, map, mapped->name);
        cJSON_ArrayForEach (base, json_get(mapped->record, "bases"))
            add_edge(graph, mapped->name, add_contract(graph, map, base->valuestring), "inherits",
                     NULL);
    }
}

/* Overloads share a node, as a call is known only by its name. */
static const char *add_entry(cJSON *graph, const cJSON *entry)
{
    const char *contract = json_text(entry, "contract"), *name = json_text(entry, "name");
    const char *kind = entry_is_open(entry) ? "open" : "restricted";

    return add_node(graph, (struct vertex){phrase("%s.%s", contract, name), name, kind, contract});
}

/* A function that is an entry too, as a public one is, has the entry's node. */
static const char *add_function(cJSON *graph, const struct mapped *mapped, const cJSON *entry,
                                const char *function)
{
    const char *own = phrase("%s.", mapped->name);

    if (!*function)
        return add_entry(graph, entry);
    FOR_EACH (const cJSON, other, mapped->entries)
        if (entry_is_counted(other) &&
            g_str_equal(function,
                        phrase("%s.%s", json_text(other, "declared_in"), json_text(other, "name"))))
            return add_entry(graph, other);
    return add_node(graph,
                    (struct vertex){phrase("%s/%s", mapped->name, function),
                                    function + (g_str_has_prefix(function, own) ? strlen(own) : 0),
                                    "internal", mapped->name});
}

static void add_call(cJSON *graph, const struct map *map, const char *from, const cJSON *call)
{
    g_autoptr(cJSON) receivers = receivers_of(call);
    const char *function =
        json_is(call, "call", "create") ? "constructor" : describe_function_called(call);
    bool is_typed = json_get(call, "type") || json_get(call, "callees")->child;
    const cJSON *receiver;

    cJSON_ArrayForEach (receiver, receivers) {
        const char *name = is_typed || !json_get(call, "receiver") ? receiver->valuestring
                                                                   : json_text(call, "receiver");
        const char *id = phrase("%s.%s", name, function);
        const struct mapped *callee = map_find(map, name);

        add_node(graph, (struct vertex){id, id, "outside", callee ? callee->name : NULL});
        add_edge(graph, from, id, kind_of_call(call), NULL);
    }
}

void graph_add_functions(cJSON *graph, const struct map *map, const struct mapped *mapped)
{
    const cJSON *item;

    FOR_EACH (const cJSON, entry, mapped->entries) {
        if (!entry_changes_state(entry))
            continue;
        add_entry(graph, entry);
        cJSON_ArrayForEach (item, json_get(entry, "runs")) {
            const char *from = add_function(graph, mapped, entry, json_text(item, "from"));

            add_edge(graph, from, add_function(graph, mapped, entry, json_text(item, "function")),
                     "internal", NULL);
        }
        cJSON_ArrayForEach (item, json_get(entry, "calls"))
            add_call(graph, map, add_function(graph, mapped, entry, json_text(item, "from")), item);
    }
}
