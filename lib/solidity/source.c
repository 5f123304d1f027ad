#include "solidity/source.h"

#include "solidity/outline.h"
#include "solidity/repair.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <stdlib.h>
#include <string.h>

static void span_free(void *data)
{
    struct span *span = data;
    g_free(span->name);
    g_free(span->signature);
    g_clear_pointer(&span->bases, g_ptr_array_unref);
    g_free(span);
}

static void import_path_free(void *data)
{
    struct import_path *import = data;
    g_free(import->path);
    g_free(import);
}

static GArray *find_line_starts(const char *text, size_t length)
{
    GArray *starts = g_array_new(false, false, sizeof(size_t));
    for (size_t start = 0; start < length; start = strchrnul(text + start, '\n') - text + 1)
        g_array_append_val(starts, start);
    return starts;
}

/* Takes the text. */
static void set_text(struct source *source, GString *text)
{
    source->length = text->len;
    source->text = g_string_free(text, false);
    source->line_start = find_line_starts(source->text, source->length);
    source->spans = g_ptr_array_new_with_free_func(span_free);
    source->contracts = g_ptr_array_new();
    source->functions = g_ptr_array_new();
    source->declaration_start = g_array_new(false, false, sizeof(size_t));
    source->import_paths = g_ptr_array_new_with_free_func(import_path_free);
    source->versions = range_any();
    outline_source(source);
}

static void free_text(struct source *source)
{
    g_free(source->text);
    g_array_unref(source->line_start);
    g_array_unref(source->declaration_start);
    g_ptr_array_unref(source->spans);
    g_ptr_array_unref(source->contracts);
    g_ptr_array_unref(source->functions);
    g_ptr_array_unref(source->import_paths);
    range_free(source->versions);
}

struct source *source_from_text(const char *path, const char *text, size_t length)
{
    struct source *source = g_new0(struct source, 1);
    source->path = g_strdup(path);
    source->imports = g_ptr_array_new();

    GString *repaired = repair_encoding(text, length);
    repair_code(repaired);
    set_text(source, repaired);
    return source;
}

struct source *source_read(const char *path, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, SOURCE_SIZE_LIMIT, error);
    return bytes ? source_from_text(path, bytes->str, bytes->len) : NULL;
}

void source_free(struct source *source)
{
    if (!source)
        return;
    free_text(source);
    g_ptr_array_unref(source->imports);
    g_free(source->path);
    g_free(source->name);
    g_free(source->problem);
    g_free(source);
}

static void append_string_literal(GString *text, const char *value)
{
    g_string_append_c(text, '"');
    for (const char *at = value; *at; at++) {
        if (g_ascii_isprint(*at) && *at != '"' && *at != '\\')
            g_string_append_c(text, *at);
        else
            g_string_append_printf(text, "\\x%02x", (guchar)*at);
    }
    g_string_append_c(text, '"');
}

void source_redirect_imports(struct source *source, const char *const *paths)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint count = source->import_paths->len;
    g_autofree int *growths = g_new0(int, count);
    size_t copied = 0;
    for (guint i = 0; i < count; i++) {
        const struct import_path *import = source->import_paths->pdata[i];
        if (!paths[i] || strcmp(paths[i], import->path) == 0)
            continue;
        g_string_append_len(text, source->text + copied, (gssize)(import->start - copied));
        for (size_t at = import->start; at < import->end; at++) {
            if (source->text[at] == '\n')
                g_string_append_c(text, '\n');
        }
        size_t start = text->len;
        append_string_literal(text, paths[i]);
        growths[i] = (int)(text->len - start) - (int)(import->end - import->start);
        copied = import->end;
    }
    if (copied == 0)
        return;
    g_string_append(text, source->text + copied);
    free_text(source);
    set_text(source, g_steal_pointer(&text));
    for (guint i = 0; i < MIN(count, source->import_paths->len); i++)
        ((struct import_path *)source->import_paths->pdata[i])->growth = growths[i];
}

const struct source *source_cached(const char *path)
{
    static GHashTable *sources;
    static GMutex lock;

    g_mutex_lock(&lock);
    if (!sources)
        sources = g_hash_table_new(g_str_hash, g_str_equal);
    void *source;
    if (!g_hash_table_lookup_extended(sources, path, NULL, &source)) {
        source = source_read(path, NULL);
        g_hash_table_insert(sources, g_strdup(path), source);
    }
    g_mutex_unlock(&lock);
    return source;
}

int source_line_count(const struct source *source)
{
    return (int)source->line_start->len;
}

int source_line_at(const struct source *source, size_t offset)
{
    int low = 1, high = source_line_count(source);
    while (low < high) {
        int middle = low + (high - low + 1) / 2;
        if (g_array_index(source->line_start, size_t, middle - 1) <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static size_t line_start(const struct source *source, int line)
{
    return g_array_index(source->line_start, size_t, line - 1);
}

int source_column_at(const struct source *source, size_t offset)
{
    int line = source_line_at(source, offset);
    int column = (int)(offset - (source->length ? line_start(source, line) : 0)) + 1;
    FOR_EACH (const struct import_path, import, source->import_paths) {
        if (import->line == line && import->end <= offset)
            column -= import->growth;
    }
    return MAX(column, 1);
}

size_t source_offset_at(const struct source *source, int line, int column)
{
    size_t start = line_start(source, line);
    size_t end = line < source_line_count(source) ? line_start(source, line + 1) : source->length;
    return MIN(start + (size_t)MAX(column, 1), end) - 1;
}

char *source_line(const struct source *source, int line)
{
    if (line < 1 || line > source_line_count(source))
        return NULL;
    const char *start = source->text + line_start(source, line);
    return g_strndup(start, strchrnul(start, '\n') - start);
}

/* Spans of one kind never nest. Of several on one line, the first is taken. */
static const struct span *span_at(const GPtrArray *spans, int line)
{
    struct span *const *span = (struct span *const *)spans->pdata;
    guint low = 0, high = spans->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (span[middle]->end_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low < spans->len && span[low]->line <= line ? span[low] : NULL;
}

const struct span *source_function_at(const struct source *source, int line)
{
    return span_at(source->functions, line);
}

const struct span *source_contract_at(const struct source *source, int line)
{
    return span_at(source->contracts, line);
}

static int against_span(const void *offset, const void *item)
{
    const struct span *span = *(const struct span *const *)item;
    size_t at = *(const size_t *)offset;
    return at < span->start ? -1 : at >= span->end;
}

static const struct span *span_around(const GPtrArray *spans, size_t offset)
{
    const struct span *const *found =
        spans->len ? bsearch(&offset, spans->pdata, spans->len, sizeof(void *), against_span)
                   : NULL;
    return found ? *found : NULL;
}

const struct span *source_function_around(const struct source *source, size_t offset)
{
    return span_around(source->functions, offset);
}

const struct span *source_contract_around(const struct source *source, size_t offset)
{
    return span_around(source->contracts, offset);
}
