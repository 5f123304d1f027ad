/* Results kept under the hash of all that they depend on. The cache is only ever a shortcut:
 * a damaged entry is a miss, and a failed write costs one warning. */
#pragma once

#include <glib.h>

/* A key is g_checksum_get_string() of its parts, added in order. */
GChecksum *key_new(const char *purpose);
void key_add(GChecksum *key, const char *text);
void key_add_bytes(GChecksum *key, const void *data, size_t length);

/* Stands for a large file, such as a program, by its size and time of change. */
void key_add_stamp(GChecksum *key, const char *path);

GString *cache_get(const char *key);
void cache_put(const char *key, const char *data, size_t length);

/* Waits until no other process is making this entry. Look in the cache again afterwards. */
int cache_lock(const char *key);
void cache_unlock(int lock);

/* The bytes that entries hold, and the limit past which the least recently used ones go. */
guint64 cache_size(void);
guint64 cache_limit(void);

/* Removes what AuditAI put there: the entries, and the folders "index", "staged" and "batch". */
void cache_clear(void);
