/* run-rules: find vulnerabilities with AuditAI's own program analysis. */
#include "analysis/rules/audit.h"
#include "compile/relatives.h"
#include "review/versions.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"
#include "sys/options.h"

int main(int argc, char **argv)
{
    (void)argc;
    char **paths = options_parse(argv, "[PATH...]",
                                 "Find vulnerabilities with AuditAI's own program analysis.", NULL);
    g_autoptr(GPtrArray) targets = targets_for_engine(paths);

    FOR_EACH (const struct target, target, targets) {
        g_autoptr(GPtrArray) findings = records_new();
        g_autoptr(Target) wider = target_with_relatives(target);
        cJSON *status = audit_target(wider ? wider : target, findings);

        drop_out_of_scope(findings, target);
        review_versions(target, findings);
        stream_write_all(findings);
        stream_conclude(status);
    }
    return stream_close();
}
