/* Owns the many small, interlinked objects of a tree or a graph, which all die together. */
#pragma once

#include <glib.h>

typedef struct arena Arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

void *arena_alloc(struct arena *arena, size_t size); /* zeroed */
GPtrArray *arena_list(struct arena *arena);
const char *arena_text(struct arena *arena, const char *text, size_t length);
const char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
