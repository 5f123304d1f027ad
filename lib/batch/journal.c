#include "batch/journal.h"

#include "solidity/target.h"
#include "sys/cache.h"

#include "sys/list.h"
#include "sys/paths.h"
#include "sys/sealed.h"
#include "toolchain/install.h"
#include "toolchain/solc.h"

#include <glob.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { KEPT_SECONDS = 7 * 24 * 3600 };

/* Stands for the product and the tools it finds, so that a change to them audits everything afresh.
 */
static void *stamp_product(void *unused G_GNUC_UNUSED)
{
    static const char *const patterns[] = {"bin/*", "lib/toolchain/*", "lib/data/*", "lib/data/*/*",
                                           "lib/data/*/*/*"};
    g_autoptr(GChecksum) stamp = key_new("product");
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *pattern = product_path(patterns[i]);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++)
            key_add_stamp(stamp, found.gl_pathv[j]);
        globfree(&found);
    }
    const GPtrArray *compilers = solc_all();
    FOR_EACH (const struct solc, solc, compilers)
        solc_add_to_key(solc, stamp);
    g_autofree char *aderyn = tool_on_path("aderyn");
    key_add_stamp(stamp, aderyn ? aderyn : "");
    return g_strdup(g_checksum_get_string(stamp));
}

char *journal_key(const cJSON *record, const char *settings)
{
    static GOnce product = G_ONCE_INIT;
    g_autoptr(GChecksum) key = key_new("batch");
    key_add(key, g_once(&product, stamp_product, NULL));
    key_add(key, settings);

    g_autofree char *line = json_print(record);
    g_autoptr(Target) target = target_from_record(record);
    key_add(key, line);
    target_add_to_key(target, key);
    return g_strdup(g_checksum_get_string(key));
}

bool journal_is_key(const char *text)
{
    return strlen(text) == KEY_LENGTH && strspn(text, "0123456789abcdef") == KEY_LENGTH;
}

GString *journal_get(const char *journal, const char *key)
{
    g_autofree char *path = g_build_filename(journal, key, NULL);
    return sealed_read(path);
}

bool journal_has(const char *journal, const char *key)
{
    g_autoptr(GString) stream = journal_get(journal, key);
    return stream != NULL;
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
