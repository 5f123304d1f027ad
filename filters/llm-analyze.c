/* llm-analyze: the general LLM pass. */
#include "llm/tasks/pass.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    const GOptionEntry options[] = {SPENDING_OPTIONS(spending), {0}};
    char **paths = options_parse(argv, "[PATH...]", "Has an LLM audit each target.", options);

    pass_run("mimo", "general", &spending, paths);
    return stream_close();
}
