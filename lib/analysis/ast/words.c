#include "analysis/ast/words.h"

#include <glib.h>
#include <string.h>

bool word_among(const char *word, const char *words)
{
    size_t length = strlen(word);

    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

bool name_has_word(const char *name, const char *words)
{
    for (const char *start = name, *end; *start; start = MAX(end, start + 1)) {
        for (end = start; g_ascii_isupper(*end);)
            end++;
        if (end - start > 1 && g_ascii_islower(*end))
            end--; /* in ETHOut, the O begins the next word */
        else
            while (g_ascii_islower(*end))
                end++;

        g_autofree char *word = g_ascii_strdown(start, end - start);
        if (word_among(word, words))
            return true;
    }
    return false;
}
