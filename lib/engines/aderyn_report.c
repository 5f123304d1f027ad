#include "engines/aderyn_report.h"

#include "sys/list.h"

#include <stdlib.h>

static const char *source_name(const cJSON *object, const char *key)
{
    const char *path = json_text(object, key);

    return g_str_has_prefix(path, "./") ? path + 2 : path;
}

static cJSON *place_of(const cJSON *instance)
{
    cJSON *place = cJSON_CreateObject();
    char *rest;

    json_set_string(place, "kind", "statement");
    json_set_string(place, "file", source_name(instance, "contract_path"));
    json_set_number(place, "line", json_int(instance, "line_no"));
    json_set_number(place, "start", (double)strtol(json_text(instance, "src"), &rest, 10));
    json_set_number(place, "length", *rest ? (double)strtol(rest + 1, NULL, 10) : 0);
    return place;
}

static void add_results(cJSON *results, const cJSON *group, const char *impact)
{
    const cJSON *issues = json_get(group, "issues"), *issue, *instance;

    cJSON_ArrayForEach (issue, issues) {
        const cJSON *instances = json_get(issue, "instances");
        const char *check = json_text(issue, "detector_name");
        const char *title = json_text(issue, "title");

        cJSON_ArrayForEach (instance, instances) {
            cJSON *result = cJSON_CreateObject();
            const char *hint = json_text(instance, "hint");
            g_autofree char *description = g_strconcat(title, *hint ? "\n" : "", hint, NULL);

            json_set_string(result, "check", *check ? check : "unnamed");
            json_set_string(result, "impact", impact);
            json_set_string(result, "description", description);
            cJSON_AddItemToArray(json_set(result, "places", cJSON_CreateArray()),
                                 place_of(instance));
            cJSON_AddItemToArray(results, result);
        }
    }
}

static bool lists(const cJSON *files, const struct source *source)
{
    const cJSON *file;

    cJSON_ArrayForEach (file, files)
        if (g_str_equal(source_name(file, "file_path"), source->name))
            return true;
    return false;
}

cJSON *aderyn_answer(const cJSON *report, const GPtrArray *audited)
{
    const cJSON *files = json_get(json_get(report, "files_details"), "files_details");

    if (!cJSON_IsArray(files) || !json_get(report, "high_issues") ||
        !json_get(report, "low_issues"))
        return NULL;

    cJSON *answer = cJSON_CreateObject();
    cJSON *results = json_set(answer, "results", cJSON_CreateArray());
    cJSON *problems = json_set(answer, "problems", cJSON_CreateArray());

    add_results(results, json_get(report, "high_issues"), "high");
    add_results(results, json_get(report, "low_issues"), "low");
    FOR_EACH (const struct source, source, audited)
        if (!lists(files, source)) {
            g_autofree char *problem = g_strdup_printf("passed over %s", source->name);

            json_append_string(problems, problem);
        }
    return answer;
}
