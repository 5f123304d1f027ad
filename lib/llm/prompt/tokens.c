#include "llm/prompt/tokens.h"

#include <glib.h>

enum { SMALLEST_WINDOW = 2048 }; /* that Ollama runs a model with */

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

static bool is_usual_window(int tokens)
{
    return tokens >= SMALLEST_WINDOW && (tokens % 1024 == 0 || tokens % 1000 == 0);
}

/* Ollama cuts a prompt to its window or one token less. From 0.30.11 it cuts to
 * window - (window - keep) / 2, where keep is 4 or 5. Gives 0 if no usual window explains a count.
 */
static int usual_window_cut_to(int counted)
{
    int count = MIN(counted, G_MAXINT / 2);
    const int windows[] = {count, count + 1, 2 * (count - 2), 2 * (count - 3)};

    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++)
        if (is_usual_window(windows[i]))
            return windows[i];
    return 0;
}

/* Whatever the window, a cut to half of it takes at least half of the prompt. */
static bool may_be_halved(const char *prompt, int counted)
{
    return counted > SMALLEST_WINDOW / 2 && counted < 0.58 * tokens_in(prompt);
}

bool tokens_suggest_cut(const char *prompt, int counted)
{
    return may_be_halved(prompt, counted) ||
           (usual_window_cut_to(counted) && counted < 1.25 * tokens_in(prompt));
}

int tokens_window_of_cut(const char *prompt, int counted)
{
    if (usual_window_cut_to(counted))
        return usual_window_cut_to(counted);
    return may_be_halved(prompt, counted) ? 2 * (counted - 3) : counted;
}
