#include "sys/arguments.h"

#include "sys/list.h"

GPtrArray *arguments_new(const char *first, ...)
{
    GPtrArray *words = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    va_list rest;
    va_start(rest, first);
    for (const char *word = first; word; word = va_arg(rest, const char *))
        arguments_add(words, word);
    va_end(rest);
    return words;
}

void arguments_add(GPtrArray *words, const char *word)
{
    g_ptr_array_add(words, g_strdup(word));
}

void arguments_add_all(GPtrArray *words, const GPtrArray *more)
{
    FOR_EACH (const char, word, more)
        arguments_add(words, word);
}
