/* From a target to the records of the family `rules`, by way of the cache. */
#include "analysis/rules/audit.h"

#include "analysis/program/protocol.h"
#include "analysis/program/unit.h"
#include "analysis/rules/rule.h"
#include "stream/taxonomy.h"

#include <string.h>

#define FAMILY "rules"

/* The entry holds no type or impact, so that a changed taxonomy takes effect at once. */
static cJSON *audit_unit(struct protocol *protocol, const struct unit *unit, GError **error)
{
    g_autoptr(GChecksum) key = unit_key_new(FAMILY, unit);

    protocol_add_to_key(protocol, unit, key);

    cJSON *results = recall_json(key);
    struct program *program = results ? NULL : protocol_program(protocol, unit, error);
    if (program) {
        results = cJSON_CreateObject();
        json_set(results, "findings",
                 audit_program(program, json_set(results, "cut", cJSON_CreateArray())));
        if (!protocol_has_gaps(protocol))
            keep_json(key, results);
    }
    return results;
}

/* A cause is as grave as the worst that it exposes. */
static enum impact impact_of(const cJSON *result)
{
    const struct check *own = taxonomy_check(FAMILY, json_text(result, "check"));
    enum impact impact = own ? own->impact : IMPACT_MEDIUM;
    const cJSON *name;

    cJSON_ArrayForEach (name, json_get(result, "folded")) {
        const struct check *check = taxonomy_check(FAMILY, name->valuestring);

        if (check)
            impact = MAX(impact, check->impact);
    }
    return impact;
}

static cJSON *finding_for(const struct target *target, const cJSON *result)
{
    const char *name = json_text(result, "check");
    const struct check *check = taxonomy_check(FAMILY, name);
    cJSON *finding = finding_new(&(struct finding){
        .target = target->name,
        .family = FAMILY,
        .check = name,
        .type = check ? check->type : name,
        .impact = impact_of(result),
        .location = finding_location(result),
        .description = json_text(result, "description"),
        .recommendation = check ? check->fix : NULL,
    });

    json_set(finding, "evidence", cJSON_Duplicate(json_get(result, "evidence"), true));
    json_set(finding, "affects", cJSON_Duplicate(json_get(result, "affects"), true));
    return finding;
}

static int compare_findings(const void *one_item, const void *other_item)
{
    const cJSON *one = *(cJSON *const *)one_item, *other = *(cJSON *const *)other_item;
    struct location here = finding_location(one), there = finding_location(other);
    int order = strcmp(here.file, there.file);

    if (!order)
        order = here.line - there.line;
    if (!order)
        order = strcmp(json_text(one, "check"), json_text(other, "check"));
    return order ? order : here.column - there.column;
}

/* A file may lie in several units, and each knows only its own heirs of a contract. */
static void sort_and_join_repeats(GPtrArray *findings)
{
    g_autoptr(GPtrArray) affected = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_sort(findings, compare_findings);
    for (unsigned i = findings->len; i-- > 0;) {
        const cJSON *contract = NULL;

        cJSON_ArrayForEach (contract, json_get(findings->pdata[i], "affects"))
            g_ptr_array_add(affected, g_strdup(contract->valuestring));
        if (i > 0 && compare_findings(&findings->pdata[i - 1], &findings->pdata[i]) == 0) {
            g_ptr_array_remove_index(findings, i);
        } else {
            finding_set_affects(findings->pdata[i], affected);
            g_ptr_array_set_size(affected, 0);
        }
    }
}

cJSON *audit_target(const struct target *target, GPtrArray *findings)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(Protocol) protocol = protocol_new(target, build);
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) cut = cJSON_CreateArray();
    unsigned audited = 0;

    FOR_EACH (const struct unit, unit, build->units) {
        g_autoptr(cJSON) results = audit_unit(protocol, unit, error ? NULL : &error);
        const cJSON *result = NULL;

        audited += results != NULL;
        cJSON_ArrayForEach (result, json_get(results, "cut"))
            if (!json_has_string(cut, result->valuestring))
                json_append_string(cut, result->valuestring);
        cJSON_ArrayForEach (result, json_get(results, "findings"))
            g_ptr_array_add(findings, finding_for(target, result));
    }
    sort_and_join_repeats(findings);
    return build_status(build, target, FAMILY, audited, error, cut);
}
