#include "sys/text.h"

#include <glib.h>
#include <stdbool.h>

static bool reorders_text(gunichar c)
{
    return c == 0x061C || c == 0x200E || c == 0x200F || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if ((g_unichar_iscntrl(c) && c != '\t' && c != '\n') || reorders_text(c))
            g_string_append_printf(printable, "<U+%04X>", c);
        else
            g_string_append_unichar(printable, c);
    }
    return g_string_free(printable, FALSE);
}

char *text_one_line(const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(line, *at);
        else if (line->len && at[1] && !g_ascii_isspace(at[1]))
            g_string_append_c(line, ' ');
    }
    return text_printable(line->str);
}

static unsigned char has_odd_byte(const char *text, size_t length)
{
    unsigned char odd = 0;
    for (size_t i = 0; i < length; i++)
        odd |= (signed char)text[i] < ' ';
    return odd;
}

bool text_is_plain(const char *text, size_t length)
{
    enum { STRIDE = 32 }; /* a fixed count lets the compiler use vector instructions */
    for (; length > STRIDE; text += STRIDE, length -= STRIDE) {
        if (has_odd_byte(text, STRIDE))
            return false;
    }
    return !has_odd_byte(text, length);
}
