/* map: describe a code base: its contracts, entry points, roles, calls and storage. */
#include "map/formats/format.h"
#include "map/formats/view.h"
#include "map/input.h"
#include "report/output.h"
#include "stream/stream.h"
#include "sys/options.h"

static struct choices choices;
static char *format_name, *output, *view_list, *scope_path, **contracts;

static const GOptionEntry options[] = {
    {"format", 0, 0, OPTION_TEXT, &format_name, "text, markdown, html, dot or ndjson", "NAME"},
    {"output", 'o', 0, OPTION_TEXT, &output, "Write to FILE, whose ending implies a format",
     "FILE"},
    {"view", 0, 0, OPTION_TEXT, &view_list,
     "Some of contracts, roles, entries, storage, functions, calls, inheritance, files; or all",
     "LIST"},
    {"contract", 0, 0, OPTION_TEXT_LIST, &contracts, "Map only the contracts of this name", "GLOB"},
    {"scope", 0, 0, OPTION_TEXT, &scope_path, "Map only the files that it lists", "FILE"},
    {"include", 0, 0, OPTION_TEXT_LIST, &choices.patterns.include,
     "Map these files too, such as tests or dependencies", "PATTERN"},
    {"exclude", 0, 0, OPTION_TEXT_LIST, &choices.patterns.exclude, "Do not map these files",
     "PATTERN"},
    {"remap", 0, 0, OPTION_TEXT_LIST, &choices.remappings,
     "Look for imports that begin with PREFIX in FOLDER", "PREFIX=FOLDER"},
    {"solc", 0, 0, OPTION_TEXT, &choices.solc, "Compile with this version or program", "SOLC"},
    {"evm-version", 0, 0, OPTION_TEXT, &choices.evm_version,
     "Compile for this version of the EVM, such as cancun", "NAME"},
    {0},
};

static unsigned views_option(const struct map_format *format)
{
    g_autoptr(GError) error = NULL;
    unsigned views = format->usual_views;

    if (view_list && !views_parse(view_list, &views, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (views != VIEWS_ALL && views & ~format->possible_views)
        die(EXIT_UNUSABLE, "%s draws only the views calls, inheritance and functions",
            format->name);
    return views;
}

static GPtrArray *targets_option(char **paths, GPtrArray *failures)
{
    g_autoptr(GError) error = NULL;

    if (scope_path)
        choices.scope_file = scope_file_read(scope_path, &error);
    if (error || !choices_check(&choices, &error))
        die(EXIT_UNUSABLE, "%s", error->message);

    if (!*paths && (scope_path || choices.patterns.include || choices.patterns.exclude ||
                    choices.remappings || choices.solc || choices.evm_version))
        die(EXIT_UNUSABLE, "name a Solidity file or a folder, for the options to choose from");

    GPtrArray *targets =
        *paths ? map_targets_at(paths, &choices, failures) : map_targets_read(failures);
    if (!targets->len)
        exit(EXIT_UNUSABLE);
    return targets;
}

static bool explain_gaps(const struct map *map)
{
    bool has_gaps = false;

    FOR_EACH (const cJSON, status, map->statuses)
        if (status_is_failure(status)) {
            complain("the map is incomplete: %s", json_text(status, "reason"));
            has_gaps = true;
        }
    return has_gaps;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **paths = options_parse(argv, "[PATH...]", "Describe a code base at a glance.", options);
    g_autoptr(GError) error = NULL;

    if (g_strcmp0(output, "-") == 0)
        g_clear_pointer(&output, g_free);

    const struct map_format *format = map_format_for(format_name, output, &error);
    if (!format || !output_check(output, &error))
        die(EXIT_UNUSABLE, "%s", error->message);

    unsigned views = views_option(format);
    g_autoptr(GPtrArray) failures = records_new();
    g_autoptr(GPtrArray) targets = targets_option(paths, failures);
    g_autoptr(Map) map = map_new(targets, contracts);
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_gaps = explain_gaps(map), has_failures = failures->len > 0;

    g_ptr_array_extend_and_steal(map->statuses, g_steal_pointer(&failures));
    for (char **pattern = contracts; pattern && *pattern && !has_gaps; pattern++)
        if (!map_matches(map, *pattern))
            die(EXIT_UNUSABLE, "no contract is named '%s'", *pattern);
    format->write(text, map, views);
    if (!output_write(output, text, &error))
        die(EXIT_INCOMPLETE, "%s", error->message);
    return has_failures ? EXIT_UNUSABLE : has_gaps ? EXIT_INCOMPLETE : EXIT_COMPLETE;
}
