#include "analysis/ast/type.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

int type_bits(const char *type)
{
    char *rest = NULL;

    if (*type == 'u')
        type++;
    if (strncmp(type, "int", 3) != 0 || !g_ascii_isdigit(type[3]))
        return 0;

    long bits = strtol(type + 3, &rest, 10);
    return *rest || bits > 256 ? 0 : (int)bits;
}

unsigned type_fixed_bytes(const char *type)
{
    guint64 bytes = 0;

    if (g_str_has_prefix(type, "bytes"))
        g_ascii_string_to_unsigned(type + strlen("bytes"), 10, 1, 32, &bytes, NULL);
    return (unsigned)bytes;
}

bool type_is_signed(const char *type)
{
    return *type == 'i' && type_bits(type);
}

bool type_is_address(const char *type)
{
    return (g_str_has_prefix(type, "address") || g_str_has_prefix(type, "contract ")) &&
           !strchr(type, '[');
}

char *type_without_location(const char *type)
{
    static const char *const locations[] = {" storage pointer", " storage ref", " storage",
                                            " memory", " calldata"};
    GString *text = g_string_new(type);

    for (size_t i = 0; i < G_N_ELEMENTS(locations); i++)
        g_string_replace(text, locations[i], "", 0);
    return g_string_free(text, false);
}
