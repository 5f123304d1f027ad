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

/* Windows-1252 almost never forms a UTF-8 sequence by chance, so a text with one is UTF-8, if
 * damaged elsewhere. */
static bool has_utf8_sequence(const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if ((guchar)bytes[i] >= 0xC2 &&
            g_unichar_validate(g_utf8_get_char_validated(bytes + i, (gssize)(length - i))))
            return true;
    }
    return false;
}

char *text_decode(const char *bytes, size_t length)
{
    if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2))) {
        gsize size = 0;
        g_autofree char *text =
            g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, &size, NULL);
        return text && strlen(text) == size ? g_steal_pointer(&text) : NULL;
    }
    if (memchr(bytes, '\0', length))
        return NULL;
    bool is_utf8 = g_utf8_validate_len(bytes, length, NULL) || has_utf8_sequence(bytes, length);
    char *text =
        is_utf8 ? NULL : g_convert(bytes, (gssize)length, "UTF-8", "CP1252", NULL, NULL, NULL);
    return text ? text : g_utf8_make_valid(bytes, (gssize)length);
}

char **text_cut_lines(char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    if (g_str_has_prefix(text, "\xef\xbb\xbf"))
        text += 3;
    while (*text) {
        char *line = text, *end = text + strcspn(text, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        g_ptr_array_add(lines, line);
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
