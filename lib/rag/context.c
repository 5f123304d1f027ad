/* Naming a passage, and giving it a type when its author did not. */
#include "rag/context.h"

#include "stream/taxonomy.h"

#include <math.h>
#include <string.h>

enum { TEXT_BYTES = 4000 };

/* About what one telling word in a title earns. A report that matches no entry so well gets no
 * type, and so is attached to no finding. */
static const float LEAST_RESEMBLANCE = 6;

static const char *type_of_nearest_entry(const struct passage *passage, struct index *bundled)
{
    g_autoptr(Query) query = query_from_report(passage->title, passage->text);
    g_autofree float *scores = g_new(float, bundled->count + 1);
    index_score(bundled, query, scores);

    const char *type = NULL;
    float best = LEAST_RESEMBLANCE;
    for (guint i = 0; i < bundled->count; i++) {
        if (scores[i] > best) {
            best = scores[i];
            type = bundled->items[i].type;
        }
    }
    return type;
}

static const struct bug_type *type_of(const struct passage *passage, struct index *bundled)
{
    g_autofree char *stated = taxonomy_type_spelled(passage->type);
    const struct bug_type *type = taxonomy_type(stated);
    if (type)
        return type;
    const char *nearest = type_of_nearest_entry(passage, bundled);
    return nearest ? taxonomy_type(nearest) : NULL;
}

/* "reentrancy/read-only" for an entry; for a report, a path that opens it, as "audits/a.md#L40". */
static char *id_of(const struct passage *passage, const struct index *index, bool is_bundled)
{
    g_autofree char *name =
        is_bundled ? g_strndup(passage->path, strrchr(passage->path, '.') - passage->path)
                   : g_build_filename(index->corpus->path, passage->path, NULL);
    return passage->line > 1 ? g_strdup_printf("%s#L%d", name, passage->line)
                             : g_steal_pointer(&name);
}

/* Front matter has the last word, and says "none" for a bug that a registry does not list. */
static const char *registry_id(const char *stated, const char *pattern, const char *of_type)
{
    if (!*stated)
        return of_type;
    return g_regex_match_simple(pattern, stated, 0, 0) ? stated : NULL;
}

static void shorten(char *text, bool drops_snippets)
{
    char *end = drops_snippets ? strstr(text, "\n## Vulnerable\n") : NULL;
    if (!end)
        g_utf8_validate_len(text, strnlen(text, TEXT_BYTES), (const char **)&end);
    *end = '\0';
    g_strchomp(text);
}

cJSON *context_new(const char *target, const struct hit *hit, struct index *bundled, bool whole)
{
    g_autoptr(Passage) passage = index_passage(hit->index, hit->item);
    g_autofree char *id = id_of(passage, hit->index, hit->index == bundled);
    const struct bug_type *type = type_of(passage, bundled);
    shorten(passage->text, !whole && hit->index == bundled);

    cJSON *context = cJSON_CreateObject();
    json_set_string(context, "kind", "context");
    json_set_string(context, "target", target);
    json_set_string(context, "id", id);
    json_set_string(context, "type", type ? type->name : NULL);
    json_set_string(context, "title", *passage->title ? passage->title : id);
    json_set_string(context, "swc",
                    registry_id(passage->swc, "^SWC-[0-9]{3}$", type ? type->swc : NULL));
    json_set_string(context, "cwe",
                    registry_id(passage->cwe, "^CWE-[0-9]+$", type ? type->cwe : NULL));
    json_set_number(context, "score", round(hit->standing * 100.0) / 100);
    json_set_string(context, "text", *passage->text ? passage->text : NULL);
    return context;
}
