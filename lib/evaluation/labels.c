/* Reads a file of labels. */
#include "evaluation/labels.h"

#include "solidity/source.h"
#include "sys/error.h"
#include "sys/file.h"

#include <stdlib.h>

#define LABELS_LIMIT (256 * MEGABYTE)
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

char *alert_key(const char *type, const char *file, int line)
{
    const struct source *source = source_cached(file);
    const struct span *function = source ? source_function_at(source, line) : NULL;
    g_autofree char *real = realpath(file, NULL);

    return g_strdup_printf("%s %d %s", type, function ? function->line : line, real ? real : file);
}

static void label_free(void *data)
{
    struct label *label = data;

    cJSON_Delete(label->record);
    g_free(label->file);
    g_ptr_array_unref(label->matches);
    g_free(label);
}

static char *site_path(const cJSON *site, const char *folder)
{
    const char *file = json_text(site, "file");

    if (g_path_is_absolute(file) || g_str_equal(folder, "."))
        return g_strdup(file);
    return g_build_filename(folder, file, NULL);
}

static bool add_site(struct label *label, const cJSON *site, const char *folder, GError **error)
{
    int first = json_int(site, "line_start");
    int last = json_get(site, "line_end") ? json_int(site, "line_end") : first;
    g_autofree char *path = site_path(site, folder);
    const cJSON *also;

    if (!json_string(site, "file") || first < 1 || last < first)
        return fail(error, "a label needs a file, and lines that run forward from line_start");

    const struct source *source = source_cached(path);
    if (!source)
        return fail(error, "cannot read %s (a label's path is relative to the labels)", path);
    if (first > source_line_count(source))
        return fail(error, "%s has no line %d", path, first);

    for (int line = first; line <= MIN(last, source_line_count(source)); line++) {
        g_ptr_array_add(label->matches, alert_key(label->type, path, line));
        cJSON_ArrayForEach (also, json_get(label->record, "also_types"))
            if (cJSON_IsString(also))
                g_ptr_array_add(label->matches, alert_key(also->valuestring, path, line));
    }
    return true;
}

static bool add_label(GPtrArray *labels, const char *line, const char *folder, GError **error)
{
    g_autoptr(cJSON) record = json_parse(line, strlen(line), error);
    const cJSON *site;

    if (!record)
        return false;
    if (!json_string(record, "type"))
        return fail(error, "a label needs a type");
    if (json_is(record, "type", "other"))
        return true;

    struct label *label = g_new0(struct label, 1);
    label->type = json_string(record, "type");
    label->file = site_path(record, folder);
    label->matches = g_ptr_array_new_with_free_func(g_free);
    label->record = g_steal_pointer(&record);
    g_ptr_array_add(labels, label);

    cJSON_ArrayForEach (site, json_get(label->record, "other_locations"))
        if (!add_site(label, site, folder, error))
            return false;
    return add_site(label, label->record, folder, error);
}

GPtrArray *labels_read(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read(path, LABELS_LIMIT, error);
    if (!text)
        return NULL;

    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(label_free);
    g_autofree char *folder = g_path_get_dirname(path);
    size_t mark = g_str_has_prefix(text->str, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_auto(GStrv) lines = g_strsplit(text->str + mark, "\n", -1);

    for (int i = 0; lines[i]; i++) {
        if (*g_strstrip(lines[i]) && !add_label(labels, lines[i], folder, error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return NULL;
        }
    }
    if (labels->len == 0) {
        fail(error, "%s has no label to score", path);
        return NULL;
    }
    return g_steal_pointer(&labels);
}
