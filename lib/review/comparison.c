#include "review/comparison.h"

#include "stream/taxonomy.h"

char *comparison_then(const struct comparison *comparison)
{
    return comparison->is_beside ? g_strconcat("in ", comparison->origin, NULL)
                                 : g_strdup("before this change");
}

static struct location location_of(const struct node *site)
{
    const struct node *contract = node_within(site, NODE_CONTRACT), *function = node_callable(site);

    return (struct location){.file = site->source->path,
                             .line = site->line,
                             .end_line = site->line,
                             .column = source_column_at(site->source, site->start),
                             .contract = contract ? contract->name : NULL,
                             .function = function ? function->name : NULL};
}

static cJSON *reported_at(const GPtrArray *findings, const char *check, struct location here)
{
    FOR_EACH (cJSON, finding, findings) {
        struct location there = finding_location(finding);

        if (json_is(finding, "check", check) && g_str_equal(there.file, here.file) &&
            there.line == here.line && there.column == here.column)
            return finding;
    }
    return NULL;
}

static void add_affected(cJSON *finding, const struct node *contract)
{
    cJSON *names = json_get(finding, "affects");
    const cJSON *next;
    int place = 0;

    if (contract->traits & IS_ABSTRACT || json_has_string(names, contract->name))
        return;
    cJSON_ArrayForEach (next, names)
        place += g_strcmp0(next->valuestring, contract->name) < 0;
    cJSON_InsertItemInArray(names, place, cJSON_CreateString(contract->name));
}

cJSON *comparison_report(const struct comparison *comparison, const char *check,
                         const struct node *site, const char *format, ...)
{
    const struct node *contract = comparison->later.contract;
    struct location location = location_of(site->source->audited ? site : contract);
    cJSON *finding = reported_at(comparison->findings, check, location);

    if (!finding) {
        const struct check *known = taxonomy_check(EXPLAINED_FAMILY, check);
        va_list arguments;

        va_start(arguments, format);
        g_autofree char *description = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        finding =
            finding_new(&(struct finding){comparison->target, EXPLAINED_FAMILY, check, known->type,
                                          known->impact, location, description, known->fix});
        json_set_string(finding, comparison->is_beside ? "upgrades" : "since", comparison->origin);
        json_set(finding, "evidence", cJSON_CreateArray());
        json_set(finding, "affects", cJSON_CreateArray());
        g_ptr_array_add(comparison->findings, finding);
    }
    add_affected(finding, contract);
    return finding;
}

void comparison_note(const struct comparison *comparison, cJSON *finding, const struct node *node,
                     bool is_earlier, const char *format, ...)
{
    if (is_earlier && !comparison->is_beside)
        return;

    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(cJSON) line = cJSON_CreateObject();
    const cJSON *known;
    json_set_string(line, "file", node->source->path);
    json_set_number(line, "line", node->line);
    json_set_string(line, "note", note);
    cJSON_ArrayForEach (known, json_get(finding, "evidence"))
        if (json_compare(known, line) == 0)
            return;
    cJSON_AddItemToArray(json_get(finding, "evidence"), g_steal_pointer(&line));
}
