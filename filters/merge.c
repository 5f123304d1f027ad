/* merge: make one finding of all that share a type and a function. */
#include "consensus/merge.h"
#include "stream/stream.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    options_parse(argv, NULL, "Merge the findings on stdin that share a type and a function.",
                  NULL);
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    g_autoptr(Merger) merger = merger_new();

    for (cJSON *record; (record = reader_next(reader));)
        merger_add(merger, record, reader_line(reader));
    g_autoptr(GString) lines = g_string_new(NULL);
    while (merger_next(merger, lines))
        stream_write_bytes(lines->str, lines->len);
    return stream_close();
}
