#include "consensus/merge.h"

#include "consensus/context.h"
#include "consensus/group.h"
#include "consensus/heirs.h"
#include "consensus/retelling.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "sys/list.h"

enum { FINDINGS_PER_SLICE = 2048, MOST_THREADS = 4 };

struct waiting {
    struct identity identity;
    const char *line;
    bool is_merged, may_be_retold;
    const GPtrArray *heirs; /* what the sources say that it affects, or NULL */
};

struct merger {
    GPtrArray *records; /* all but the findings */
    GArray *findings;   /* of struct waiting */
    GStringChunk *lines;
    GPtrArray *heir_lists;
    GHashTable *contexts; /* NULL until all is added */
    guint records_given, findings_given;
};

Merger *merger_new(void)
{
    Merger *merger = g_new0(Merger, 1);
    merger->records = records_new();
    merger->findings = g_array_new(FALSE, FALSE, sizeof(struct waiting));
    merger->lines = g_string_chunk_new(1 << 20);
    merger->heir_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    return merger;
}

void merger_free(Merger *merger)
{
    g_clear_pointer(&merger->contexts, g_hash_table_unref);
    g_ptr_array_unref(merger->records);
    g_array_unref(merger->findings);
    g_string_chunk_free(merger->lines);
    g_ptr_array_unref(merger->heir_lists);
    g_free(merger);
}

void merger_add(Merger *merger, cJSON *record, const char *line)
{
    if (record_kind(record) != KIND_FINDING) {
        g_ptr_array_add(merger->records, record);
        return;
    }
    struct waiting finding = {finding_identity(record), g_string_chunk_insert(merger->lines, line),
                              finding_is_merged(record), may_be_retold(record)};
    g_array_append_val(merger->findings, finding);
    cJSON_Delete(record);
}

static int compare_text(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

static int by_identity(const void *left, const void *right)
{
    const struct identity *a = left, *b = right;
    int order = compare_text(a->target, b->target);
    if (!order)
        order = compare_text(a->path, b->path);
    if (!order)
        order = COMPARE(a->line, b->line);
    if (!order)
        order = strcmp(a->id, b->id);
    return order ? order : strcmp(a->type, b->type);
}

static int by_kind_and_target(const void *left, const void *right)
{
    const cJSON *a = *(const cJSON *const *)left, *b = *(const cJSON *const *)right;
    int order = COMPARE(record_kind(a), record_kind(b));
    if (!order)
        order = strcmp(json_text(a, "target"), json_text(b, "target"));
    return order ? order : json_compare(a, b);
}

/* A record of an unknown kind may be repeated on purpose. */
static void drop_repeats(GPtrArray *sorted)
{
    guint kept = 0;
    for (guint i = 0; i < sorted->len; i++) {
        cJSON *record = g_steal_pointer(&sorted->pdata[i]);
        if (kept && record_kind(record) != KIND_OTHER &&
            json_compare(sorted->pdata[kept - 1], record) == 0)
            cJSON_Delete(record);
        else
            sorted->pdata[kept++] = record;
    }
    g_ptr_array_set_size(sorted, (gint)kept);
}

/* Target records come first and in the order of their names, so the search goes on from `*next`. */
static struct target *target_named(const GPtrArray *records, guint *next, const char *name)
{
    for (; *next < records->len && record_kind(records->pdata[*next]) == KIND_TARGET; ++*next) {
        int order = strcmp(json_text(records->pdata[*next], "target"), name);
        if (order == 0)
            return target_from_record(records->pdata[*next]);
        if (order > 0)
            break;
    }
    return target_resolve(name, &(struct choices){0});
}

/* The findings are in order, so each target is read once, and only if a finding needs it. */
static void find_heirs(Merger *merger)
{
    g_autoptr(Heirs) heirs = NULL;
    const struct waiting *last = NULL;
    guint next_record = 0;
    for (guint i = 0; i < merger->findings->len; i++) {
        struct waiting *finding = &g_array_index(merger->findings, struct waiting, i);
        const struct identity *at = &finding->identity;
        if (finding->is_merged || !at->contract)
            continue;
        if (!last || compare_text(last->identity.target, at->target) != 0) {
            g_clear_pointer(&heirs, heirs_free);
            heirs = heirs_new(target_named(merger->records, &next_record, at->target));
        } else if (last->identity.contract == at->contract &&
                   last->identity.function == at->function) {
            finding->heirs = last->heirs;
            continue;
        }
        GPtrArray *list = heirs_running(heirs, at->path, at->contract, at->function);
        if (list)
            g_ptr_array_add(merger->heir_lists, list);
        finding->heirs = list;
        last = finding;
    }
}

/* Makes one record of the findings with the first one's identity, and steps past them. */
static cJSON *merge_group(const struct waiting **next, const struct waiting *end)
{
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    const struct identity *identity = &(*next)->identity;
    const GPtrArray *heirs = NULL;

    for (; *next < end && by_identity(identity, *next) == 0; ++*next) {
        g_ptr_array_add(group, json_parse((*next)->line, strlen((*next)->line), NULL));
        heirs = heirs ? heirs : (*next)->heirs;
    }
    return group_merge((cJSON **)group->pdata, group->len, identity, heirs);
}

/* Merges the models' findings on one target ahead of the rest, and joins those that tell one bug.
 * Adds what is left of all findings to `kept`, and gives the first of the next target. */
static const struct waiting *join_in_target(Merger *merger, const struct waiting *next,
                                            const struct waiting *end, GArray *kept)
{
    g_autoptr(GPtrArray) findings = records_new(), firsts = g_ptr_array_new();

    for (const char *target = next->identity.target;
         next < end && compare_text(next->identity.target, target) == 0;) {
        const struct waiting *first = next;
        bool has_model = false;

        for (; next < end && by_identity(first, next) == 0; next++)
            has_model |= next->may_be_retold;
        if (has_model) {
            g_ptr_array_add(firsts, (void *)first);
            g_ptr_array_add(findings, merge_group(&first, end));
        } else {
            g_array_append_vals(kept, first, next - first);
        }
    }
    retellings_join(findings);
    for (guint i = 0; i < findings->len; i++) {
        if (!findings->pdata[i])
            continue;
        g_autofree char *line = json_print(findings->pdata[i]);
        struct waiting merged = *(const struct waiting *)firsts->pdata[i];
        merged.line = g_string_chunk_insert(merger->lines, line);
        g_array_append_val(kept, merged);
    }
    return next;
}

static void join_retellings(Merger *merger)
{
    g_autoptr(GArray) all = g_steal_pointer(&merger->findings);

    merger->findings = g_array_sized_new(FALSE, FALSE, sizeof(struct waiting), all->len);
    if (!all->len)
        return;
    const struct waiting *next = &g_array_index(all, struct waiting, 0), *end = next + all->len;
    while (next < end)
        next = join_in_target(merger, next, end, merger->findings);
    g_array_sort(merger->findings, by_identity);
}

static void put_in_order(Merger *merger)
{
    g_array_sort(merger->findings, by_identity);
    g_ptr_array_sort(merger->records, by_kind_and_target);
    drop_repeats(merger->records);
    find_heirs(merger);
    join_retellings(merger);
    merger->contexts = contexts_index(merger->records);
}

/* Whole groups of findings, which one thread turns into lines. */
struct slice {
    const struct waiting *next, *end;
    GHashTable *contexts;
    GThread *thread;
};

static void merge_slice(struct slice *slice, GString *lines)
{
    while (slice->next < slice->end) {
        const struct identity *identity = &slice->next->identity;
        g_autoptr(cJSON) merged = merge_group(&slice->next, slice->end);

        contexts_attach(slice->contexts, merged, identity);
        json_print_line(lines, merged);
    }
}

static void *merge_slice_apart(void *slice)
{
    GString *lines = g_string_new(NULL);
    merge_slice(slice, lines);
    return lines;
}

static guint findings_left(const Merger *merger)
{
    return merger->findings->len - merger->findings_given;
}

static struct slice cut_slice(Merger *merger)
{
    const struct waiting *first =
        &g_array_index(merger->findings, struct waiting, merger->findings_given);
    guint left = findings_left(merger), count = MIN(left, FINDINGS_PER_SLICE);
    while (count < left && by_identity(&first[count - 1], &first[count]) == 0)
        count++;
    merger->findings_given += count;
    return (struct slice){first, first + count, merger->contexts};
}

/* The first slice is this thread's own, so a stream of the usual size starts no other. */
static void merge_some_findings(Merger *merger, GString *lines)
{
    struct slice slices[MOST_THREADS] = {cut_slice(merger)};
    guint count = 1;
    for (; count < MIN(g_get_num_processors(), MOST_THREADS) && findings_left(merger); count++) {
        slices[count] = cut_slice(merger);
        slices[count].thread = g_thread_new("merge", merge_slice_apart, &slices[count]);
    }
    merge_slice(&slices[0], lines);
    for (guint i = 1; i < count; i++) {
        g_autoptr(GString) theirs = g_thread_join(slices[i].thread);
        g_string_append_len(lines, theirs->str, (gssize)theirs->len);
    }
}

bool merger_next(Merger *merger, GString *lines)
{
    if (!merger->contexts)
        put_in_order(merger);
    const GPtrArray *records = merger->records;
    const cJSON *next =
        merger->records_given < records->len ? records->pdata[merger->records_given] : NULL;

    g_string_truncate(lines, 0);
    if (findings_left(merger) && (!next || record_kind(next) > KIND_FINDING))
        merge_some_findings(merger, lines);
    else if (next)
        json_print_line(lines, records->pdata[merger->records_given++]);
    return lines->len > 0;
}
