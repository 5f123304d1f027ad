/* refute: reject the findings that program analysis proves false. */
#include "analysis/refute/refute.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <unistd.h>

int main(G_GNUC_UNUSED int argc, char **argv)
{
    options_parse(argv, NULL, "Reject the findings that program analysis proves false.", NULL);
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) statuses = refute_records(records);

    stream_write_all(records);
    FOR_EACH (cJSON, status, statuses)
        stream_conclude(status);
    return stream_close();
}
