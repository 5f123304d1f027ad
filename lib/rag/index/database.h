/* An SQLite database whose file is only ever replaced whole, and carries its own checksum.
 * Readers need no lock, a killed writer spoils nothing, and damage shows before the first query.
 * What can still fail is memory, so these calls die instead of returning errors. */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

struct database {
    sqlite3 *connection;
    GMappedFile *file; /* NULL once it is editable */
};

/* Opens the file for reading, or if it is missing or damaged, an empty database with `schema`. */
void database_open(struct database *database, const char *path, const char *schema);
void database_close(struct database *database);

/* Moves it into memory, where it can be changed. */
void database_edit(struct database *database);
bool database_save(struct database *database, const char *path, GError **error);

/* `texts` are the statement's parameters, followed by NULL. They are copied. */
sqlite3_stmt *database_query(struct database *database, const char *sql, const char *const *texts);
void database_run(struct database *database, const char *sql, const char *const *texts);
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Starts a statement over, with new parameters. */
void statement_bind(sqlite3_stmt *statement, const char *const *texts);

/* Whether there is another row. */
bool statement_next(sqlite3_stmt *statement);
const char *statement_text(sqlite3_stmt *statement, int column);
