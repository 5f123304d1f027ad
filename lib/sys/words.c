#include "sys/words.h"

#include "sys/list.h"

GPtrArray *words_new(const char *first, ...)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    va_list rest;
    va_start(rest, first);
    for (const char *word = first; word; word = va_arg(rest, const char *))
        words_add(words, word);
    va_end(rest);
    return words;
}

void words_add(GPtrArray *words, const char *word)
{
    g_ptr_array_add(words, g_strdup(word));
}

void words_add_all(GPtrArray *words, const GPtrArray *more)
{
    FOR_EACH (const char, word, more)
        words_add(words, word);
}
