/* llm-expert: one of two LLM passes with different outlooks, whose findings go to llm-triage. */
#include "llm/tasks/pass.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    const GOptionEntry options[] = {SPENDING_OPTIONS(spending), {0}};
    char **operands = options_parse(argv, "1|2 [PATH...]",
                                    "Has an LLM audit each target as the systematic expert (1) or "
                                    "the economic one (2).",
                                    options);

    if (g_strcmp0(*operands, "1") != 0 && g_strcmp0(*operands, "2") != 0)
        die(EXIT_UNUSABLE, "say which expert: 1 (systematic) or 2 (economic)");

    g_autofree char *expert = g_strconcat("expert", *operands, NULL);
    pass_run(expert, expert, &spending, operands + 1);
    return stream_close();
}
