/* llm-ba: broad analysis, an LLM pass that reasons step by step and then checks itself. */
#include "llm/tasks/pass.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    const GOptionEntry options[] = {SPENDING_OPTIONS(spending), {0}};
    char **paths = options_parse(
        argv, "[PATH...]",
        "Has an LLM reason through each target step by step, and check its reasoning.", options);

    pass_run("ba", "broad", &spending, paths);
    return stream_close();
}
