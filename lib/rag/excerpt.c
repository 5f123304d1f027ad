/* Querying function by function keeps one function's call and another's write from looking like
 * one bug, and tells merge where each context belongs. */
#include "rag/excerpt.h"

#include "sys/list.h"

GArray *excerpts_of(const struct target *target)
{
    GArray *excerpts = g_array_new(FALSE, FALSE, sizeof(struct excerpt));
    FOR_EACH (const struct source, source, target->sources) {
        if (!source->audited)
            continue;
        FOR_EACH (const struct span, span, source->spans) {
            if (span->kind == SPAN_FUNCTION && source->text[span->end - 1] != ';')
                g_array_append_vals(excerpts, &(struct excerpt){source, span}, 1);
        }
        g_array_append_vals(excerpts, &(struct excerpt){source}, 1);
    }
    return excerpts;
}

static GString *text_outside_functions(const struct source *source)
{
    GString *text = g_string_new(NULL);
    size_t start = 0;
    FOR_EACH (const struct span, span, source->spans) {
        if (span->kind == SPAN_FUNCTION && span->start >= start) {
            g_string_append_len(text, source->text + start, (gssize)(span->start - start));
            start = span->end;
        }
    }
    return g_string_append(text, source->text + start);
}

struct query *excerpt_query(const struct excerpt *excerpt)
{
    const struct source *source = excerpt->source;
    const struct span *function = excerpt->function;
    if (function) {
        bool wraps = range_lowest(source->versions) < VERSION(0, 8, 0);
        return query_from_code(source->text + function->start, function->end - function->start,
                               wraps);
    }
    g_autoptr(GString) text = text_outside_functions(source);
    return query_from_code(text->str, text->len, false);
}

cJSON *excerpt_location(const struct excerpt *excerpt)
{
    const struct span *function = excerpt->function;
    if (!function)
        return NULL;
    cJSON *location = cJSON_CreateObject();
    json_set_string(location, "file", excerpt->source->path);
    json_set_number(location, "line", function->line);
    json_set_number(location, "end_line", function->end_line);
    json_set_string(location, "contract", function->contract ? function->contract->name : NULL);
    json_set_string(location, "function", function->name);
    return location;
}
