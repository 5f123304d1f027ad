/* Any JSON as solc's output, as Aderyn's report and as a tool's answer. */
#include "compile/attempt.h"
#include "compile/diagnostic.h"
#include "engines/aderyn.h"
#include "engines/aderyn_adapt.h"
#include "engines/aderyn_report.h"
#include "engines/findings.h"
#include "sys/list.h"

#include <stdint.h>

static void read_answer(const struct target *target, cJSON *answer)
{
    struct task task = {.sources = target->sources, .audited = target->sources, .answer = answer};
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();

    g_ptr_array_add(tasks, &task);

    g_autoptr(GPtrArray) findings = findings_from_tasks(&aderyn_engine, target, tasks);
    FOR_EACH (const cJSON, finding, findings)
        g_assert_true(record_check(finding, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char text[] = "contract A {\n    function f() public {}\n}\n";
    g_autoptr(cJSON) json = json_parse((const char *)data, size, NULL);
    g_autoptr(Source) source = source_from_text("A.sol", text, sizeof text - 1);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    const struct target target = {.name = "A.sol", .sources = sources};

    if (!json)
        return 0;
    source->name = g_strdup("A.sol");
    source->audited = true;
    g_ptr_array_add(sources, source);

    g_autoptr(cJSON) answer = aderyn_answer(json, sources);
    read_answer(&target, answer ? answer : json);
    g_ptr_array_unref(diagnostics_read(json, &target, &(struct solc){.name = "0.8.20"}));
    aderyn_adapt(json);
    return 0;
}
