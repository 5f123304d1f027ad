/* facts: print what the program analysis knows, for rules written in jq. */
#include "analysis/program/facts.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/options.h"

int main(int argc, char **argv)
{
    (void)argc;
    char **paths = options_parse(argv, "[PATH...]",
                                 "Print what the program analysis knows of each contract.", NULL);
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);

    FOR_EACH (const struct target, target, targets)
        stream_conclude(write_facts(target));
    return stream_close();
}
