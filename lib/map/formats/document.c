#include "map/formats/document.h"

#include "analysis/program/storage_layout.h"
#include "map/formats/graph.h"
#include "map/formats/view.h"
#include "map/formats/wording.h"
#include "sys/text.h"

#include <string.h>

struct draft {
    const struct map *map;
    struct arena *arena;
    struct section *section;
    struct table *table; /* that takes the rows; it joins the section with its first */
};

static const char *printable(struct draft *draft, const char *text)
{
    g_autofree char *safe = text_printable(text);

    return arena_text(draft->arena, safe, strlen(safe));
}

static void begin_table(struct draft *draft, const char *title, const struct column *columns)
{
    draft->table = arena_alloc(draft->arena, sizeof *draft->table);
    *draft->table = (struct table){printable(draft, title), columns, arena_list(draft->arena)};
}

static void begin_detail(struct draft *draft, const char *title, const struct column *columns)
{
    begin_table(draft, title, columns);
    draft->table->is_detail = true;
}

#define ADD_ROW(draft, ...) add_row(draft, (const char *const[]){__VA_ARGS__, NULL})

static struct row *add_row(struct draft *draft, const char *const *cells)
{
    struct row *row = arena_alloc(draft->arena, sizeof *row);
    unsigned count = g_strv_length((char **)cells);

    row->cells = (const char **)arena_alloc(draft->arena, count * sizeof *cells);
    for (unsigned i = 0; i < count; i++)
        row->cells[i] = printable(draft, cells[i]);
    if (!draft->table->rows->len)
        g_ptr_array_add(draft->section->tables, draft->table);
    g_ptr_array_add(draft->table->rows, row);
    return row;
}

static const char *number(const cJSON *record, const char *key)
{
    return phrase("%d", json_int(record, key));
}

static const char *list(const cJSON *record, const char *key)
{
    return join_names(json_get(record, key), ", ");
}

static const char *count_entries(const struct mapped *mapped, bool (*counts)(const cJSON *))
{
    return mapped->entries->len ? phrase("%u", entries_count(mapped, counts)) : "";
}

static void add_contracts(struct draft *draft)
{
    static const struct column columns[] = {{"Contract", CELL_CONTRACTS},
                                            {"Kind", CELL_BRIEF},
                                            {"nSLOC", CELL_NUMBER},
                                            {"Entries", CELL_NUMBER},
                                            {"Open", CELL_NUMBER},
                                            {"Inherits", CELL_CONTRACTS},
                                            {0}};
    static const char *const kinds[] = {"contract", "abstract", "library"};

    begin_table(draft, "Contracts", columns);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        FOR_EACH (const struct mapped, mapped, draft->map->contracts)
            if (json_is(mapped->record, "type", kinds[i]))
                ADD_ROW(draft, mapped->name, kinds[i], number(mapped->record, "nsloc"),
                        count_entries(mapped, entry_is_counted),
                        count_entries(mapped, entry_is_open), list(mapped->record, "bases"));
}

static void add_interfaces(struct draft *draft)
{
    static const struct column columns[] = {
        {"Interface", CELL_CONTRACTS}, {"nSLOC", CELL_NUMBER}, {"Inherits", CELL_CONTRACTS}, {0}};

    begin_detail(draft, "Interfaces", columns);
    FOR_EACH (const struct mapped, mapped, draft->map->contracts)
        if (json_is(mapped->record, "type", "interface"))
            ADD_ROW(draft, mapped->name, number(mapped->record, "nsloc"),
                    list(mapped->record, "bases"));
}

/* One row for each name, since a protocol's contracts mostly share a few. */
static void add_role_index(struct draft *draft)
{
    static const struct column columns[] = {
        {"Role", CELL_CODE}, {"Entries", CELL_NUMBER}, {"In", CELL_CONTRACTS}, {0}};
    g_autoptr(cJSON) names = cJSON_CreateArray();
    const cJSON *name;

    FOR_EACH (const struct mapped, mapped, draft->map->contracts)
        FOR_EACH (const cJSON, role, mapped->roles)
            add_name(names, json_text(role, "name"));
    begin_table(draft, "Roles", columns);
    cJSON_ArrayForEach (name, names) {
        g_autoptr(cJSON) contracts = cJSON_CreateArray();
        int entries = 0;

        FOR_EACH (const struct mapped, mapped, draft->map->contracts)
            FOR_EACH (const cJSON, role, mapped->roles)
                if (json_is(role, "name", name->valuestring)) {
                    json_append_string(contracts, mapped->name);
                    entries += cJSON_GetArraySize(json_get(role, "can_call"));
                }
        ADD_ROW(draft, name->valuestring, phrase("%d", entries), join_names(contracts, ", "));
    }
}

static void add_calls(struct draft *draft)
{
    static const struct column columns[] = {
        {"Caller", CELL_CONTRACTS}, {"Callee", CELL_CONTRACTS}, {"Functions", CELL_CODE}, {0}};
    g_autoptr(cJSON) graph = graph_new();
    const cJSON *edge;

    graph_add_calls(graph, draft->map);
    begin_detail(draft, "Calls between contracts", columns);
    cJSON_ArrayForEach (edge, json_get(graph, "edges"))
        ADD_ROW(draft, json_text(edge, "from"), json_text(edge, "to"), list(edge, "labels"));
}

static const char *heirs_of(const struct map *map, const struct mapped *base)
{
    g_autoptr(cJSON) heirs = cJSON_CreateArray();

    FOR_EACH (const struct mapped, mapped, map->contracts)
        if (mapped != base &&
            json_has_string(json_get(mapped->record, "linearization"), base->name))
            add_name(heirs, mapped->name);
    return join_names(heirs, ", ");
}

static void add_inheritance(struct draft *draft)
{
    static const struct column columns[] = {{"Contract", CELL_CONTRACTS},
                                            {"Linearization", CELL_CONTRACTS, true},
                                            {"Constructors", CELL_CONTRACTS, true},
                                            {"Heirs", CELL_CONTRACTS, true},
                                            {0}};

    begin_detail(draft, "Inheritance", columns);
    FOR_EACH (const struct mapped, mapped, draft->map->contracts) {
        const char *heirs = heirs_of(draft->map, mapped);

        if (*heirs || json_get(mapped->record, "bases")->child)
            ADD_ROW(draft, mapped->name, list(mapped->record, "linearization"),
                    list(mapped->record, "constructors"), heirs);
    }
}

static void add_files(struct draft *draft)
{
    static const struct column columns[] = {{"File", CELL_CODE},    {"nSLOC", CELL_NUMBER},
                                            {"SLOC", CELL_NUMBER},  {"Comments", CELL_NUMBER},
                                            {"Lines", CELL_NUMBER}, {0}};

    begin_detail(draft, "Files", columns);
    FOR_EACH (const cJSON, file, draft->map->files)
        ADD_ROW(draft, describe_file(draft->map, json_text(file, "name")), number(file, "nsloc"),
                number(file, "sloc"), number(file, "comments"), number(file, "lines"));
}

static void add_roles(struct draft *draft, const struct mapped *mapped)
{
    static const struct column columns[] = {{"Role", CELL_CODE},
                                            {"Granted by", CELL_WORDS, true},
                                            {"Can call", CELL_CODE, true},
                                            {"Can write", CELL_CODE, true},
                                            {"Moves funds in", CELL_CODE, true},
                                            {0}};

    begin_table(draft, "Roles", columns);
    FOR_EACH (const cJSON, role, mapped->roles)
        ADD_ROW(draft, json_text(role, "name"), describe_grants(role), list(role, "can_call"),
                list(role, "can_write"), list(role, "moves_funds_in"));
}

static void add_entries(struct draft *draft, const struct mapped *mapped)
{
    static const struct column changing[] = {
        {"Selector", CELL_BRIEF},    {"Function", CELL_CODE},    {"Who", CELL_WORDS, true},
        {"Funds", CELL_PROSE, true}, {"Calls", CELL_CODE, true}, {0}};
    static const struct column reading[] = {
        {"Selector", CELL_BRIEF}, {"Function", CELL_CODE}, {"Who", CELL_WORDS, true}, {0}};

    begin_table(draft, "Entry points", changing);
    FOR_EACH (const cJSON, entry, mapped->entries)
        if (entry_changes_state(entry))
            ADD_ROW(draft, json_text(entry, "selector"), describe_entry(entry),
                    describe_callers(entry), describe_funds(entry), describe_calls(entry))
                ->is_open = entry_is_open(entry);

    begin_detail(draft, "Read-only entry points", reading);
    FOR_EACH (const cJSON, entry, mapped->entries)
        if (!entry_changes_state(entry))
            ADD_ROW(draft, json_text(entry, "selector"), describe_entry(entry),
                    json_is(entry, "access", "anyone") ? "" : describe_callers(entry));
}

static const char *functions_run(const cJSON *entry)
{
    g_autoptr(cJSON) functions = cJSON_CreateArray();
    const cJSON *run;

    cJSON_ArrayForEach (run, json_get(entry, "runs"))
        add_name(functions, json_text(run, "function"));
    return join_names(functions, ", ");
}

static void add_functions(struct draft *draft, const struct mapped *mapped)
{
    static const struct column columns[] = {
        {"Function", CELL_CODE},       {"Modifiers", CELL_CODE, true},
        {"Requires", CELL_CODE, true}, {"Reads", CELL_CODE, true},
        {"Writes", CELL_CODE, true},   {"Emits", CELL_CODE, true},
        {"Runs", CELL_CODE, true},     {0}};

    begin_detail(draft, "What each entry point does", columns);
    FOR_EACH (const cJSON, entry, mapped->entries)
        if (!json_is(entry, "entry", "getter"))
            ADD_ROW(draft, describe_entry(entry), list(entry, "modifiers"),
                    join_names(json_get(entry, "requires"), "\n"), list(entry, "reads"),
                    list(entry, "writes"), list(entry, "events"), functions_run(entry))
                ->is_open = entry_is_open(entry);
}

static void add_declarations(struct draft *draft, const struct mapped *mapped)
{
    static const struct column columns[] = {{"Line", CELL_NUMBER},       {"nSLOC", CELL_NUMBER},
                                            {"Complexity", CELL_NUMBER}, {"Visibility", CELL_BRIEF},
                                            {"Function", CELL_CODE},     {0}};
    const cJSON *function;

    begin_detail(draft, "Functions that it defines", columns);
    cJSON_ArrayForEach (function, json_get(mapped->record, "functions"))
        ADD_ROW(draft, number(function, "line"), number(function, "nsloc"),
                number(function, "complexity"), json_text(function, "visibility"),
                json_text(function, "signature"));
}

/* Each namespace has a table, in which slots count from its first. */
static void add_storage(struct draft *draft, const struct mapped *mapped)
{
    static const struct column columns[] = {{"Slot", CELL_NUMBER},
                                            {"Offset", CELL_NUMBER},
                                            {"Bytes", CELL_NUMBER},
                                            {"Variable", CELL_CODE},
                                            {"Type", CELL_CODE},
                                            {"Written by", CELL_CODE, true},
                                            {0}};
    const char *namespace = "";
    struct integer first = integer_of(0), slot;

    begin_detail(draft, "Storage", columns);
    FOR_EACH (const cJSON, item, mapped->storage) {
        const char *base = json_text(item, "declared_in"), *name = json_text(item, "name");

        integer_parse(json_text(item, "slot"), 1, &slot);
        if (!json_is(item, "namespace", namespace) && json_get(item, "namespace")) {
            namespace = json_text(item, "namespace");
            first = slot;
            begin_detail(draft,
                         phrase("Storage of %s, from %s", namespace, json_text(item, "slot")),
                         columns);
        }

        g_autofree char *position = storage_slot_text(integer_subtract(slot, first));
        bool is_inherited = *base && !*namespace && !g_str_equal(base, mapped->name);
        ADD_ROW(draft, phrase("%s%s", *namespace ? "+" : "", position), number(item, "offset"),
                json_text(item, "bytes"), is_inherited ? phrase("%s.%s", base, name) : name,
                json_text(item, "type"), list(item, "written_by"));
    }
}

static void begin_section(struct draft *draft, const struct mapped *contract, const char *title,
                          const char *note)
{
    draft->section = arena_alloc(draft->arena, sizeof *draft->section);
    *draft->section = (struct section){contract, printable(draft, title), printable(draft, note),
                                       arena_list(draft->arena)};
}

static void add_overview(struct draft *draft, unsigned views)
{
    begin_section(draft, NULL, phrase("Map of %s", draft->map->title), describe_totals(draft->map));
    if (views & VIEW_CONTRACTS) {
        add_contracts(draft);
        add_interfaces(draft);
    }
    if (views & VIEW_ROLES)
        add_role_index(draft);
    if (views & VIEW_CALLS)
        add_calls(draft);
    if (views & VIEW_INHERITANCE)
        add_inheritance(draft);
    if (views & VIEW_FILES)
        add_files(draft);
}

static void add_contract(struct draft *draft, const struct mapped *mapped, unsigned views)
{
    const cJSON *record = mapped->record;
    const char *features = list(record, "features");

    begin_section(draft, mapped, mapped->name,
                  phrase("%s, %d nSLOC, complexity %d%s%s", describe_place(draft->map, record),
                         json_int(record, "nsloc"), json_int(record, "complexity"),
                         *features ? "; " : "", features));
    if (views & VIEW_ROLES)
        add_roles(draft, mapped);
    if (views & VIEW_ENTRIES)
        add_entries(draft, mapped);
    if (views & VIEW_FUNCTIONS) {
        add_functions(draft, mapped);
        add_declarations(draft, mapped);
    }
    if (views & VIEW_STORAGE)
        add_storage(draft, mapped);
}

GPtrArray *document_of(const struct map *map, unsigned views, struct arena *arena)
{
    GPtrArray *sections = arena_list(arena);
    struct draft draft = {map, arena};

    add_overview(&draft, views);
    g_ptr_array_add(sections, draft.section);
    FOR_EACH (const struct mapped, mapped, map->contracts) {
        add_contract(&draft, mapped, views);
        if (draft.section->tables->len)
            g_ptr_array_add(sections, draft.section);
    }
    return sections;
}
