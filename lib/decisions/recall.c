#include "decisions/recall.h"

#include "consensus/identity.h"
#include "decisions/decision.h"
#include "solidity/path.h"
#include "solidity/target.h"
#include "stream/taxonomy.h"
#include "sys/cache.h"
#include "sys/list.h"

enum { MEMORY_BYTES = 1 << 19 };

cJSON *recall_from_stream(const char *id, const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_FINDING &&
            (json_string(record, "id") ? json_is(record, "id", id)
                                       : g_str_equal(finding_identity(record).id, id)))
            return decision_on(record);
    }
    return NULL;
}

static cJSON *try_place(const char *id, const char *target, struct location at,
                        const GPtrArray *types)
{
    g_autoptr(cJSON) finding =
        finding_new(&(struct finding){.target = target, .type = "", .location = at});

    FOR_EACH (const char, type, types) {
        json_set_string(finding, "type", type);
        struct identity identity = finding_identity(finding);
        if (!g_str_equal(identity.id, id))
            continue;
        cJSON *location = json_get(finding, "location");
        json_set_string(location, "contract", identity.contract ? identity.contract->name : NULL);
        json_set_string(location, "function", identity.function ? identity.function->name : NULL);
        return decision_on(finding);
    }
    return NULL;
}

static cJSON *try_file(const char *id, const char *target, const char *path, const GPtrArray *types)
{
    const struct source *source = source_cached(path);
    cJSON *decision = NULL;

    for (unsigned i = 0; source && !decision && i < source->declaration_start->len; i++) {
        size_t start = g_array_index(source->declaration_start, size_t, i);
        struct location at = {path, source_line_at(source, start),
                              .column = source_column_at(source, start)};

        decision = try_place(id, target, at, types);
    }
    return decision;
}

/* Elsewhere, as in a home folder, the search might take minutes. */
static bool is_in_project(void)
{
    g_autoptr(Project) project = project_around(".");
    g_autoptr(GPtrArray) names = folder_names(".");
    g_autofree char *checkout = checkout_around(project->named->path);

    for (unsigned i = 0; names && i < names->len; i++) {
        if (path_has_extension(names->pdata[i], ".sol"))
            return true;
    }
    return checkout || project->root->is_marked;
}

cJSON *recall_from_project(const char *id)
{
    if (strlen(id) != ID_LENGTH || !is_in_project())
        return NULL;
    g_autoptr(Target) target = target_resolve(".", &(struct choices){0});
    g_autoptr(GPtrArray) types = taxonomy_types();
    cJSON *decision = NULL;

    /* The audit may have been of this folder, or of a project inside it. */
    for (int is_inner = false; is_inner <= true; is_inner++) {
        FOR_EACH (const struct source, source, target->sources) {
            if (!decision && source->audited)
                decision = try_file(id, is_inner ? source->path : ".", source->path, types);
        }
    }
    return decision;
}

/* Two checkouts of a project have the same ids, so what was reported in this folder goes first. */
enum memory { OF_THIS_FOLDER, OF_ALL_FOLDERS, MEMORY_COUNT };

static char *key_of(enum memory memory)
{
    g_autoptr(GChecksum) key = key_new("reported findings");
    g_autofree char *here = g_get_current_dir();

    key_add(key, memory == OF_THIS_FOLDER ? here : NULL);
    return g_strdup(g_checksum_get_string(key));
}

cJSON *recall_from_reports(const char *id)
{
    for (enum memory memory = OF_THIS_FOLDER; memory < MEMORY_COUNT; memory++) {
        g_autofree char *key = key_of(memory);
        g_autoptr(GString) lines = cache_get(key);

        for (char *rest = lines ? lines->str : NULL, *line; (line = strsep(&rest, "\n"));) {
            g_autoptr(cJSON) decision =
                strstr(line, id) ? json_parse(line, strlen(line), NULL) : NULL;

            if (json_is(decision, "id", id))
                return g_steal_pointer(&decision);
        }
    }
    return NULL;
}

/* The newest come first, and the oldest drop off the end. */
static void put_in_front(const char *key, const GString *fresh)
{
    g_autoptr(GString) old = cache_get(key);
    g_autoptr(GString) lines = g_string_new(fresh->str);

    if (old && g_str_has_prefix(old->str, fresh->str))
        return;
    g_string_append(lines, old ? old->str : "");
    cache_put(key, lines->str, MIN(lines->len, MEMORY_BYTES));
}

void recall_remember(const GPtrArray *findings)
{
    g_autoptr(GString) fresh = g_string_new("");

    for (unsigned i = 0; i < findings->len && fresh->len < MEMORY_BYTES; i++) {
        g_autoptr(cJSON) decision = decision_on(findings->pdata[i]);

        json_print_line(fresh, decision);
    }
    for (enum memory memory = OF_THIS_FOLDER; fresh->len > 0 && memory < MEMORY_COUNT; memory++) {
        g_autofree char *key = key_of(memory);

        put_in_front(key, fresh);
    }
}
