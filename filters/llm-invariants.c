/* llm-invariants: an LLM states what must always hold, and checks it against every writer. */
#include "llm/tasks/invariants.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    const GOptionEntry options[] = {SPENDING_OPTIONS(spending), {0}};
    char **paths =
        options_parse(argv, "[PATH...]",
                      "Has an LLM state each target's invariants, and try to break them.", options);

    invariants_run(&spending, paths);
    return stream_close();
}
