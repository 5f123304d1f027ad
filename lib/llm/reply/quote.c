#include "llm/reply/quote.h"

#include "solidity/token.h"
#include "sys/list.h"

struct quote {
    char *text;
    GPtrArray *phrases; /* of GArray of struct token, each to be found unbroken */
};

#define TOKEN_AT(tokens, index) g_array_index(tokens, struct token, index)

/* Without Markdown's marks and the listing's line numbers. */
static char *tidy(const char *text)
{
    g_autoptr(GRegex) clutter = g_regex_new("^[ \\t]*+(L|line )?\\d++ ?[|:]|```\\w*|`",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(clutter, text, -1, 0, "", 0, NULL);
    GString *tidied = g_string_new(bare);

    g_string_replace(tidied, "…", "...", 0);
    return g_string_free(tidied, false);
}

static bool is_ellipsis(struct token token)
{
    return strncmp(token.start, "...", strlen("...")) == 0;
}

static bool is_closer(struct token token)
{
    return token.kind == TOKEN_SYMBOL && strchr(";{}", *token.start);
}

/* Lines may be missing after a statement, but not from the middle of one. */
static bool may_skip_between(struct token before, struct token after)
{
    const char *end = before.start + before.length;
    bool lacks_semicolon =
        (before.kind != TOKEN_SYMBOL || strchr(")]", *before.start)) && after.kind == TOKEN_WORD;

    return (is_closer(before) || lacks_semicolon) && memchr(end, '\n', after.start - end);
}

/* Models round off what they quote with a semicolon or a brace, whether or not it stands there. */
static void end_phrase(struct quote *quote, GArray *phrase)
{
    while (phrase->len && is_closer(TOKEN_AT(phrase, phrase->len - 1)))
        g_array_set_size(phrase, phrase->len - 1);
    if (phrase->len)
        g_ptr_array_add(quote->phrases, g_array_copy(phrase));
    g_array_set_size(phrase, 0);
}

struct quote *quote_new(const char *text)
{
    g_autoptr(Quote) quote = g_new(struct quote, 1);
    g_autoptr(GArray) phrase = g_array_new(false, false, sizeof(struct token));
    bool has_word = false;

    quote->text = tidy(text);
    quote->phrases = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    struct scanner scanner = scanner_on(quote->text, strlen(quote->text));
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if (is_ellipsis(token)) {
            scanner.at = token.start + strspn(token.start, ".");
            end_phrase(quote, phrase);
            continue;
        }
        if (phrase->len && may_skip_between(TOKEN_AT(phrase, phrase->len - 1), token))
            end_phrase(quote, phrase);
        g_array_append_val(phrase, token);
        has_word |= token.kind == TOKEN_WORD;
    }
    end_phrase(quote, phrase);
    return has_word ? g_steal_pointer(&quote) : NULL;
}

void quote_free(struct quote *quote)
{
    g_ptr_array_unref(quote->phrases);
    g_free(quote->text);
    g_free(quote);
}

static bool same_token(struct token a, struct token b)
{
    return a.kind == b.kind && (a.kind == TOKEN_STRING ||
                                (a.length == b.length && memcmp(a.start, b.start, a.length) == 0));
}

/* The first index from `at` on where the phrase stands in the code, or the code's length. */
static guint find_phrase(const GArray *code, guint at, const GArray *phrase)
{
    for (; at + phrase->len <= code->len; at++) {
        guint same = 0;
        while (same < phrase->len && same_token(TOKEN_AT(code, at + same), TOKEN_AT(phrase, same)))
            same++;
        if (same == phrase->len)
            return at;
    }
    return code->len;
}

/* Spares most files of a large project from being scanned. */
static bool has_every_word(const struct quote *quote, const struct source *source)
{
    FOR_EACH (const GArray, phrase, quote->phrases) {
        for (guint i = 0; i < phrase->len; i++) {
            struct token token = TOKEN_AT(phrase, i);
            if (token.kind == TOKEN_WORD &&
                !memmem(source->text, source->length, token.start, token.length))
                return false;
        }
    }
    return true;
}

static bool only_closers(const GArray *code, guint from, guint to)
{
    while (from < to && is_closer(TOKEN_AT(code, from)))
        from++;
    return from == to;
}

GArray *quote_find(const struct quote *quote, const struct source *source)
{
    GArray *matches = g_array_new(false, false, sizeof(struct quote_match));
    if (!has_every_word(quote, source))
        return matches;

    g_autoptr(GArray) code = g_array_new(false, false, sizeof(struct token));
    struct scanner scanner = scanner_on(source->text, source->length);
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;)
        g_array_append_val(code, token);

    /* Where each phrase was last found. None ever moves back, so the search stays linear. */
    g_autofree guint *found = g_new0(guint, quote->phrases->len);
    for (;; found[0]++) {
        struct quote_match match = {.contiguous = true};
        guint end = 0;

        for (guint i = 0; i < quote->phrases->len; i++) {
            const GArray *phrase = quote->phrases->pdata[i];
            found[i] = find_phrase(code, MAX(found[i], end), phrase);
            if (found[i] == code->len)
                return matches;
            match.contiguous &= i == 0 || only_closers(code, end, found[i]);
            end = found[i] + phrase->len;
        }
        match.start = TOKEN_AT(code, found[0]).start - source->text;
        match.last = TOKEN_AT(code, end - 1).start - source->text;
        g_array_append_val(matches, match);
    }
}
