/* Two Unicode noncharacters, which are meant for such internal use, mark the stand-ins. An escape
 * becomes ESCAPE_MARK and its four digits; a long integer, a string that opens with NUMBER_MARK. */
#include "stream/lossless.h"

#define ESCAPE_MARK "\xEF\xB7\x90"
#define NUMBER_MARK "\xEF\xB7\x91"
enum { MARK_LENGTH = 3, ESCAPE_LENGTH = 6, EXACT_DIGITS = 15 };

struct rewrite {
    const char *copied; /* the text before this is in the copy */
    const char *end;
    GString *copy;
};

/* Copies the text up to `at` and skips `length` bytes, for which the caller appends a stand-in. */
static GString *cut(struct rewrite *rewrite, const char *at, size_t length)
{
    if (!rewrite->copy)
        rewrite->copy = g_string_new(NULL);
    g_string_append_len(rewrite->copy, rewrite->copied, at - rewrite->copied);
    rewrite->copied = at + length;
    return rewrite->copy;
}

/* The value of four hex digits, or -1. */
static int code_unit(const char *digits, const char *end)
{
    int unit = 0;
    for (int i = 0; i < 4; i++) {
        if (digits + i >= end || !g_ascii_isxdigit(digits[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(digits[i]);
    }
    return unit;
}

static int escaped_unit(const char *at, const char *end)
{
    return end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u' ? code_unit(at + 2, end) : -1;
}

static bool needs_stand_in(int unit)
{
    return unit == 0 || (unit >= 0xD800 && unit <= 0xDFFF) || unit == 0xFDD0 || unit == 0xFDD1;
}

/* Each of the scanners returns the first byte after what it scanned. */
static const char *scan_escape(struct rewrite *rewrite, const char *at)
{
    int unit = escaped_unit(at, rewrite->end);
    if (unit < 0)
        return MIN(at + 2, rewrite->end);
    const char *next = at + ESCAPE_LENGTH;
    if (unit / 1024 == 0xD800 / 1024 && escaped_unit(next, rewrite->end) / 1024 == 0xDC00 / 1024)
        return next + ESCAPE_LENGTH;
    if (needs_stand_in(unit))
        g_string_append_printf(cut(rewrite, at, ESCAPE_LENGTH), ESCAPE_MARK "%04x", unit);
    return next;
}

static const char *scan_string(struct rewrite *rewrite, const char *at)
{
    const char *end = rewrite->end;
    for (at++; at < end && *at != '"';) {
        if (*at == '\\') {
            at = scan_escape(rewrite, at);
            continue;
        }
        if (*at == ESCAPE_MARK[0] && needs_stand_in((int)g_utf8_get_char(at)))
            g_string_append_printf(cut(rewrite, at, MARK_LENGTH), ESCAPE_MARK "%04x",
                                   g_utf8_get_char(at));
        at++;
    }
    return MIN(at + 1, end);
}

static const char *scan_number(struct rewrite *rewrite, const char *start)
{
    bool integer = true;
    const char *at = start + 1;
    for (; at < rewrite->end && (g_ascii_isdigit(*at) || strchr(".eE+-", *at)); at++)
        integer = integer && g_ascii_isdigit(*at);
    if (integer && at - start > EXACT_DIGITS && start[*start == '-'] != '0')
        g_string_append_printf(cut(rewrite, start, at - start), "\"" NUMBER_MARK "%.*s\"",
                               (int)(at - start), start);
    return at;
}

GString *lossless_hide(const char *text, size_t length, int *depth)
{
    struct rewrite rewrite = {.copied = text, .end = text + length};
    int open = 0;
    *depth = 0;
    for (const char *at = text; at < rewrite.end;) {
        if (*at == '"') {
            at = scan_string(&rewrite, at);
        } else if (*at == '-' || g_ascii_isdigit(*at)) {
            at = scan_number(&rewrite, at);
        } else {
            open += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            *depth = MAX(*depth, open);
            at++;
        }
    }
    return rewrite.copy ? cut(&rewrite, rewrite.end, 0) : NULL;
}

void lossless_restore_numbers(cJSON *value)
{
    if (cJSON_IsString(value) && g_str_has_prefix(value->valuestring, NUMBER_MARK)) {
        char *digits = value->valuestring + MARK_LENGTH;
        memmove(value->valuestring, digits, strlen(digits) + 1);
        value->type = cJSON_Raw;
    }
    for (cJSON *child = value->child; child; child = child->next)
        lossless_restore_numbers(child);
}

void lossless_restore_escapes(GString *printed, size_t start)
{
    const char *text = printed->str + start;
    struct rewrite rewrite = {.copied = text, .end = printed->str + printed->len};
    for (const char *at = text; (at = strstr(at, ESCAPE_MARK)); at += MARK_LENGTH) {
        if (needs_stand_in(code_unit(at + MARK_LENGTH, rewrite.end)))
            g_string_append(cut(&rewrite, at, MARK_LENGTH), "\\u");
    }
    if (!rewrite.copy)
        return;
    g_autoptr(GString) restored = cut(&rewrite, rewrite.end, 0);
    g_string_append(g_string_truncate(printed, start), restored->str);
}
