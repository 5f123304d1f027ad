#include "sys/arena.h"

#include <glib.h>
#include <stdalign.h>
#include <stddef.h>

#define ALIGNMENT alignof(max_align_t)

/* Under AddressSanitizer each object is a block of its own, so that an overrun is seen. */
#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 64 << 10 };
#endif

struct arena {
    char *free; /* the unused end of the last block */
    size_t room;
    GPtrArray *blocks, *lists;
    GStringChunk *texts;
};

struct arena *arena_new(void)
{
    struct arena *arena = g_new0(struct arena, 1);

    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    arena->texts = g_string_chunk_new(4096);
    return arena;
}

void arena_free(struct arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->lists);
    g_string_chunk_free(arena->texts);
    g_free(arena);
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size >= arena->room) {
        arena->room = MAX(size, BLOCK_SIZE);
        arena->free = g_malloc0(arena->room);
        g_ptr_array_add(arena->blocks, arena->free);
    }

    void *object = arena->free;
    size_t taken = MIN(arena->room, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    arena->free += taken;
    arena->room -= taken;
    return object;
}

GPtrArray *arena_list(struct arena *arena)
{
    GPtrArray *list = g_ptr_array_new();

    g_ptr_array_add(arena->lists, list);
    return list;
}

const char *arena_text(struct arena *arena, const char *text, size_t length)
{
    return g_string_chunk_insert_len(arena->texts, text, (gssize)length);
}

const char *arena_printf(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(arena->blocks, text);
    return text;
}
