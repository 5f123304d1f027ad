#include "map/input.h"

#include "solidity/scope/repeats.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <unistd.h>

static GPtrArray *targets_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
}

/* Takes the target. A path without code hides nothing, so it is no failure. */
static void admit(GPtrArray *targets, struct target *target, GPtrArray *failures)
{
    if (target->problem) {
        complain("%s", target->problem);
        if (!target->is_void)
            g_ptr_array_add(failures, stage_failure_new(target->name, "targets", target->problem));
        target_free(target);
        return;
    }
    g_ptr_array_add(targets, target);
}

GPtrArray *map_targets_at(char **paths, const struct choices *choices, GPtrArray *failures)
{
    g_autoptr(GPtrArray) distinct = paths_without_repeats(paths, choices);
    GPtrArray *targets = targets_new();

    FOR_EACH (const char, path, distinct)
        admit(targets, target_resolve(path, choices), failures);
    FOR_EACH (const struct target, target, targets) {
        FOR_EACH (const char, warning, target->scope.warnings)
            complain("%s", warning);
        if (target->scope.proxy)
            complain("%s", target->scope.proxy);
    }
    if (choices->scope_file)
        g_free(scope_file_tell_unmatched(choices->scope_file));
    return targets;
}

GPtrArray *map_targets_read(GPtrArray *failures)
{
    g_autoptr(GPtrArray) records =
        isatty(STDIN_FILENO) ? records_new() : stream_read_all(STDIN_FILENO, NULL);
    GPtrArray *targets = targets_new();

    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET)
            admit(targets, target_from_record(record), failures);
        else if (record_kind(record) == KIND_STATUS && status_is_failure(record))
            g_ptr_array_add(failures, cJSON_Duplicate(record, true));
    }
    if (!targets->len)
        complain("name a file or folder, or pipe in the output of `auditai targets`");
    return targets;
}
