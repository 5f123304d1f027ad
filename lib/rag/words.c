/* Splitting text into words, and identifiers into their parts. */
#include "rag/words.h"

#include <stdbool.h>

/* Anything longer is a hash or encoded data, which would only swell the index. */
enum { LONGEST_WORD = 64 };

enum letter { BREAK, UNDERSCORE, LOWER, UPPER, DIGIT, IDEOGRAPH };

static enum letter letter_at(const char *text)
{
    if (g_ascii_islower(*text))
        return LOWER;
    if (g_ascii_isupper(*text))
        return UPPER;
    if (g_ascii_isdigit(*text))
        return DIGIT;
    if ((guchar)*text < 0x80)
        return *text == '_' ? UNDERSCORE : BREAK;

    gunichar character = g_utf8_get_char(text);
    if (!g_unichar_isalnum(character) && !g_unichar_ismark(character))
        return BREAK;
    if (g_unichar_iswide(character))
        return IDEOGRAPH;
    return g_unichar_isupper(character) ? UPPER : LOWER;
}

static const char *run_end(const char *text, enum letter letter)
{
    while (letter_at(text) == letter)
        text = g_utf8_next_char(text);
    return text;
}

static const char *identifier_end(const char *text)
{
    if (letter_at(text) == IDEOGRAPH)
        return g_utf8_next_char(text);
    for (enum letter letter; (letter = letter_at(text)) != BREAK && letter != IDEOGRAPH;)
        text = g_utf8_next_char(text);
    return text;
}

/* The parts of safeETHTransfer2 are safe, ETH, Transfer and 2. */
static const char *part_end(const char *part)
{
    enum letter first = letter_at(part);
    if (first == IDEOGRAPH)
        return g_utf8_next_char(part);

    const char *end = run_end(part, first);
    if (first != UPPER || letter_at(end) != LOWER)
        return end;
    const char *last_capital = g_utf8_prev_char(end);
    return last_capital == part ? run_end(end, LOWER) : last_capital;
}

static void visit_word(const char *start, const char *end, enum word_role role, word_visitor *visit,
                       void *data)
{
    if (end - start > LONGEST_WORD)
        return;

    char word[2 * LONGEST_WORD + 1]; /* a letter's lower case may take more bytes */
    char *next = word;
    for (const char *at = start; at < end; at = g_utf8_next_char(at)) {
        if ((guchar)*at >= 0x80)
            next += g_unichar_to_utf8(g_unichar_tolower(g_utf8_get_char(at)), next);
        else if (*at != '_')
            *next++ = g_ascii_tolower(*at);
    }
    *next = '\0';
    visit(word, role, data);
}

static void visit_identifier(const char *start, const char *end, word_visitor *visit, void *data)
{
    while (start < end && *start == '_')
        start++;
    while (start < end && end[-1] == '_')
        end--;
    if (start == end)
        return;

    bool is_number = letter_at(start) == DIGIT; /* 1e18 and 0xdeadBEEF have no parts */
    if (is_number || part_end(start) == end) {
        visit_word(start, end, WORD_ALONE, visit, data);
        return;
    }
    for (const char *part = start, *next; part < end; part = next) {
        next = part_end(part);
        if (*part != '_')
            visit_word(part, next, WORD_PART, visit, data);
    }
    visit_word(start, end, WORD_COMPOUND, visit, data);
}

void words_visit(const char *text, word_visitor *visit, void *data)
{
    while (*text) {
        const char *end = identifier_end(text);
        visit_identifier(text, end, visit, data);
        text = end > text ? end : g_utf8_next_char(text);
    }
}

static void append_word(const char *word, enum word_role role G_GNUC_UNUSED, void *words)
{
    g_string_append(words, word);
    g_string_append_c(words, ' ');
}

char *words_of(const char *text)
{
    GString *words = g_string_new(NULL);
    words_visit(text, append_word, words);
    return g_string_free(words, FALSE);
}

char *words_of_cues(const char *list)
{
    GString *words = g_string_new(NULL);
    for (const char *at = list; *at; at = g_utf8_next_char(at)) {
        if (*at == ',')
            g_string_append_c(words, ' ');
        else if (letter_at(at) > UNDERSCORE)
            g_string_append_unichar(words, g_unichar_tolower(g_utf8_get_char(at)));
    }
    return g_string_free(words, FALSE);
}
