#include "analysis/words.h"

#include <string.h>

bool word_among(const char *word, const char *words)
{
    size_t length = strlen(word);

    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}
