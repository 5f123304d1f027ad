#include "report/waiver.h"

#include "solidity/token.h"
#include "stream/taxonomy.h"

#define KEYWORD "auditai-ignore"

enum { STATEMENT_LINES = 50 };

static void waiver_free(void *data)
{
    struct waiver *waiver = data;

    g_free(waiver->type);
    g_free(waiver->reason);
    g_free(waiver);
}

/* What follows the keyword, or NULL for an ordinary comment. */
static char *directive_in(struct token comment)
{
    g_autofree char *text = token_text(comment);
    const char *start = text + strspn(text, "/* \t\r\n");

    if (!g_str_has_prefix(start, KEYWORD))
        return NULL;
    if (text[1] == '*' && g_str_has_suffix(start, "*/"))
        text[comment.length - 2] = '\0';
    return g_strdup(start + strlen(KEYWORD));
}

static void add_directive(GPtrArray *waivers, char *directive, int line)
{
    char *colon = strchr(directive, ':');
    struct waiver waiver = {.line = line};

    if (!g_ascii_isspace(*directive) || !colon || !*g_strstrip(colon + 1) ||
        colon == directive + strspn(directive, " \t,")) {
        g_ptr_array_add(waivers, g_memdup2(&waiver, sizeof waiver));
        return;
    }
    *colon = '\0';
    g_auto(GStrv) types = g_strsplit(directive, ",", -1);
    for (char **type = types; *type; type++) {
        waiver.type = taxonomy_type_spelled(g_strstrip(*type));
        waiver.reason = g_strdup(colon + 1);
        g_ptr_array_add(waivers, g_memdup2(&waiver, sizeof waiver));
    }
}

static int line_of(const struct source *source, struct token token)
{
    return source_line_at(source, token.start - source->text);
}

/* The last line of the function or statement that starts with `first`. */
static int reach_of(const struct source *source, struct token first, struct scanner rest)
{
    const struct span *function = source_function_at(source, line_of(source, first));
    int last = line_of(source, first), limit = last + STATEMENT_LINES, depth = 0;

    if (function && source->text + function->start == first.start)
        return function->end_line;
    for (struct token t = first; t.kind != TOKEN_END && last < limit; t = scan_code(&rest)) {
        struct scanner ahead = rest;
        /* The braces of `to.call{value: 1}("")` open no block. */
        bool options = token_is(t, "{") && scan_code(&ahead).kind == TOKEN_WORD &&
                       scan_if(&ahead, ":") && !scan_if(&ahead, "=");

        last = line_of(source, t);
        if (options || token_is(t, "("))
            depth++;
        else if (depth > 0 && (token_is(t, ")") || token_is(t, "}")))
            depth--;
        else if (token_is(t, ";") || token_is(t, "{") || token_is(t, "}"))
            break;
    }
    return last;
}

static void cover(const GPtrArray *waivers, unsigned from, int first, int last)
{
    for (unsigned i = from; i < waivers->len; i++) {
        struct waiver *waiver = waivers->pdata[i];

        waiver->first = first;
        waiver->last = last;
    }
}

GPtrArray *waivers_in(const struct source *source)
{
    GPtrArray *waivers = g_ptr_array_new_with_free_func(waiver_free);
    struct scanner scanner = scanner_on(source->text, source->length);
    struct token code = {TOKEN_END};
    unsigned placed = 0;

    if (!memmem(source->text, source->length, KEYWORD, strlen(KEYWORD)))
        return waivers;
    for (struct token token; (token = scan_token(&scanner)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_COMMENT) {
            if (placed < waivers->len)
                cover(waivers, placed, line_of(source, token), reach_of(source, token, scanner));
            placed = waivers->len;
            code = token;
            continue;
        }
        g_autofree char *directive = directive_in(token);
        if (!directive)
            continue;
        int line = line_of(source, token);
        add_directive(waivers, directive, line);
        if (code.kind != TOKEN_END && line_of(source, code) == line) {
            const struct span *function = source_function_at(source, line);

            cover(waivers, placed, line,
                  function && function->line == line ? function->end_line : line);
            placed = waivers->len;
        }
    }
    return waivers;
}
