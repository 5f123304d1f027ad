#include "map/map.h"

#include "analysis/program/protocol.h"
#include "analysis/program/unit.h"
#include "map/contract.h"
#include "map/size.h"
#include "stream/stream.h"

#include <string.h>

struct survey {
    struct map *map;
    const struct names *names;
    char **patterns;
    GHashTable *seen; /* the files and contracts that an earlier unit or target has had */
};

static bool label_matches(const char *label, const char *pattern)
{
    const char *colon = strrchr(label, ':');

    return g_pattern_match_simple(pattern, label) ||
           (colon && g_pattern_match_simple(pattern, colon + 1));
}

static bool is_wanted(const struct survey *survey, const char *label)
{
    for (char **pattern = survey->patterns; pattern && *pattern; pattern++)
        if (label_matches(label, *pattern))
            return true;
    return !survey->patterns;
}

static void add_file(struct survey *survey, const struct source *source, const char *target)
{
    if (!g_hash_table_add(survey->seen, (void *)phrase("file %s", source->path)))
        return;

    struct size size = size_of(source->text, source->length);
    cJSON *record = map_record_new("file", source_label(source), NULL);
    json_set_number(record, "nsloc", size.nsloc);
    json_set_number(record, "sloc", size.sloc);
    json_set_number(record, "comments", size.comments);
    json_set_number(record, "lines", size.lines);
    json_set_string(record, "target", target);
    g_ptr_array_add(survey->map->files, record);
}

static void stamp(const GPtrArray *records, const char *contract, const char *target)
{
    FOR_EACH (cJSON, record, records) {
        json_set_string(record, "contract", contract);
        json_set_string(record, "target", target);
    }
}

static void add_program(struct survey *survey, struct program *program, const char *target,
                        cJSON *cut)
{
    FOR_EACH (const struct node, node, program->ast->contracts) {
        const char *label = contract_label(survey->names, node);

        if (!node->source->audited || !is_wanted(survey, label) ||
            !g_hash_table_add(survey->seen, (void *)label))
            continue;

        struct mapped *mapped =
            map_contract(program, node, survey->patterns != NULL, survey->names, cut);
        json_set_string(mapped->record, "target", target);
        stamp(mapped->entries, label, target);
        stamp(mapped->roles, label, target);
        stamp(mapped->storage, label, target);
        g_ptr_array_add(survey->map->contracts, mapped);
        add_file(survey, node->source, target);
    }
}

static void add_target(struct survey *survey, const struct target *target)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(Protocol) protocol = protocol_new(target, build);
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) cut = cJSON_CreateArray();
    unsigned done = 0;

    FOR_EACH (const struct source, source, target->sources)
        if (source->audited && !survey->patterns)
            add_file(survey, source, target->name);
    FOR_EACH (const struct unit, unit, build->units) {
        struct program *program = protocol_program(protocol, unit, error ? NULL : &error);

        done += program != NULL;
        if (program)
            add_program(survey, program, target->name, cut);
    }

    cJSON *status = build_status(build, target, "map", done, error, cut);
    json_set_bool(status, "votes", false);
    g_ptr_array_add(survey->map->statuses, status);
}

static int compare_places(const void *one, const void *other)
{
    const cJSON *here = json_get((*(struct mapped *const *)one)->record, "location");
    const cJSON *there = json_get((*(struct mapped *const *)other)->record, "location");
    int order = strcmp(json_text(here, "file"), json_text(there, "file"));

    return order ? order : COMPARE(json_int(here, "line"), json_int(there, "line"));
}

struct map *map_new(const GPtrArray *targets, char **patterns)
{
    g_autoptr(Names) names = names_new(targets);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(cJSON) titles = cJSON_CreateArray();
    struct map map = {NULL, g_strdup(names_folder(names)), records_new(),
                      g_ptr_array_new_with_free_func((GDestroyNotify)mapped_free), records_new()};
    struct survey survey = {&map, names, patterns, seen};

    FOR_EACH (const struct target, target, targets) {
        g_autofree char *path = g_canonicalize_filename(target->name, NULL);
        g_autofree char *title = g_path_get_basename(path);

        add_name(titles, title);
        add_target(&survey, target);
    }
    map.title =
        g_strdup(targets->len > 3 ? phrase("%u paths", targets->len) : join_names(titles, ", "));
    g_ptr_array_sort(map.contracts, compare_places);
    return g_memdup2(&map, sizeof map);
}

void map_free(struct map *map)
{
    g_ptr_array_unref(map->statuses);
    g_ptr_array_unref(map->contracts);
    g_ptr_array_unref(map->files);
    g_free(map->folder);
    g_free(map->title);
    g_free(map);
}

const struct mapped *map_find(const struct map *map, const char *name)
{
    FOR_EACH (const struct mapped, mapped, map->contracts)
        if (g_str_equal(mapped->name, name))
            return mapped;
    return NULL;
}

bool map_matches(const struct map *map, const char *pattern)
{
    FOR_EACH (const struct mapped, mapped, map->contracts)
        if (label_matches(mapped->name, pattern))
            return true;
    return false;
}

bool entry_changes_state(const cJSON *entry)
{
    return !json_is(entry, "mutability", "view") && !json_is(entry, "mutability", "pure");
}
