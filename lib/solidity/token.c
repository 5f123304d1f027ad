#include "solidity/token.h"

#include <glib.h>
#include <string.h>

struct scanner scanner_on(const char *text, size_t length)
{
    return (struct scanner){text, text + length};
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static const char *past_word(const char *at, const char *end)
{
    while (at < end && is_word_character(*at))
        at++;
    return at;
}

static const char *past_number(const char *at, const char *end)
{
    at = past_word(at, end);
    bool has_fraction = end - at > 1 && at[0] == '.' && g_ascii_isdigit(at[1]);
    return has_fraction ? past_word(at + 1, end) : at;
}

static const char *end_of_line(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

static const char *past_block_comment(const char *at, const char *end)
{
    const char *inside = at + strlen("/*");
    for (const char *slash = inside; (slash = memchr(slash, '/', end - slash)); slash++) {
        if (slash > inside && slash[-1] == '*')
            return slash + 1;
    }
    return end;
}

/* An unclosed string ends with its line, so that it does not swallow the file. */
static const char *past_string(const char *at, const char *end)
{
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && end - at > 1 ? 2 : 1;
    return at < end && *at == quote ? at + 1 : at;
}

static const char *past_character(const char *at, const char *end)
{
    do
        at++;
    while (at < end && (*at & 0xC0) == 0x80);
    return at;
}

static struct token take(struct scanner *scanner, enum token_kind kind, const char *stop)
{
    struct token token = {kind, scanner->at, stop - scanner->at};
    scanner->at = stop;
    return token;
}

struct token scan_token(struct scanner *scanner)
{
    while (scanner->at < scanner->end && g_ascii_isspace(*scanner->at))
        scanner->at++;

    const char *at = scanner->at, *end = scanner->end;
    if (at == end)
        return take(scanner, TOKEN_END, end);
    if (g_ascii_isdigit(*at))
        return take(scanner, TOKEN_NUMBER, past_number(at, end));
    if (is_word_character(*at))
        return take(scanner, TOKEN_WORD, past_word(at, end));
    if (*at == '"' || *at == '\'')
        return take(scanner, TOKEN_STRING, past_string(at, end));
    if (*at == '/' && end - at > 1 && at[1] == '/')
        return take(scanner, TOKEN_COMMENT, end_of_line(at, end));
    if (*at == '/' && end - at > 1 && at[1] == '*')
        return take(scanner, TOKEN_COMMENT, past_block_comment(at, end));
    return take(scanner, TOKEN_SYMBOL, past_character(at, end));
}

struct token scan_code(struct scanner *scanner)
{
    struct token token;
    do
        token = scan_token(scanner);
    while (token.kind == TOKEN_COMMENT);
    return token;
}

bool scan_if(struct scanner *scanner, const char *text)
{
    struct scanner ahead = *scanner;
    if (!token_is(scan_code(&ahead), text))
        return false;
    *scanner = ahead;
    return true;
}

bool token_is(struct token token, const char *text)
{
    return token.length > 0 && *token.start == *text && strlen(text) == token.length &&
           memcmp(token.start, text, token.length) == 0;
}

char *token_text(struct token token)
{
    return g_strndup(token.start, token.length);
}

/* The number that `count` hexadecimal digits spell, or -1. */
static int hex_value(const char *at, const char *end, int count)
{
    int value = 0;
    for (int i = 0; i < count; i++) {
        if (at + i >= end || !g_ascii_isxdigit(at[i]))
            return -1;
        value = value * 16 + g_ascii_xdigit_value(at[i]);
    }
    return value;
}

/* `at` follows a backslash. Returns the end of the escape. */
static const char *append_escape(GString *value, const char *at, const char *end)
{
    int code;
    if (*at == 'x' && (code = hex_value(at + 1, end, 2)) >= 0) {
        g_string_append_c(value, (char)code);
        return at + 3;
    }
    if (*at == 'u' && (code = hex_value(at + 1, end, 4)) >= 0) {
        g_string_append_unichar(value, code);
        return at + 5;
    }
    if (*at == 'n' || *at == 'r' || *at == 't')
        g_string_append(value, *at == 'n' ? "\n" : *at == 'r' ? "\r" : "\t");
    else if (*at != '\n')
        g_string_append_c(value, *at);
    return at + 1;
}

char *token_string_value(struct token token)
{
    GString *value = g_string_new(NULL);
    const char *end = token.start + token.length;
    for (const char *at = token.start + 1; at < end && *at != *token.start;) {
        if (*at == '\\' && end - at > 1)
            at = append_escape(value, at + 1, end);
        else
            g_string_append_c(value, *at++);
    }
    return g_string_free(value, false);
}
