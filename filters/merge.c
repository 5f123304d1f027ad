/* merge: make one finding of all that share a type and a function. */
#include "consensus/merge.h"
#include "stream/stream.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    options_parse(argv, NULL, "Merge the findings on stdin that share a type and a function.",
                  NULL);
    json_never_free();
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_ptr_array_set_free_func(records, NULL);
    merge_records(records);
    stream_write_all(records);
    return stream_close();
}
