#include "solidity/repair.h"

#include "solidity/token.h"

#include <string.h>

#define LICENCE_MARK "SPDX-License-Identifier:"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static bool is_lone_cr(const char *at)
{
    return *at == '\r' && at[1] != '\n' && (at[1] != '\r' || at[2] != '\n');
}

/* A stray CR among LFs stays: it ends a comment for solc, but starts no line for git or grep.
 * Where they are more than a few, an editor has ended lines with them. */
static bool has_cr_line_ends(const char *text)
{
    size_t lone = 0, feeds = 0;
    for (const char *at = text; (at = strpbrk(at, "\r\n")); at++) {
        lone += is_lone_cr(at);
        feeds += *at == '\n';
    }
    return feeds <= 1 || (lone > 1 && lone * 10 > feeds);
}

static void end_lines_in_lf(GString *text)
{
    if (!strchr(text->str, '\r'))
        return;
    if (has_cr_line_ends(text->str)) {
        for (char *at = text->str; *at; at++) {
            if (is_lone_cr(at))
                *at = '\n';
        }
    }
    char *out = text->str;
    for (const char *in = text->str; *in; in++) {
        while (*in == '\n' && out > text->str && out[-1] == '\r')
            out--;
        *out++ = *in;
    }
    g_string_truncate(text, out - text->str);
}

GString *repair_encoding(const char *bytes, size_t length)
{
    bool is_utf16 = length >= 2 && (!memcmp(bytes, "\xFF\xFE", 2) || !memcmp(bytes, "\xFE\xFF", 2));
    g_autofree char *utf8 =
        is_utf16 ? g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", NULL, NULL, NULL) : NULL;
    if (!utf8)
        utf8 = g_utf8_make_valid(bytes, (gssize)length);

    size_t mark = g_str_has_prefix(utf8, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    GString *text = g_string_new(utf8 + mark);
    end_lines_in_lf(text);
    return text;
}

struct repair {
    bool has_licence;
    GHashTable *features; /* those that a pragma has switched on */
};

/* Tokens point into the text under repair, which is ours to change. */
static void blank(const char *start, const char *end)
{
    for (char *at = (char *)start; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

/* No-break and zero-width spaces, marks from concatenated files, the end-of-file byte of DOS. */
static bool is_stray_space(gunichar c)
{
    return g_unichar_isspace(c) || c == 0x200B || c == 0xFEFF || c == 0x1A || c == '\v';
}

/* solc rejects these even in a comment. */
static bool is_foreign_line_break(gunichar c)
{
    return c == '\v' || c == 0x85 || c == 0x2028 || c == 0x2029;
}

static void blank_characters(const char *at, const char *end, bool (*is_unwanted)(gunichar))
{
    for (const char *next; at < end; at = next) {
        bool is_plain = (*at >= ' ' && *at <= '~') || *at == '\n';
        next = is_plain ? at + 1 : g_utf8_next_char(at);
        if (!is_plain && is_unwanted(g_utf8_get_char(at)))
            blank(at, next);
    }
}

static bool is_licence_name(const char *at, const char *end)
{
    bool has_name = false;
    for (; at < end && *at != '\n' && strncmp(at, "*/", 2) != 0; at++) {
        if (!g_ascii_isalnum(*at) && !strchr(" ()+.-", *at))
            return false;
        has_name |= *at != ' ';
    }
    return has_name;
}

/* solc takes one well-formed licence a file. Without its colon, a mark is only a comment. */
static void repair_licences(struct repair *repair, struct token comment)
{
    const char *at = comment.start, *end = at + comment.length;
    while ((at = memmem(at, end - at, LICENCE_MARK, strlen(LICENCE_MARK)))) {
        at += strlen(LICENCE_MARK);
        if (repair->has_licence || !is_licence_name(at, end))
            blank(at - 1, at);
        repair->has_licence = true;
    }
}

/* Each part of a flattened file switches its features on again, which solc refuses. */
static void repair_pragma(struct repair *repair, struct token pragma, struct scanner rest)
{
    if (!scan_if(&rest, "experimental") && !scan_if(&rest, "abicoder"))
        return;
    struct token feature = scan_code(&rest);
    if (!scan_if(&rest, ";"))
        return;
    char *name = token_is(feature, "ABIEncoderV2") ? g_strdup("v2") : token_text(feature);
    if (!g_hash_table_add(repair->features, name))
        blank(pragma.start, rest.at);
}

void repair_code(GString *text)
{
    g_autoptr(GHashTable) features = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct repair repair = {.features = features};
    struct scanner scanner = scanner_on(text->str, text->len);

    for (char *feed = text->str; (feed = strchr(feed, '\f'));)
        *feed = ' ';
    for (struct token token; (token = scan_token(&scanner)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_COMMENT) {
            blank_characters(token.start, scanner.at, is_foreign_line_break);
            repair_licences(&repair, token);
        } else if (token.kind == TOKEN_SYMBOL) {
            blank_characters(token.start, scanner.at, is_stray_space);
        } else if (token_is(token, "pragma")) {
            repair_pragma(&repair, token, scanner);
        }
    }
}
