#include "stream/stream.h"

#include "sys/file.h"
#include "sys/list.h"
#include "sys/options.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { BLOCK = 1 << 16, BAD_LINES_NAMED = 5 };

static GString *pending;     /* whole lines, not yet written */
static GPtrArray *successes; /* statuses that wait for the end */
static enum exit_code exit_code = EXIT_COMPLETE;

struct reader {
    int fd;
    char *name;
    GString *buffer;
    size_t start;     /* of the next line in the buffer */
    const char *line; /* behind the last record: in the buffer, or `failure` */
    char *failure;    /* the status that stands for the last bad line */
    bool exhausted;
    size_t line_number, bad_lines;
};

struct reader *reader_new(int fd, const char *name)
{
    struct reader *reader = g_new0(struct reader, 1);
    reader->fd = fd;
    reader->name = g_strdup(name ? name : "standard input");
    reader->buffer = g_string_new(NULL);
    reader->line = "";
    return reader;
}

void reader_free(struct reader *reader)
{
    if (!reader)
        return;
    g_string_free(reader->buffer, TRUE);
    g_free(reader->failure);
    g_free(reader->name);
    g_free(reader);
}

static void read_block(struct reader *reader)
{
    stream_flush(); /* so that what follows need not wait while this stage does */
    GString *buffer = g_string_erase(reader->buffer, 0, (gssize)reader->start);
    reader->start = 0;
    size_t held = buffer->len;
    g_string_set_size(buffer, held + BLOCK);
    ssize_t count = TEMP_FAILURE_RETRY(read(reader->fd, buffer->str + held, BLOCK));
    if (count < 0)
        die(EXIT_UNUSABLE, "%s cannot be read: %s", reader->name, g_strerror(errno));
    g_string_truncate(buffer, held + (size_t)count);
    reader->exhausted = count == 0;
}

/* PowerShell's > saves a stream as UTF-16. */
static void decode_utf16(struct reader *reader)
{
    GString *buffer = reader->buffer;
    if (!g_str_has_prefix(buffer->str, "\xFF\xFE") && !g_str_has_prefix(buffer->str, "\xFE\xFF"))
        return;
    while (!reader->exhausted && buffer->len < 16 * STREAM_LINE_LIMIT)
        read_block(reader);
    g_autofree char *text =
        g_convert(buffer->str, (gssize)buffer->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
    if (!text || !reader->exhausted)
        die(EXIT_UNUSABLE, "%s is damaged or very large UTF-16; save it as UTF-8", reader->name);
    g_string_assign(buffer, text);
}

/* Buffers the next line, or more of it than the limit allows, and returns its length. */
static size_t buffer_line(struct reader *reader)
{
    for (size_t searched = 0;; read_block(reader)) {
        if (reader->line_number == 0)
            decode_utf16(reader);
        const char *line = reader->buffer->str + reader->start;
        size_t held = reader->buffer->len - reader->start;
        const char *newline = memchr(line + searched, '\n', held - searched);
        if (newline)
            return (size_t)(newline - line) + 1;
        if (reader->exhausted || held > STREAM_LINE_LIMIT)
            return held;
        searched = held;
    }
}

/* NULL once enough bad lines have been named. */
static cJSON *bad_line(struct reader *reader, const char *problem)
{
    exit_code = EXIT_UNUSABLE;
    if (++reader->bad_lines > BAD_LINES_NAMED)
        return NULL;
    g_autofree char *reason = g_strdup_printf(
        "%s, line %zu: %s%s", reader->name, reader->line_number, problem,
        reader->bad_lines == BAD_LINES_NAMED ? "; further bad lines are not named" : "");
    complain("%s", reason);
    cJSON *failure = stage_failure_new(NO_TARGET, program_invocation_short_name, reason);
    g_free(reader->failure);
    reader->line = reader->failure = json_print(failure);
    return failure;
}

static size_t trimmed_length(const char *line, size_t length)
{
    while (length && g_ascii_isspace(line[length - 1]))
        length--;
    return length;
}

cJSON *reader_next(struct reader *reader)
{
    for (size_t length; (length = buffer_line(reader));) {
        char *line = reader->buffer->str + reader->start;
        reader->start += length;
        reader->line_number++;
        if (length > STREAM_LINE_LIMIT) {
            reader->exhausted = true;
            reader->start = reader->buffer->len;
            return bad_line(reader, "longer than the limit of 64 MiB, so reading stops here");
        }
        length = trimmed_length(line, length);
        if (!length)
            continue;
        line[length] = '\0'; /* over the line's own white space, or the end of the buffer */
        reader->line = line;
        g_autoptr(GError) error = NULL;
        cJSON *record = record_parse(line, length, &error);
        if (record || (record = bad_line(reader, error->message)))
            return record;
    }
    return NULL;
}

const char *reader_line(const struct reader *reader)
{
    return reader->line;
}

bool line_is_blank(const char *line, size_t length)
{
    return trimmed_length(line, length) == 0;
}

cJSON *record_parse(const char *line, size_t length, GError **error)
{
    if (memchr(line, '\0', length)) {
        fail(error, "not valid JSON (it holds a NUL byte)");
        return NULL;
    }
    g_autoptr(cJSON) record = json_parse(line, length, error);
    return record && record_check(record, error) ? g_steal_pointer(&record) : NULL;
}

GPtrArray *records_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
}

GPtrArray *stream_read_all(int fd, const char *name)
{
    g_autoptr(Reader) reader = reader_new(fd, name);
    GPtrArray *records = records_new();
    for (cJSON *record; (record = reader_next(reader));)
        g_ptr_array_add(records, record);
    return records;
}

static void lock_output(short type)
{
    TEMP_FAILURE_RETRY(fcntl(STDOUT_FILENO, F_SETLKW, &(struct flock){.l_type = type}));
}

void stream_flush(void)
{
    if (!pending || !pending->len)
        return;
    /* Commands that share a pipe, as under xargs -P, take turns, so their lines stay whole. */
    lock_output(F_WRLCK);
    bool written = fwrite(pending->str, pending->len, 1, stdout) == 1 && fflush(stdout) == 0;
    if (!written) {
        if (errno != EPIPE)
            complain("cannot write the output: %s", g_strerror(errno));
        g_string_truncate(pending, 0);
        exit(EXIT_INCOMPLETE);
    }
    lock_output(F_UNLCK);
    g_string_truncate(pending, 0);
}

static GString *output(void)
{
    if (!pending)
        pending = g_string_sized_new((gsize)2 * BLOCK);
    if (pending->len >= BLOCK)
        stream_flush();
    return pending;
}

void stream_write(const cJSON *record)
{
    json_print_line(output(), record);
}

void stream_write_all(const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records)
        stream_write(record);
}

void stream_write_bytes(const char *lines, size_t length)
{
    g_string_append_len(output(), lines, (gssize)length);
}

static void tell_failure(const cJSON *status)
{
    if (json_is(status, "target", NO_TARGET))
        complain("%s", json_text(status, "reason"));
    else
        complain("%s: %s", json_text(status, "target"), json_text(status, "reason"));
}

void stream_conclude(cJSON *status)
{
    bool is_supervised = setting(FAN_OUT_LISTENS), is_failure = status_is_failure(status);
    if (!successes)
        successes = records_new();
    if (!is_supervised && !is_failure) {
        g_ptr_array_add(successes, status);
        stream_flush();
        return;
    }

    stream_write(status);
    stream_flush();
    if (is_failure && exit_code == EXIT_COMPLETE)
        exit_code = EXIT_INCOMPLETE;
    if (!is_supervised)
        tell_failure(status);
    cJSON_Delete(status);
}

enum exit_code stream_close(void)
{
    if (successes)
        stream_write_all(successes);
    g_clear_pointer(&successes, g_ptr_array_unref);
    stream_flush();
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_INCOMPLETE, "cannot write the output: %s", g_strerror(errno));
    return exit_code;
}
