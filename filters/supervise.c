/* supervise: read a pipeline's options, find its targets, and run its script. */
#include "supervisor/pipeline.h"
#include "sys/error.h"
#include "sys/options.h"

int main(int argc, char **argv)
{
    /* The options after the two operands are the pipeline's, --help among them. */
    if (argc < 3 || argv[2][0] == '-') {
        options_parse(argv, "SCRIPT detect|batch|multi-expert [ARGUMENT...]",
                      "Run SCRIPT with the options, signals and exit code of a pipeline.", NULL);
        die(EXIT_UNUSABLE, "name a script and a pipeline; see auditai supervise --help");
    }
    g_autoptr(CommandLine) line = command_line_read(argv + 2);
    return pipeline_run(line, argv[1]);
}
