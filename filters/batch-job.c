/* batch-job: run one job of a batch, on this host or on the one that it was sent to. */
#include "batch/job.h"
#include "stream/stream.h"
#include "supervisor/lookup.h"
#include "sys/file.h"
#include "sys/options.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **operands = options_parse(
        argv, "FILE", "A part of auditai batch: run the job in FILE; - is stdin.", NULL);
    if (!operands[0] || operands[1])
        die(EXIT_UNUSABLE, "name one job file; see auditai batch-job --help");

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_str_equal(operands[0], "-")
                                  ? file_slurp(STDIN_FILENO, 1024 * MEGABYTE, &error)
                                  : file_read(operands[0], 1024 * MEGABYTE, &error);
    g_autoptr(cJSON) job = text ? json_parse(text->str, text->len, &error) : NULL;
    if (!job)
        die(EXIT_UNUSABLE, "%s", error->message);
    if (!record_check(json_get(job, "target"), NULL))
        die(EXIT_UNUSABLE, "%s is no job of auditai batch", operands[0]);
    lookup_prefer_commands();
    job_run(job);
    return stream_close();
}
