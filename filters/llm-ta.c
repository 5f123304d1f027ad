/* llm-ta: targeted analysis, one LLM prompt for each class of bug. */
#include "llm/tasks/pass.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    g_autofree char *types = NULL;
    const GOptionEntry options[] = {
        {"types", 0, 0, OPTION_TEXT, &types, "Only these classes, separated by commas", "LIST"},
        SPENDING_OPTIONS(spending),
        {0},
    };
    char **paths =
        options_parse(argv, "[PATH...]",
                      "Has an LLM search each target for one class of bug at a time.", options);

    pass_run_targeted(types ? types : setting("AUDITAI_TYPES"), &spending, paths);
    return stream_close();
}
