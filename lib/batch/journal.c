#include "batch/journal.h"

#include "sys/sealed.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEPT_SECONDS = 7 * 24 * 3600 };

bool journal_is_key(const char *text)
{
    return strlen(text) == KEY_LENGTH && strspn(text, "0123456789abcdef") == KEY_LENGTH;
}

GString *journal_get(const char *journal, const char *key)
{
    g_autofree char *path = g_build_filename(journal, key, NULL);
    return sealed_read(path);
}

bool journal_put(const char *journal, const char *key, const GString *stream)
{
    g_autofree char *path = g_build_filename(journal, key, NULL);
    return sealed_write(path, stream->str, stream->len);
}

void journal_forget(const char *journal, const char *key)
{
    g_autofree char *path = g_build_filename(journal, key, NULL);
    unlink(path);
}

void journal_expire(const char *journal)
{
    g_autoptr(GDir) listing = g_dir_open(journal, 0, NULL);
    for (const char *key; listing && (key = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(journal, key, NULL);
        struct stat about;
        if (journal_is_key(key) && stat(path, &about) == 0 &&
            about.st_mtime < time(NULL) - KEPT_SECONDS)
            unlink(path);
    }
}
