#include "map/size.h"

#include "solidity/token.h"

#include <glib.h>

static unsigned count_newlines(const char *start, const char *end)
{
    unsigned count = 0;

    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

/* `function (` begins a type, or else the fallback of an old compiler. `receive` and `fallback` are
 * ordinary words, unless a declaration begins with them. */
static bool opens_header(struct token previous, struct token token, struct scanner rest)
{
    if (token_is(token, "function") && !scan_if(&rest, "("))
        return true;
    if (!token_is(previous, "{") && !token_is(previous, "}") && !token_is(previous, ";"))
        return false;
    return token_is(token, "function") || token_is(token, "modifier") ||
           token_is(token, "constructor") || token_is(token, "fallback") ||
           token_is(token, "receive");
}

struct size size_of(const char *text, size_t length)
{
    struct scanner scanner = scanner_on(text, length);
    struct token previous = {TOKEN_END, text, 0};
    struct size size = {0};
    unsigned line = 1, last_code = 0, last_comment = 0;
    const char *counted = text;
    bool in_header = false;

    for (struct token token; (token = scan_token(&scanner)).kind != TOKEN_END;) {
        line += count_newlines(counted, token.start);
        counted = token.start;
        if (token.kind == TOKEN_COMMENT) {
            unsigned last = line + count_newlines(token.start, token.start + token.length - 1);

            size.comments += last - MAX(last_comment, line - 1);
            last_comment = last;
            continue;
        }
        size.sloc += line != last_code;
        size.nsloc += line != last_code && !in_header;
        last_code = line;
        in_header = in_header ? !token_is(token, "{") && !token_is(token, ";")
                              : opens_header(previous, token, scanner);
        previous = token;
    }
    size.lines = count_newlines(text, text + length) + (length && text[length - 1] != '\n');
    return size;
}
