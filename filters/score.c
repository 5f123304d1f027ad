/* score: rate each finding by how many detector families agree on it. */
#include "consensus/score.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    options_parse(argv, NULL, "Rate each finding on stdin by how many families agree on it.", NULL);
    json_never_free();
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_ptr_array_set_free_func(records, NULL);
    g_autoptr(Electorate) electorate = electorate_new();

    FOR_EACH (const cJSON, record, records)
        electorate_note(electorate, record);
    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) == KIND_FINDING)
            electorate_rate(electorate, record);
        stream_write(record);
    }
    return stream_close();
}
