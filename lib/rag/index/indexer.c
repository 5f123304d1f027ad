/* Writing the index. index.c reads it. */
#include "rag/index/indexer.h"

#include "rag/document.h"
#include "rag/index/index_file.h"
#include "rag/words.h"
#include "sys/cache.h"
#include "sys/list.h"

/* Change it with the schema, or with how text is split into passages and words. */
#define INDEX_VERSION "1"

/* Vectors cost time and money, so they are saved along the way, and kept by their passage's
 * digest to outlive a renamed file or an edit elsewhere in it. */
enum { VECTORS_AT_ONCE = 256, SECONDS_BETWEEN_SAVES = 15 };

static const char schema[] =
    "CREATE TABLE finished (fingerprint TEXT);"
    "CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT, problem TEXT) WITHOUT ROWID;"
    "CREATE TABLE passages (id INTEGER PRIMARY KEY, path TEXT, line INTEGER, title TEXT,"
    "    type TEXT, impact TEXT, swc TEXT, cwe TEXT, cues TEXT, digest TEXT, size INTEGER,"
    "    text TEXT);"
    "CREATE INDEX catalogue ON passages (path, line, type, impact, size, digest);"
    "CREATE TABLE vectors (digest TEXT PRIMARY KEY, vector BLOB);"
    "CREATE VIRTUAL TABLE terms USING fts5 (title, text, cues, content = '', columnsize = 0,"
    "    tokenize = 'porter unicode61');";

#define TERMS_OF_PASSAGE "id, words(title), words(text), cues(cues || ',' || swc || ',' || cwe)"

static void split_into_words(sqlite3_context *context, int count G_GNUC_UNUSED,
                             sqlite3_value **values)
{
    char *(*split)(const char *) = sqlite3_user_data(context);
    sqlite3_result_text(context, split((const char *)sqlite3_value_text(values[0])), -1, g_free);
}

static void add_passage(sqlite3_stmt *insert, const struct passage *passage)
{
    g_autofree char *line = g_strdup_printf("%d", passage->line);
    g_autofree char *whole = g_strconcat(passage->title, "\n", passage->text, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_MD5, whole, -1);
    statement_bind(insert,
                   TEXTS(passage->path, line, passage->title, passage->type, passage->impact,
                         passage->swc, passage->cwe, passage->cues, digest, passage->text));
    statement_next(insert);
}

/* Returns why the file cannot be used, or NULL. */
static char *add_file(sqlite3_stmt *insert, const struct corpus *corpus, const char *within)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_build_filename(corpus->path, within, NULL);
    g_autoptr(GString) bytes = file_read(path, DOCUMENT_LIMIT, &error);
    if (!bytes)
        return g_strdup(error->message);
    g_autoptr(GPtrArray) passages = document_passages(within, bytes->str, bytes->len);
    if (!passages)
        return g_strdup_printf("%s is not a text file", path);
    FOR_EACH (const struct passage, passage, passages)
        add_passage(insert, passage);
    return NULL;
}

/* Forgets the files that changed or went, and returns the paths of the others. */
static GHashTable *remove_stale_files(struct database *database, const struct corpus *corpus)
{
    GHashTable *current = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(sqlite3_stmt) files = database_query(database, "SELECT path, stamp FROM files", NULL);
    g_autoptr(sqlite3_stmt) forget =
        database_query(database, "DELETE FROM files WHERE path = ?", NULL);
    while (statement_next(files)) {
        const char *path = statement_text(files, 0);
        if (g_strcmp0(g_hash_table_lookup(corpus->stamps, path), statement_text(files, 1)) == 0) {
            g_hash_table_add(current, g_strdup(path));
        } else {
            statement_bind(forget, TEXTS(path));
            statement_next(forget);
        }
    }

#define STALE                                                                                      \
    " FROM passages WHERE id IN (SELECT id FROM passages INDEXED BY catalogue"                     \
    "    WHERE path NOT IN (SELECT path FROM files))"
    database_run(database,
                 "INSERT INTO terms (terms, rowid, title, text, cues)"
                 " SELECT 'delete', " TERMS_OF_PASSAGE STALE,
                 NULL);
    database_run(database, "DELETE" STALE, NULL);
    return current;
}

static char *last_passage_id(struct database *database)
{
    g_autoptr(sqlite3_stmt) last =
        database_query(database, "SELECT ifnull(max(id), 0) FROM passages", NULL);
    statement_next(last);
    return g_strdup(statement_text(last, 0));
}

static void add_new_files(struct database *database, const struct corpus *corpus,
                          GHashTable *current)
{
    g_autofree char *last_id = last_passage_id(database);
    g_autoptr(sqlite3_stmt) note =
        database_query(database, "INSERT INTO files VALUES (?, ?, ?)", NULL);
    g_autoptr(sqlite3_stmt) insert = database_query(
        database, "INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, length(?10), ?10)",
        NULL);

    GHashTableIter files;
    g_hash_table_iter_init(&files, corpus->stamps);
    for (char *path, *stamp; g_hash_table_iter_next(&files, (void **)&path, (void **)&stamp);) {
        if (g_hash_table_contains(current, path))
            continue;
        g_autofree char *problem = add_file(insert, corpus, path);
        statement_bind(note, TEXTS(path, stamp, problem ? problem : ""));
        statement_next(note);
    }
    database_run(database,
                 "INSERT INTO terms (rowid, title, text, cues)"
                 " SELECT " TERMS_OF_PASSAGE " FROM passages WHERE id > ?",
                 TEXTS(last_id));
}

static void update_passages(struct database *database, const struct corpus *corpus)
{
    sqlite3_create_function(database->connection, "words", 1, SQLITE_UTF8, words_of,
                            split_into_words, NULL, NULL);
    sqlite3_create_function(database->connection, "cues", 1, SQLITE_UTF8, words_of_cues,
                            split_into_words, NULL, NULL);
    database_run(database, "BEGIN", NULL);
    database_run(database, "DELETE FROM finished", NULL);
    g_autoptr(GHashTable) current = remove_stale_files(database, corpus);
    add_new_files(database, corpus, current);
    database_run(database, "DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM passages)",
                 NULL);
    database_run(database, "COMMIT", NULL);
}

/* Returns whether any were added. */
static bool add_some_vectors(struct database *database, struct embedder *embedder)
{
    g_autoptr(GPtrArray) digests = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(sqlite3_stmt) lacking =
        database_query(database,
                       "SELECT digest, title || char(10) || text FROM passages INDEXED BY catalogue"
                       " WHERE digest NOT IN (SELECT digest FROM vectors) ORDER BY path, line",
                       NULL);
    while (texts->len < VECTORS_AT_ONCE && statement_next(lacking)) {
        g_ptr_array_add(digests, g_strdup(statement_text(lacking, 0)));
        g_ptr_array_add(texts, g_strdup(statement_text(lacking, 1)));
    }
    sqlite3_reset(lacking);

    g_autoptr(GPtrArray) vectors = embed(embedder, texts);
    g_autoptr(sqlite3_stmt) insert =
        database_query(database, "REPLACE INTO vectors VALUES (?, ?)", NULL);
    for (guint i = 0; i < vectors->len; i++) {
        gsize size;
        const void *floats = g_bytes_get_data(vectors->pdata[i], &size);
        statement_bind(insert, TEXTS(digests->pdata[i]));
        sqlite3_bind_blob(insert, 2, floats, (int)size, SQLITE_TRANSIENT);
        statement_next(insert);
    }
    return vectors->len > 0;
}

static void update(struct database *database, const char *path, const struct corpus *corpus,
                   struct embedder *embedder)
{
    database_edit(database);
    update_passages(database, corpus);
    g_autoptr(GTimer) unsaved = g_timer_new();
    while (embedder && add_some_vectors(database, embedder)) {
        if (g_timer_elapsed(unsaved, NULL) > SECONDS_BETWEEN_SAVES) {
            index_file_save(database, path);
            g_timer_start(unsaved);
        }
    }
    if (!embedder || !embedder->failure)
        database_run(database, "INSERT INTO finished VALUES (?)", TEXTS(corpus->fingerprint));
    index_file_save(database, path);
}

static bool is_current(struct database *database, const struct corpus *corpus)
{
    g_autoptr(sqlite3_stmt) finished = database_query(
        database, "SELECT 1 FROM finished WHERE fingerprint = ?", TEXTS(corpus->fingerprint));
    return statement_next(finished);
}

void indexer_open(struct database *database, const struct corpus *corpus, struct embedder *embedder)
{
    g_autofree char *path = index_file_path(corpus->path, embedder, INDEX_VERSION);
    index_file_touch(path);
    database_open(database, path, schema);
    if (is_current(database, corpus))
        return;

    /* Whoever held the lock has probably just done the same work. */
    database_close(database);
    int lock = cache_lock(path);
    database_open(database, path, schema);
    if (!is_current(database, corpus))
        update(database, path, corpus, embedder);
    cache_unlock(lock);
}
