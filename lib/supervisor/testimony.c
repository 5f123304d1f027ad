#include "supervisor/testimony.h"

#include "consensus/family.h"
#include "stream/stream.h"
#include "sys/list.h"

void testimony_open(struct testimony *testimony, const char *command)
{
    *testimony = (struct testimony){
        .command = command,
        .program = g_strndup(command, strcspn(command, " \t")),
        .statuses = g_ptr_array_new(),
        .concluded =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
    };
}

static void hold(struct testimony *testimony, cJSON *status)
{
    json_set_string(status, "engine", testimony->command);
    g_ptr_array_add(testimony->statuses, status);
    const char *target = json_text(status, "target");
    GPtrArray *of_target = g_hash_table_lookup(testimony->concluded, target);
    if (!of_target)
        g_hash_table_insert(testimony->concluded, (char *)target, of_target = g_ptr_array_new());
    g_ptr_array_add(of_target, status);
}

void testimony_hear(struct testimony *testimony, const char *line, size_t length, GString *results)
{
    testimony->lines++;
    if (line_is_blank(line, length))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(cJSON) record = record_parse(line, length, &error);
    if (!record) {
        if (!testimony->bad_lines++)
            testimony->junk =
                g_strdup_printf("printed junk on line %zu: %s", testimony->lines, error->message);
        return;
    }
    if (!testimony->family)
        testimony->family = g_strdup(json_string(record, "family"));

    enum kind kind = record_kind(record);
    if (kind == KIND_STATUS) {
        hold(testimony, g_steal_pointer(&record));
    } else if (kind != KIND_TARGET) {
        testimony->results += kind != KIND_OTHER;
        json_print_into(results, record);
        g_string_append_c(results, '\n');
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
static int supply(struct testimony *testimony, const char *target, enum state state,
                  const char *reason, bool cut_short)
{
    const GPtrArray *given = g_hash_table_lookup(testimony->concluded, target);
    if (given && !cut_short)
        return 0;
    int supplied = 0;
    bool known = false;
    for (const struct family *family = families; family->name; family++) {
        if (!g_str_equal(family->engine, testimony->program))
            continue;
        known = true;
        if (speaks_for(given, family->name))
            continue;
        cJSON *status = status_new(target, family->name, state, reason);
        if (family->abstains)
            json_set_bool(status, "votes", false);
        hold(testimony, status);
        supplied++;
    }
    if (known || given)
        return supplied;
    g_autofree char *name = g_path_get_basename(testimony->program);
    hold(testimony,
         status_new(target, testimony->family ? testimony->family : name, state, reason));
    return 1;
}

static void overturn(struct testimony *testimony, const char *reason)
{
    FOR_EACH (cJSON, status, testimony->statuses) {
        if (!status_is_failure(status)) {
            json_set_string(status, "state", "failed");
            json_set_string(status, "reason", reason);
        }
    }
}

static bool admits_failure(const struct testimony *testimony)
{
    FOR_EACH (const cJSON, status, testimony->statuses) {
        if (status_is_failure(status))
            return true;
    }
    return false;
}

void testimony_close(struct testimony *testimony, const GPtrArray *targets, const char *failure,
                     bool by_itself)
{
    g_autofree char *fault = failure && testimony->junk
                                 ? g_strconcat(failure, ", and ", testimony->junk, NULL)
                                 : g_strdup(failure ? failure : testimony->junk);
    g_autofree char *reason =
        g_strconcat(testimony->command, " ", fault ? fault : "ended without a status", NULL);
    bool explained = by_itself && admits_failure(testimony);
    /* A simple engine prints findings alone. Silence, though, could be any kind of failure. */
    bool simple = !fault && testimony->results && !testimony->statuses->len;

    int unfinished = 0;
    FOR_EACH (const cJSON, target, targets) {
        unfinished +=
            supply(testimony, json_text(target, "target"), simple ? STATE_OK : STATE_FAILED,
                   simple ? NULL : reason, fault != NULL);
    }
    /* A bad line may have been a finding on any target. */
    if (testimony->junk || (failure && !unfinished && !explained))
        overturn(testimony, reason);

    g_hash_table_unref(testimony->concluded);
    FOR_EACH (cJSON, status, testimony->statuses)
        stream_conclude(status);
    g_ptr_array_unref(testimony->statuses);
    g_free(testimony->program);
    g_free(testimony->family);
    g_free(testimony->junk);
}
