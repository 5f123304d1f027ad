/* Owns the many small, interlinked objects of a tree or a graph, which all die together. */
#pragma once

#include <glib.h>

typedef struct pool Pool;

struct pool *pool_new(void);
void pool_free(struct pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

void *pool_alloc(struct pool *pool, size_t size); /* zeroed */
GPtrArray *pool_list(struct pool *pool);
const char *pool_text(struct pool *pool, const char *text, size_t length);
const char *pool_printf(struct pool *pool, const char *format, ...) G_GNUC_PRINTF(2, 3);
