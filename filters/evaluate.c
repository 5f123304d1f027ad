/* evaluate: recall and precision of a stream against known bugs. */
#include "evaluation/evaluation.h"
#include "evaluation/labels.h"
#include "evaluation/table.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

#include <unistd.h>

static bool has_failure(const GPtrArray *stream)
{
    FOR_EACH (const cJSON, record, stream)
        if (record_kind(record) == KIND_STATUS && status_is_failure(record))
            return true;
    return false;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autofree char *path = NULL, *impact = NULL, *format = NULL;
    const GOptionEntry options[] = {
        {"labels", 0, 0, OPTION_TEXT, &path, "The known bugs, as NDJSON", "FILE"},
        {"min-impact", 0, 0, OPTION_TEXT, &impact, "Count findings from here up (medium)",
         "IMPACT"},
        {"format", 0, 0, OPTION_TEXT, &format, "text, or ndjson with the misses", "FORMAT"},
        {NULL},
    };
    options_parse(argv, NULL, "Gives the recall and precision of the stream on stdin.", options);

    enum impact min_impact = impact ? impact_named(impact) : IMPACT_MEDIUM;
    bool as_records = g_strcmp0(format, "ndjson") == 0;
    if (!path)
        die(EXIT_UNUSABLE, "name the known bugs with --labels FILE");
    if (min_impact == IMPACT_UNKNOWN)
        die(EXIT_UNUSABLE, "--min-impact takes critical, high, medium, low or informational");
    if (format && !as_records && !g_str_equal(format, "text"))
        die(EXIT_UNUSABLE, "--format takes text or ndjson");

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) labels = labels_read(path, &error);
    if (!labels)
        die(EXIT_UNUSABLE, "%s", error->message);

    g_autoptr(GPtrArray) stream = stream_read_all(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) results = evaluate_stream(stream, labels, min_impact);
    if (as_records)
        stream_write_all(results);
    else
        evaluation_print(results);

    enum exit_code code = stream_close();
    if (code == EXIT_COMPLETE && (stream->len == 0 || has_failure(stream)))
        die(EXIT_INCOMPLETE, "the audit is incomplete, so these figures are too");
    return code;
}
