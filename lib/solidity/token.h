/* Splits Solidity into tokens. Any bytes will do: unfinished code gives tokens too.
 *
 *     struct scanner scanner = scanner_on(text, length);
 *     for (struct token t; (t = scan_code(&scanner)).kind != TOKEN_END;) ...
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,    /* an identifier or a keyword */
    TOKEN_NUMBER,  /* 10, 0xff, 1_000, 1.5e18 */
    TOKEN_STRING,  /* with its quotes; a prefix such as `hex` is a word before it */
    TOKEN_COMMENT, /* with its marks, without the line ending */
    TOKEN_SYMBOL,  /* one character: `>=` is two symbols */
};

/* Points into the scanned text. */
struct token {
    enum token_kind kind;
    const char *start;
    size_t length;
};

/* A copy of a scanner looks ahead without moving the original. */
struct scanner {
    const char *at, *end;
};

struct scanner scanner_on(const char *text, size_t length);

/* The next token; scan_code passes over comments. At the end, both keep giving TOKEN_END. */
struct token scan_token(struct scanner *scanner);
struct token scan_code(struct scanner *scanner);

/* Takes the next token of code only if it is `text`. */
bool scan_if(struct scanner *scanner, const char *text);

bool token_is(struct token token, const char *text);

/* Copies, for g_free: the token as written, and a string without its quotes and escapes. */
char *token_text(struct token token);
char *token_string_value(struct token token);
