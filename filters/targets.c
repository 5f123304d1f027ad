/* targets: turn files, folders and saved explorer replies into target records. */
#include "solidity/target.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

static struct choices choices;
static gboolean only_checks;

static const GOptionEntry OPTIONS[] = {
    {"include", 0, 0, OPTION_TEXT_LIST, &choices.patterns.include,
     "Audit these files too, such as tests or dependencies", "PATTERN"},
    {"exclude", 0, 0, OPTION_TEXT_LIST, &choices.patterns.exclude, "Do not audit these files",
     "PATTERN"},
    {"remap", 0, 0, OPTION_TEXT_LIST, &choices.remappings,
     "Look for imports that begin with PREFIX in FOLDER", "PREFIX=FOLDER"},
    {"solc", 0, 0, OPTION_TEXT, &choices.solc, "Compile with this version or program", "SOLC"},
    {"check", 0, 0, G_OPTION_ARG_NONE, &only_checks, "Check the options, and do nothing else"},
    {0},
};

static bool write_target(const char *path)
{
    g_autoptr(Target) target = target_resolve(path, &choices);
    if (target->problem) {
        g_autoptr(cJSON) status = status_new(path, "targets", STATE_FAILED, target->problem);
        json_set_bool(status, "votes", false);
        stream_write(status);
        complain("%s", target->problem);
        return false;
    }
    FOR_EACH (const char, warning, target->scope.warnings)
        complain("%s", warning);
    g_autoptr(cJSON) record = target_record(target);
    stream_write(record);
    return true;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    char **paths = options_parse(argv, "PATH...", "Find what to audit, and its imports.", OPTIONS);
    g_autoptr(GError) error = NULL;
    if (!choices_check(&choices, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (only_checks)
        return EXIT_COMPLETE;
    if (!*paths)
        die(EXIT_UNUSABLE, "name a Solidity file or a folder");

    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool all_usable = true;
    for (; *paths; paths++) {
        if (g_hash_table_add(seen, *paths))
            all_usable &= write_target(*paths);
    }
    enum exit_code code = stream_close();
    return all_usable ? (int)code : EXIT_UNUSABLE;
}
