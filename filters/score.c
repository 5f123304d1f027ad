/* score: rate each finding by how many detector families agree on it. */
#include "consensus/score.h"
#include "stream/stream.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    options_parse(argv, NULL, "Rate each finding on stdin by how many families agree on it.", NULL);
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    g_autoptr(Scorer) scorer = scorer_new();

    for (cJSON *record; (record = reader_next(reader));)
        scorer_add(scorer, record, reader_line(reader));
    g_autoptr(GString) line = g_string_new(NULL);
    while (scorer_next(scorer, line))
        stream_write_bytes(line->str, line->len);
    return stream_close();
}
