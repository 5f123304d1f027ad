/* A file may lie in several tasks, each of which saw only a part of the project. Their results are
 * combined so as to match what the tool would have said of the whole. */
#include "engines/findings.h"

#include "engines/description.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <string.h>

struct reading {
    const struct engine *engine;
    const struct target *target;
    const GPtrArray *tasks;
};

/* One finding, and how many tasks made it. */
struct tally {
    cJSON *finding;
    const struct source *source;
    const struct task *last_task;
    guint tasks;
};

static const struct source *audited_source(const struct target *target, const cJSON *place)
{
    const struct source *source = target_source_named(target, json_text(place, "file"));

    return source && source->audited ? source : NULL;
}

static bool lies_within(const cJSON *inner, const cJSON *outer)
{
    gint64 offset = (gint64)json_int(inner, "start") - json_int(outer, "start");

    return json_is(inner, "file", json_text(outer, "file")) && offset >= 0 &&
           offset < json_int(outer, "length");
}

/* A result opens with its subject. When that is a function or a contract, the offending statement
 * in it comes later, among statements of the modifiers and functions that it calls. */
static int fitness(const cJSON *place, const cJSON *subject)
{
    bool is_payment = json_is(place, "kind", "payment");

    if (!is_payment && !json_is(place, "kind", "statement"))
        return place == subject ? 3 : 1;
    if (lies_within(place, subject))
        return is_payment ? 5 : 4;
    return place == subject ? 3 : 2;
}

static const cJSON *best_place(const struct target *target, const cJSON *places)
{
    const cJSON *best = NULL, *place;

    cJSON_ArrayForEach (place, places)
        if (audited_source(target, place) &&
            (!best || fitness(place, places->child) > fitness(best, places->child)))
            best = place;
    return best;
}

static size_t within(const struct source *source, gint64 offset)
{
    return CLAMP(offset, 0, (gint64)source->length);
}

static const char *name_of(const struct span *span)
{
    return span ? span->name : NULL;
}

/* Without a place, the result is about the compiler. */
static struct location locate(const struct source *source, const cJSON *place)
{
    if (!place) {
        int line = MAX(source->pragma_line, 1);

        return (struct location){.file = source->path, .line = line, .end_line = line};
    }

    size_t start = within(source, json_int(place, "start"));
    size_t last = within(source, (gint64)start + json_int(place, "length") - 1);
    int start_line = source_line_at(source, start);

    /* Aderyn gives the line on which a declaration begins, and the offset of its name. */
    int line = json_int(place, "line") > 0 ? json_int(place, "line") : start_line;
    return (struct location){
        .file = source->path,
        .line = line,
        .column = line == start_line ? source_column_at(source, start) : 0,
        .end_line = MAX(line, source_line_at(source, last)),
        .contract = name_of(source_contract_around(source, start)),
        .function = name_of(source_function_around(source, start)),
    };
}

static cJSON *finding_of(const struct reading *reading, const cJSON *result,
                         const struct source *source, struct location location)
{
    const char *name = json_text(result, "check");
    const struct check *check = taxonomy_check(reading->engine->family, name);
    enum impact own_impact = taxonomy_impact_spelled(json_text(result, "impact"));
    g_autofree char *description =
        description_reword(json_text(result, "description"), reading->target, source);

    return finding_new(&(struct finding){
        .target = reading->target->name,
        .family = reading->engine->family,
        .check = name,
        .type = check ? check->type : name,
        .impact = check ? check->impact : MAX(own_impact, IMPACT_INFORMATIONAL),
        .location = location,
        .description = description,
        .recommendation = check ? check->fix : NULL,
    });
}

/* Without its heirs, a base looks like a finished contract that never sets its variables. */
static bool misses_heirs(const struct reading *reading, const struct task *task,
                         const struct source *source, const char *contract)
{
    g_autofree char *name = g_strconcat(source->name, ":", contract, NULL);

    if (!contract || json_has_string(json_get(task->answer, "inherited"), name))
        return false;
    FOR_EACH (const struct task, other, reading->tasks)
        if (json_has_string(json_get(other->answer, "inherited"), name))
            return true;
    return false;
}

static void count(const struct reading *reading, const struct task *task, const cJSON *result,
                  GHashTable *tallies)
{
    const cJSON *places = json_get(result, "places");
    const cJSON *place = best_place(reading->target, places);
    bool has_places = places && places->child;

    if ((has_places && !place) || !*json_text(result, "check"))
        return;

    const struct source *source =
        place ? audited_source(reading->target, place) : task->audited->pdata[0];
    struct location location = locate(source, place);
    if (misses_heirs(reading, task, source, location.contract))
        return;

    g_autoptr(cJSON) finding = finding_of(reading, result, source, location);
    char *identity = g_strdup_printf("%s\t%09d\t%s\t%09d\t%s", place ? source->name : "",
                                     place ? location.line : 0, json_text(finding, "check"),
                                     location.column, json_text(finding, "description"));
    struct tally *tally = g_hash_table_lookup(tallies, identity);
    if (tally) {
        g_free(identity);
    } else {
        g_hash_table_insert(tallies, identity, tally = g_new(struct tally, 1));
        *tally = (struct tally){g_steal_pointer(&finding), source};
    }
    tally->tasks += tally->last_task != task;
    tally->last_task = task;
}

static bool stands(const struct reading *reading, const struct tally *tally)
{
    guint witnesses = 0;

    if (!g_strv_contains(reading->engine->absence_checks, json_text(tally->finding, "check")))
        return true;
    FOR_EACH (const struct task, task, reading->tasks)
        witnesses += json_get(task->answer, "results") &&
                     g_ptr_array_find(task->sources, tally->source, NULL);
    return tally->tasks >= witnesses;
}

GPtrArray *findings_from_tasks(const struct engine *engine, const struct target *target,
                               const GPtrArray *tasks)
{
    const struct reading reading = {engine, target, tasks};
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GPtrArray *findings = records_new();

    FOR_EACH (const struct task, task, tasks) {
        const cJSON *results = json_get(task->answer, "results"), *result;

        cJSON_ArrayForEach (result, results)
            count(&reading, task, result, tallies);
    }

    g_autoptr(GList) identities = g_list_sort(g_hash_table_get_keys(tallies), (GCompareFunc)strcmp);
    for (const GList *identity = identities; identity; identity = identity->next) {
        const struct tally *tally = g_hash_table_lookup(tallies, identity->data);

        if (stands(&reading, tally))
            g_ptr_array_add(findings, tally->finding);
        else
            cJSON_Delete(tally->finding);
    }
    return findings;
}
