/* llm-triage: has an LLM challenge each of the experts' findings. */
#include "llm/http/slot.h"
#include "llm/tasks/triage.h"
#include "stream/stream.h"
#include "sys/cleanup.h"

#include <unistd.h>

int main(int argc G_GNUC_UNUSED, char **argv)
{
    struct spending spending = {0};
    gboolean as_engine = false;
    const GOptionEntry options[] = {
        {"as-engine", 0, 0, G_OPTION_ARG_NONE, &as_engine,
         "End an engine's pipe: write no targets, and outlast a signal"},
        SPENDING_OPTIONS(spending),
        {0},
    };
    options_parse(argv, NULL, "Has an LLM challenge the experts' findings in a stream.", options);

    /* The experts get the same signal, and answer it by sending what they have finished. */
    if (as_engine)
        cleanup_defer_signals();

    g_autoptr(Chat) chat = chat_open(&spending, slot_count());
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    triage(chat, records, !as_engine);
    return stream_close();
}
