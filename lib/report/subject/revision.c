/* The checkout is untrusted, and `git status` would run its filters and its file monitor. So git is
 * asked only to read HEAD and its tree, and the files are compared here. */
#include "report/subject/revision.h"

#include "solidity/checkout/git.h"
#include "solidity/path.h"
#include "solidity/source.h"
#include "stream/record.h"
#include "sys/file.h"
#include "sys/list.h"

enum { SHA1_DIGITS = 40 };

struct head {
    char *commit;      /* NULL if git could not tell */
    GHashTable *blobs; /* path -> hash */
};

static struct head *head_read(const char *checkout)
{
    struct head head = {git_commit(checkout, "HEAD", NULL),
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(GPtrArray) tree = head.commit ? git_tree(checkout, head.commit, NULL) : NULL;

    if (tree)
        FOR_EACH (const struct git_entry, entry, tree)
            g_hash_table_insert(head.blobs, g_strdup(entry->path), g_strdup(entry->object));
    return g_memdup2(&head, sizeof head);
}

static void head_free(void *data)
{
    struct head *head = data;

    g_free(head->commit);
    g_hash_table_unref(head->blobs);
    g_free(head);
}

static bool is_blob(const GString *text, const char *hash)
{
    g_autoptr(GChecksum) sum =
        g_checksum_new(strlen(hash) == SHA1_DIGITS ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256);
    g_autofree char *header = g_strdup_printf("blob %zu", text->len);

    g_checksum_update(sum, (const guchar *)header, (gssize)strlen(header) + 1);
    g_checksum_update(sum, (const guchar *)text->str, (gssize)text->len);
    return g_str_equal(g_checksum_get_string(sum), hash);
}

/* Git may have changed the line endings as it checked the file out. */
static bool is_unchanged(const char *path, const char *hash)
{
    g_autoptr(GString) text = file_read(path, SOURCE_SIZE_LIMIT, NULL);

    return text && (is_blob(text, hash) ||
                    (g_string_replace(text, "\r\n", "\n", 0) && is_blob(text, hash)));
}

static bool is_in_submodule(const char *path, const char *checkout)
{
    g_autofree char *own = checkout_around(path);

    return g_strcmp0(own, checkout) != 0;
}

/* A project that merely lies under a checkout, with no file in it, has no commit. */
static void stamp(cJSON *target, const char *checkout, const struct head *head)
{
    g_autoptr(cJSON) uncommitted = cJSON_CreateArray();
    const cJSON *file;
    bool is_tracked = false;

    cJSON_ArrayForEach (file, json_get(target, "files")) {
        g_autofree char *path = cJSON_IsString(file) ? path_real(file->valuestring) : NULL;
        const char *name = path ? path_within(path, checkout) : NULL;
        const char *hash = name ? g_hash_table_lookup(head->blobs, name) : NULL;

        is_tracked |= hash != NULL;
        if (hash ? !is_unchanged(path, hash) : name && !is_in_submodule(path, checkout))
            json_append_string(uncommitted, file->valuestring);
    }
    if (!is_tracked)
        return;
    json_set_string(target, "commit", head->commit);
    if (uncommitted->child)
        json_set(target, "uncommitted", g_steal_pointer(&uncommitted));
}

void revision_stamp(const GPtrArray *records)
{
    g_autoptr(GHashTable) heads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, head_free);

    FOR_EACH (cJSON, record, records) {
        if (record_kind(record) != KIND_TARGET || json_get(record, "commit"))
            continue;
        g_autofree char *path = path_real(json_text(record, "target"));
        g_autofree char *checkout = path ? checkout_around(path) : NULL;

        if (!checkout)
            continue;
        if (!g_hash_table_contains(heads, checkout))
            g_hash_table_insert(heads, g_strdup(checkout), head_read(checkout));
        stamp(record, checkout, g_hash_table_lookup(heads, checkout));
    }
}
