/* verify: has an LLM check each finding against the code and the retrieved knowledge. */
#include "llm/tasks/verify.h"
#include "stream/stream.h"

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    g_autofree char *impact = NULL;
    gboolean only_checks = false;
    const GOptionEntry options[] = {
        {"min-impact", 0, 0, OPTION_TEXT, &impact, "Spend nothing below this impact (default: low)",
         "IMPACT"},
        SPENDING_OPTIONS(spending),
        {"check", 0, 0, G_OPTION_ARG_NONE, &only_checks,
         "Check the options and the LLM settings, and do nothing else"},
        {0},
    };
    options_parse(argv, NULL, "Has an LLM check each finding in a stream.", options);

    enum impact least = impact ? impact_named(impact) : IMPACT_LOW;
    if (least == IMPACT_UNKNOWN)
        die(EXIT_UNUSABLE, "--min-impact takes critical, high, medium, low or informational");

    g_autoptr(Chat) chat = chat_open(&spending, VERIFY_AT_ONCE);
    if (only_checks)
        return EXIT_COMPLETE;
    verify(chat, least);
    return stream_close();
}
