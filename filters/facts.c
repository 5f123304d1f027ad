/* facts: print what the program analysis knows, for rules written in jq. */
#include "analysis/program/facts.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/options.h"

int main(int argc, char **argv)
{
    (void)argc;
    static char *scope_path;
    static const GOptionEntry options[] = {
        {"scope", 0, 0, OPTION_TEXT, &scope_path, "Describe only the files that it lists", "FILE"},
        {0},
    };
    char **paths = options_parse(
        argv, "[PATH...]", "Print what the program analysis knows of each contract.", options);
    g_autoptr(GPtrArray) targets = targets_in_scope(paths, scope_path);

    FOR_EACH (const struct target, target, targets)
        stream_conclude(write_facts(target));
    return stream_close();
}
