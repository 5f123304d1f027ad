/* Databases as checked images: mapped to be read, and copied to be changed. */
#include "rag/index/database.h"

#include "sys/error.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

/* The checksum stands in the header's "application id", which SQLite leaves to its user. */
enum { CHECKSUM_START = 68, CHECKSUM_END = 72 };

static void check(sqlite3 *connection, int result)
{
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE)
        die(EXIT_INCOMPLETE, "the knowledge index failed: %s", sqlite3_errmsg(connection));
}

static guint32 checksum_of(const guchar *image, size_t size)
{
    uLong header = crc32_z(0, image, CHECKSUM_START);
    return (guint32)crc32_z(header, image + CHECKSUM_END, size - CHECKSUM_END);
}

static bool is_intact(GMappedFile *file)
{
    const guchar *image = (const guchar *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    if (size <= CHECKSUM_END)
        return false;
    guint32 checksum = checksum_of(image, size);
    return memcmp(image + CHECKSUM_START, &checksum, sizeof checksum) == 0;
}

static void load(struct database *database, void *image, size_t size, unsigned flags)
{
    sqlite3 *connection = database->connection;
    sqlite3_int64 bytes = (sqlite3_int64)size, no_limit = G_MAXINT64;
    check(connection, sqlite3_deserialize(connection, "main", image, bytes, bytes, flags));
    check(connection, sqlite3_file_control(connection, "main", SQLITE_FCNTL_SIZE_LIMIT, &no_limit));
}

static void load_editable(struct database *database, const void *image, size_t size)
{
    void *copy = sqlite3_malloc64(size + 1);
    if (!copy)
        die(EXIT_INCOMPLETE, "the knowledge index does not fit in memory");
    load(database, memcpy(copy, image, size), size,
         SQLITE_DESERIALIZE_RESIZEABLE | SQLITE_DESERIALIZE_FREEONCLOSE);
    database_run(database, "PRAGMA journal_mode = OFF", NULL);
    database_run(database, "PRAGMA temp_store = MEMORY", NULL);
}

void database_open(struct database *database, const char *path, const char *schema)
{
    int result = sqlite3_open_v2(":memory:", &database->connection,
                                 SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    check(database->connection, result);

    database->file = g_mapped_file_new(path, FALSE, NULL);
    if (database->file && is_intact(database->file)) {
        load(database, g_mapped_file_get_contents(database->file),
             g_mapped_file_get_length(database->file), SQLITE_DESERIALIZE_READONLY);
        return;
    }
    g_clear_pointer(&database->file, g_mapped_file_unref);
    load_editable(database, "", 0);
    check(database->connection, sqlite3_exec(database->connection, schema, NULL, NULL, NULL));
}

void database_close(struct database *database)
{
    g_clear_pointer(&database->connection, sqlite3_close);
    g_clear_pointer(&database->file, g_mapped_file_unref);
}

void database_edit(struct database *database)
{
    if (database->file)
        load_editable(database, g_mapped_file_get_contents(database->file),
                      g_mapped_file_get_length(database->file));
    g_clear_pointer(&database->file, g_mapped_file_unref);
}

bool database_save(struct database *database, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error, "%s: %s", folder, g_strerror(errno));

    sqlite3_int64 size = 0;
    guchar *image = sqlite3_serialize(database->connection, "main", &size, SQLITE_SERIALIZE_NOCOPY);
    guint32 checksum = checksum_of(image, (size_t)size);
    memcpy(image + CHECKSUM_START, &checksum, sizeof checksum);
    return g_file_set_contents_full(path, (const char *)image, size, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0600, error);
}

sqlite3_stmt *database_query(struct database *database, const char *sql, const char *const *texts)
{
    sqlite3_stmt *statement = NULL;
    check(database->connection,
          sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL));
    statement_bind(statement, texts);
    return statement;
}

void database_run(struct database *database, const char *sql, const char *const *texts)
{
    g_autoptr(sqlite3_stmt) statement = database_query(database, sql, texts);
    statement_next(statement);
}

void statement_bind(sqlite3_stmt *statement, const char *const *texts)
{
    sqlite3_reset(statement);
    for (int i = 0; texts && texts[i]; i++)
        check(sqlite3_db_handle(statement),
              sqlite3_bind_text(statement, i + 1, texts[i], -1, SQLITE_TRANSIENT));
}

bool statement_next(sqlite3_stmt *statement)
{
    int result = sqlite3_step(statement);
    check(sqlite3_db_handle(statement), result);
    return result == SQLITE_ROW;
}

const char *statement_text(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}
