/* NDJSON in and out.
 *
 * A line that is no valid record is named on stderr and read as a failed status in its place, so
 * the other records survive and no later stage can call the audit clean. */
#pragma once

#include "stream/record.h"
#include "sys/error.h"

#include <stdio.h>

#define STREAM_LINE_LIMIT ((size_t)64 << 20)

/* The variable by which fan-out tells its engines that it passes their failures on. */
#define FAN_OUT_LISTENS "AUDITAI_FAN_OUT"

typedef struct reader Reader;

/* `name` is for messages; NULL means standard input. */
struct reader *reader_new(int fd, const char *name);
void reader_free(struct reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

/* The next record, which the caller owns, or NULL at the end. */
cJSON *reader_next(struct reader *reader);

/* The text of the last record, without white space at its end. It lasts until the next is read. */
const char *reader_line(const struct reader *reader);

/* Every record, in a list that owns them. */
GPtrArray *stream_read_all(int fd, const char *name);

/* An empty list that owns its records. */
GPtrArray *records_new(void);

/* One line as a checked record. */
cJSON *record_parse(const char *line, size_t length, GError **error);
bool line_is_blank(const char *line, size_t length);

/* These write to stdout, and die if it is full. */
void stream_write(const cJSON *record);
void stream_write_all(const GPtrArray *records);
void stream_write_bytes(const char *lines, size_t length);
void stream_flush(void);

/* Takes a status that this command made. A failure is written at once, and decides the result of
 * stream_close. Unless fan-out is listening, it is told on stderr too, and other statuses wait for
 * stream_close: a command that is killed halfway must not seem to have finished. */
void stream_conclude(cJSON *status);

/* Flushes, and gives the exit code: 2 after a bad line, 3 after concluding a failure, else 0. */
enum exit_code stream_close(void);
