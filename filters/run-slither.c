/* run-slither: Slither's results for each target, as findings. */
#include "engines/engine.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/options.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **paths = options_parse(argv, "[PATH...]",
                                 "Runs Slither on the paths, or on the targets on stdin.", NULL);
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);

    engine_run(&slither_engine, targets);
    return stream_close();
}
