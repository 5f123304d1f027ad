#include "llm/tokens.h"

#include <glib.h>

/* In hundredths of a token. Many tokenizers spend a whole one on each digit. */
static int weight(char byte)
{
    if (g_ascii_isalpha(byte))
        return 27;
    if (byte == ' ')
        return 12;
    if (g_ascii_isdigit(byte) || byte == '\n')
        return 100;
    return 70;
}

int tokens_in_bytes(const char *text, size_t length)
{
    guint64 hundredths = 99;
    for (size_t i = 0; i < length; i++)
        hundredths += weight(text[i]);
    return (int)MIN(hundredths / 100, G_MAXINT / 2);
}

int tokens_in(const char *text)
{
    return tokens_in_bytes(text, strlen(text));
}

/* No tokenizer joins two words, so their number is a floor. */
static size_t words_in(const char *text)
{
    size_t words = 0;
    for (const char *at = text; *at; at++)
        words += g_ascii_isalpha(at[0]) && !g_ascii_isalpha(at[1]);
    return words;
}

bool tokens_too_few(const char *prompt, int counted)
{
    return counted > 0 && (size_t)counted < MIN(words_in(prompt), strlen(prompt) / 5);
}

/* Windows are powers of two, give or take the marks around a message. */
bool tokens_fill_a_window(int counted)
{
    for (int window = 2048; window <= 1 << 20; window *= 2)
        if (ABS(counted - window) <= 2)
            return true;
    return false;
}
