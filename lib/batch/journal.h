/* Remembers each finished audit of a batch, under the hash of its sources and settings.
 *
 * Journal entries stay for a week, outside the cache's size limit: a large batch would otherwise
 * push out its own first results before it is resumed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { KEY_LENGTH = 64 };

bool journal_is_key(const char *text);

/* A journal is a folder. */
GString *journal_get(const char *journal, const char *key);
bool journal_put(const char *journal, const char *key, const GString *stream);
void journal_forget(const char *journal, const char *key);

/* Removes the entries that have not been used for a week. */
void journal_expire(const char *journal);
