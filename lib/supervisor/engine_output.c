#include "supervisor/engine_output.h"

#include "consensus/family.h"
#include "stream/stream.h"
#include "sys/list.h"

void engine_output_open(struct engine_output *output, const char *command)
{
    *output = (struct engine_output){
        .command = command,
        .program = g_strndup(command, strcspn(command, " \t")),
        .statuses = g_ptr_array_new(),
        .concluded =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
}

static void hold(struct engine_output *output, cJSON *status)
{
    json_set_string(status, "engine", output->command);
    g_ptr_array_add(output->statuses, status);
    const char *target = json_text(status, "target");
    GPtrArray *of_target = g_hash_table_lookup(output->concluded, target);
    if (!of_target)
        g_hash_table_insert(output->concluded, (char *)target, of_target = g_ptr_array_new());
    g_ptr_array_add(of_target, status);
}

void engine_output_add_line(struct engine_output *output, const char *line, size_t length,
                            GString *results)
{
    output->lines++;
    if (line_is_blank(line, length))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) record = record_parse(line, length, &error);
    if (!record) {
        if (!output->bad_lines++)
            output->junk =
                g_strdup_printf("printed junk on line %zu: %s", output->lines, error->message);
        return;
    }
    if (!output->family)
        output->family = g_strdup(json_string(record, "family"));

    enum kind kind = record_kind(record);
    if (kind == KIND_STATUS) {
        hold(output, g_steal_pointer(&record));
    } else if (kind != KIND_TARGET) {
        output->results += kind != KIND_OTHER;
        json_print_line(results, record);
    }
}

static bool speaks_for(const GPtrArray *statuses, const char *family)
{
    for (guint i = 0; statuses && i < statuses->len; i++) {
        if (json_is(statuses->pdata[i], "family", family))
            return true;
    }
    return false;
}

/* Adds the statuses that the engine did not give for a target. Returns how many. */
static int supply(struct engine_output *output, const char *target, enum state state,
                  const char *reason, bool cut_short)
{
    const GPtrArray *given = g_hash_table_lookup(output->concluded, target);
    if (given && !cut_short)
        return 0;
    int supplied = 0;
    bool known = false;
    for (const struct family *family = families; family->name; family++) {
        if (!g_str_equal(family->engine, output->program))
            continue;
        known = true;
        if (speaks_for(given, family->name))
            continue;
        cJSON *status = status_new(target, family->name, state, reason);
        if (family->abstains)
            json_set_bool(status, "votes", false);
        hold(output, status);
        supplied++;
    }
    if (known || given)
        return supplied;
    g_autofree char *name = g_path_get_basename(output->program);
    hold(output, status_new(target, output->family ? output->family : name, state, reason));
    return 1;
}

static void overturn(struct engine_output *output, const char *reason)
{
    FOR_EACH (cJSON, status, output->statuses) {
        if (!status_is_failure(status)) {
            json_set_string(status, "state", "failed");
            json_set_string(status, "reason", reason);
        }
    }
}

static bool admits_failure(const struct engine_output *output)
{
    FOR_EACH (const cJSON, status, output->statuses) {
        if (status_is_failure(status))
            return true;
    }
    return false;
}

void engine_output_close(struct engine_output *output, const GPtrArray *targets,
                         const char *failure, bool by_itself)
{
    g_autofree char *fault = failure && output->junk
                                 ? g_strconcat(failure, ", and ", output->junk, NULL)
                                 : g_strdup(failure ? failure : output->junk);
    g_autofree char *reason =
        g_strconcat(output->command, " ", fault ? fault : "ended without a status", NULL);
    bool explained = by_itself && admits_failure(output);
    /* A simple engine prints findings alone. Silence, though, could be any kind of failure. */
    bool simple = !fault && output->results && !output->statuses->len;

    int unfinished = 0;
    FOR_EACH (const cJSON, target, targets) {
        unfinished += supply(output, json_text(target, "target"), simple ? STATE_OK : STATE_FAILED,
                             simple ? NULL : reason, fault != NULL);
    }
    /* A bad line may have been a finding on any target. */
    if (output->junk || (failure && !unfinished && !explained))
        overturn(output, reason);

    g_hash_table_unref(output->concluded);
    FOR_EACH (cJSON, status, output->statuses)
        stream_conclude(status);
    g_ptr_array_unref(output->statuses);
    g_free(output->program);
    g_free(output->family);
    g_free(output->junk);
}
