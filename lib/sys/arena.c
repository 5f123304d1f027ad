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

struct pool {
    char *free; /* the unused end of the last block */
    size_t room;
    GPtrArray *blocks, *lists;
    GStringChunk *texts;
};

struct pool *pool_new(void)
{
    struct pool *pool = g_new0(struct pool, 1);

    pool->blocks = g_ptr_array_new_with_free_func(g_free);
    pool->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    pool->texts = g_string_chunk_new(4096);
    return pool;
}

void pool_free(struct pool *pool)
{
    g_ptr_array_unref(pool->blocks);
    g_ptr_array_unref(pool->lists);
    g_string_chunk_free(pool->texts);
    g_free(pool);
}

void *pool_alloc(struct pool *pool, size_t size)
{
    if (size >= pool->room) {
        pool->room = MAX(size, BLOCK_SIZE);
        pool->free = g_malloc0(pool->room);
        g_ptr_array_add(pool->blocks, pool->free);
    }

    void *object = pool->free;
    size_t taken = MIN(pool->room, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    pool->free += taken;
    pool->room -= taken;
    return object;
}

GPtrArray *pool_list(struct pool *pool)
{
    GPtrArray *list = g_ptr_array_new();

    g_ptr_array_add(pool->lists, list);
    return list;
}

const char *pool_text(struct pool *pool, const char *text, size_t length)
{
    return g_string_chunk_insert_len(pool->texts, text, (gssize)length);
}

const char *pool_printf(struct pool *pool, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(pool->blocks, text);
    return text;
}
