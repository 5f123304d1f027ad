/* run-fuzz: run the contracts, and look for harm that no engine suspected. */
#include "execution/fuzz.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/options.h"

int main(G_GNUC_UNUSED int argc, char **argv)
{
    static char *texts[3];
    const GOptionEntry options[] = {RUN_OPTIONS(texts), {NULL}};
    char **paths =
        options_parse(argv, "[PATH...]",
                      "Run the contracts, and look for harm that no engine suspected.", options);
    const struct run_settings settings = run_settings_read(texts);
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);

    FOR_EACH (const struct target, target, targets) {
        g_autoptr(GPtrArray) findings = records_new();
        cJSON *status = fuzz_target(target, &settings, findings);

        stream_write_all(findings);
        stream_conclude(status);
    }
    return stream_close();
}
