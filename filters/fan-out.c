/* fan-out: run engines at the same time over the targets on stdin. */
#include "stream/stream.h"
#include "supervisor/fan_out.h"
#include "supervisor/lookup.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "sys/options.h"

#include <unistd.h>

static GPtrArray *distinct(char **commands)
{
    GPtrArray *list = g_ptr_array_new();
    for (; *commands; commands++) {
        if (!*g_strstrip(*commands))
            die(EXIT_UNUSABLE, "an engine's command is empty");
        if (!g_ptr_array_find_with_equal_func(list, *commands, g_str_equal, NULL))
            g_ptr_array_add(list, *commands);
    }
    return list;
}

/* A later stage can then tell that an engine's status is missing. */
static void announce(cJSON *target, const GPtrArray *commands)
{
    cJSON *engines = json_get(target, "engines");
    if (!cJSON_IsArray(engines))
        engines = json_set(target, "engines", cJSON_CreateArray());
    FOR_EACH (const char, command, commands)
        json_append_string(engines, command);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GPtrArray) commands = distinct(options_parse(
        argv, "ENGINE...", "Run engines at the same time over the targets on stdin.", NULL));
    if (!commands->len)
        die(EXIT_UNUSABLE, "name at least one engine; see auditai fan-out --help");
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    if (!records->len)
        die(EXIT_UNUSABLE, "no targets on standard input; pipe in the output of auditai targets");

    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET) {
            announce(record, commands);
            g_ptr_array_add(targets, record);
        }
        stream_write(record);
    }
    stream_flush();

    lookup_prefer_commands();
    /* An engine that is killed cannot remove its own temporary files. */
    g_autofree char *scratch = scratch_folder(NULL);
    if (scratch)
        g_setenv("TMPDIR", scratch, TRUE);
    if (targets->len)
        fan_out(targets, commands);
    return stream_close();
}
