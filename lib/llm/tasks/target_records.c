#include "llm/tasks/target_records.h"

#include "llm/abridge.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"

enum { NAME_CHARACTERS = 100, NOTE_CHARACTERS = 200, MOST_NOTES = 8 };

static void target_records_free(void *item)
{
    struct target_records *group = item;

    g_clear_pointer(&group->inquiry, inquiry_free);
    g_clear_pointer(&group->target, target_free);
    g_clear_pointer(&group->reviews, g_ptr_array_unref);
    g_ptr_array_unref(group->findings);
    g_ptr_array_unref(group->contexts);
    g_ptr_array_unref(group->statuses);
    g_free(group);
}

/* Engines finish in any order, and a prompt that followed it would miss the cache. */
static int by_place(const void *a, const void *b)
{
    const cJSON *first = *(const cJSON *const *)a, *second = *(const cJSON *const *)b;
    struct location here = finding_location(first), there = finding_location(second);
    int order = g_strcmp0(here.file, there.file);

    order = order ? order : COMPARE(here.line, there.line);
    order = order ? order : COMPARE(here.column, there.column);
    return order ? order : strcmp(json_text(first, "family"), json_text(second, "family"));
}

static struct target_records *target_records_new(const char *name)
{
    struct target_records *group = g_new0(struct target_records, 1);

    group->name = g_intern_string(name); /* it may outlive the record */
    group->findings = g_ptr_array_new();
    group->contexts = g_ptr_array_new();
    group->statuses = g_ptr_array_new();
    return group;
}

GPtrArray *records_by_target(const GPtrArray *records, finding_test *wanted, const void *data)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(target_records_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (cJSON, record, records) {
        enum kind kind = record_kind(record);
        if (kind == KIND_OTHER || (kind == KIND_STATUS && !status_votes(record)))
            continue;

        const char *name = json_text(record, "target");
        struct target_records *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = target_records_new(name);
            g_hash_table_insert(by_name, (char *)name, group);
            g_ptr_array_add(groups, group);
        }
        if (kind == KIND_TARGET)
            group->record = record;
        else if (kind == KIND_CONTEXT)
            g_ptr_array_add(group->contexts, record);
        else if (kind == KIND_STATUS)
            g_ptr_array_add(group->statuses, record);
        else if (wanted(record, data))
            g_ptr_array_add(group->findings, record);
    }
    FOR_EACH (struct target_records, group, groups)
        g_ptr_array_sort(group->findings, by_place);
    return groups;
}

void target_records_inquire(struct target_records *group, struct chat *chat, enum shape shape,
                            inquiry_plan *plan)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();

    if (group->record)
        g_ptr_array_add(records, (cJSON *)group->record);
    group->target = target_in_stream(records, group->name);
    group->inquiry = inquiry_start((struct inquiry){chat, group->target, shape, plan, group});
}

bool target_records_await_models(const struct target_records *group)
{
    FOR_EACH (const cJSON, status, group->statuses) {
        const cJSON *usage = json_get(status, "usage");
        if (status_is_failure(status) && cJSON_IsTrue(json_get(usage, "estimated")))
            return true;
    }
    return false;
}

/* Only the target's own sources: a finding's path must not draw another file into a prompt. */
static const struct source *source_at(const struct target *target, const char *path)
{
    FOR_EACH (const struct source, source, target->sources)
        if (g_str_equal(source->path, path))
            return source;

    g_autofree char *wanted = g_canonicalize_filename(path, NULL);
    FOR_EACH (const struct source, source, target->sources) {
        g_autofree char *known = g_canonicalize_filename(source->path, NULL);
        if (g_str_equal(known, wanted))
            return source;
    }
    return NULL;
}

const struct part *target_records_part_for(const struct target_records *group,
                                           const struct inquiry *inquiry, const cJSON *finding,
                                           char **why)
{
    struct location location = finding_location(finding);
    const struct source *source = source_at(group->target, location.file);

    if (group->target->problem) {
        *why = g_strdup(group->target->problem);
        return NULL;
    }
    if (!source || !source->audited) {
        *why = g_strdup("the code is not among the audited files");
        return NULL;
    }

    int line = MIN(location.line, source_line_count(source));
    const struct part *part = listing_part_at(inquiry->listing, source, line);
    if (!part)
        *why = inquiry_too_large(inquiry);
    return part;
}

static void add_line(GString *text, const char *lead, int line, const char *words, int characters)
{
    g_autofree char *shown = abridge(words, characters);
    g_string_append_printf(text, "%s line %d: %s\n", lead, line, shown);
}

/* Where functions share a line, only the finding knows which one it means. */
static const char *function_of(const struct source *source, struct location at)
{
    const struct span *first = source ? source_function_at(source, at.line) : NULL;

    return !first ? NULL : first->end_line == at.line && at.function ? at.function : first->name;
}

char *target_records_describe(const struct target_records *group, const cJSON *finding, int room)
{
    struct location location = finding_location(finding);
    const struct source *source = source_at(group->target, location.file);
    const char *function = function_of(source, location);
    g_autofree char *type = abridge(json_text(finding, "type"), NAME_CHARACTERS);
    GString *text = g_string_new(NULL);
    const cJSON *item;

    g_string_append_printf(text, "%s, %s impact, in %s", type, json_text(finding, "impact"),
                           source ? source->name : "another file");
    if (function) {
        g_autofree char *name = abridge(function, NAME_CHARACTERS);
        g_string_append_printf(text, ", function %s", name);
    }
    g_string_append_c(text, '\n');

    /* A merged finding stands for several claims, and falls only if all of them do. */
    const cJSON *sources = json_get(finding, "sources");
    int characters = MAX(2 * room / MAX(cJSON_GetArraySize(sources), 1), NOTE_CHARACTERS);
    cJSON_ArrayForEach (item, sources)
        add_line(text, "Claim about", json_int(item, "line"), json_text(item, "description"),
                 characters);
    if (!cJSON_GetArraySize(sources))
        add_line(text, "Claim about", location.line, json_text(finding, "description"), characters);

    int notes = 0;
    cJSON_ArrayForEach (item, json_get(finding, "evidence")) {
        if (notes++ == MOST_NOTES || text->len >= 2 * (size_t)room)
            break;
        const char *file = json_text(item, "file");
        const struct source *other = *file ? source_at(group->target, file) : NULL;
        g_autofree char *lead = other && other != source
                                    ? g_strdup_printf("Evidence in %s at", other->name)
                                    : g_strdup("Evidence at");
        add_line(text, lead, json_int(item, "line"), json_text(item, "note"), NOTE_CHARACTERS);
    }
    return g_string_free(text, false);
}

char *finding_label(const cJSON *finding)
{
    struct location location = finding_location(finding);
    return g_strdup_printf("%s at %s:%d", json_text(finding, "type"), location.file, location.line);
}

void write_statuses_last(const GPtrArray *records, const GPtrArray *added)
{
    FOR_EACH (const cJSON, record, records)
        if (record_kind(record) != KIND_STATUS)
            stream_write(record);
    if (added)
        stream_write_all(added);
    FOR_EACH (const cJSON, record, records)
        if (record_kind(record) == KIND_STATUS)
            stream_write(record);
}
