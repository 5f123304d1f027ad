/* targets: turn files, folders and saved explorer replies into target records. */
#include "solidity/scope/repeats.h"
#include "solidity/target.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

static struct choices choices;
static char *scope_path;
static gboolean only_checks;

static const GOptionEntry OPTIONS[] = {
    {"scope", 0, 0, OPTION_TEXT, &scope_path, "Audit only the files that it lists", "FILE"},
    {"include", 0, 0, OPTION_TEXT_LIST, &choices.patterns.include,
     "Audit these files too, such as tests or dependencies", "PATTERN"},
    {"exclude", 0, 0, OPTION_TEXT_LIST, &choices.patterns.exclude, "Do not audit these files",
     "PATTERN"},
    {"remap", 0, 0, OPTION_TEXT_LIST, &choices.remappings,
     "Look for imports that begin with PREFIX in FOLDER", "PREFIX=FOLDER"},
    {"solc", 0, 0, OPTION_TEXT, &choices.solc, "Compile with this version or program", "SOLC"},
    {"evm-version", 0, 0, OPTION_TEXT, &choices.evm_version,
     "Compile for this version of the EVM, such as cancun", "NAME"},
    {"check", 0, 0, G_OPTION_ARG_NONE, &only_checks, "Check the options, and do nothing else"},
    {0},
};

static void write_status(const char *path, const char *family, enum state state, const char *reason)
{
    g_autoptr(cJSON) status = status_new(path, family, state, reason);
    json_set_bool(status, "votes", false);
    stream_write(status);
}

static void tell_status(const char *path, const char *family, enum state state, const char *reason)
{
    write_status(path, family, state, reason);
    complain("%s", reason);
}

static void write_target(const struct target *target)
{
    FOR_EACH (const char, warning, target->scope.warnings)
        complain("%s", warning);
    g_autoptr(cJSON) record = target_record(target);
    stream_write(record);
    if (target->scope.proxy)
        tell_status(target->name, "implementation", STATE_SKIPPED, target->scope.proxy);
}

/* A path without code hides nothing, so it fails only when no other path gives an audit. */
static bool write_targets(const GPtrArray *paths)
{
    g_autoptr(GPtrArray) voids = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    guint usable = 0;
    const char *last_usable = NULL;
    FOR_EACH (const char, path, paths) {
        g_autoptr(Target) target = target_resolve(path, &choices);
        usable += !target->problem;
        last_usable = target->problem ? last_usable : path;
        if (!target->problem)
            write_target(target);
        else if (target->is_void)
            g_ptr_array_add(voids, g_steal_pointer(&target));
        else
            tell_status(path, "targets", STATE_FAILED, target->problem);
    }
    FOR_EACH (const struct target, target, voids) {
        if (!usable)
            tell_status(target->name, "targets", STATE_FAILED, target->problem);
        else if (!target->scope.out_of_scope->len || g_file_test(target->name, G_FILE_TEST_IS_DIR))
            complain("%s, and is passed over", target->problem);
    }
    g_autofree char *unmatched = scope_path ? scope_file_tell_unmatched(choices.scope_file) : NULL;
    if (unmatched && last_usable)
        write_status(last_usable, "scope", STATE_SKIPPED, unmatched);
    return usable && usable + voids->len == paths->len;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    char **paths = options_parse(argv, "PATH...", "Find what to audit, and its imports.", OPTIONS);
    g_autoptr(GError) error = NULL;
    if (scope_path)
        choices.scope_file = scope_file_read(scope_path, &error);
    if (error || !choices_check(&choices, &error))
        die(EXIT_UNUSABLE, "%s", error->message);
    if (only_checks)
        return EXIT_COMPLETE;
    if (!*paths)
        die(EXIT_UNUSABLE, "name a Solidity file or a folder");

    g_autoptr(GPtrArray) distinct = paths_without_repeats(paths, &choices);
    bool all_usable = write_targets(distinct);
    enum exit_code code = stream_close();
    return all_usable ? (int)code : EXIT_UNUSABLE;
}
