#include "llm/abridge.h"

#include "sys/text.h"

#include <glib.h>

char *abridge(const char *text, long characters)
{
    g_autofree char *line = text_one_line(text);
    if (g_utf8_strlen(line, -1) <= characters)
        return g_steal_pointer(&line);

    *g_utf8_offset_to_pointer(line, characters) = '\0';
    return g_strconcat(line, "...", NULL);
}
