#include "llm/reply/model_finding.h"

#include "llm/abridge.h"
#include "llm/reply/ground.h"
#include "llm/reply/reply.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

enum { NAME_CHARACTERS = 80 };

/* Some models give it as a list of lines. */
static char *quote_of(const cJSON *entry)
{
    static const char names[] = "quote code snippet";
    GString *quote = g_string_new(reply_text(entry, names));
    const cJSON *line;

    cJSON_ArrayForEach (line, reply_field(entry, names))
        if (cJSON_IsString(line))
            g_string_append_printf(quote, "%s%s", quote->len ? "\n" : "", line->valuestring);
    return g_string_free(quote, false);
}

static struct stated_location stated_location_of(const cJSON *entry, const char *quote)
{
    const cJSON *nested = reply_field(entry, "location");
    const cJSON *location = cJSON_IsObject(nested) ? nested : entry;

    return (struct stated_location){
        .file = reply_text(location, "file path filename"),
        .function = reply_text(location, "function function_name"),
        .line = reply_number(location, "line lines line_number start_line"),
        .quote = quote,
    };
}

/* Asked about one class, a model that coins a name means that class. */
static char *type_for(const char *words, const char *class)
{
    g_autofree char *type = taxonomy_type_spelled(words);

    if (class && !taxonomy_type(type))
        return g_strdup(class);
    return g_steal_pointer(&type);
}

/* Audit reports say in words what the "impact" is, and give the level as "severity". */
static enum impact impact_of(const cJSON *entry)
{
    enum impact impact = taxonomy_impact_spelled(reply_text(entry, "severity"));
    if (impact == IMPACT_UNKNOWN)
        impact = taxonomy_impact_spelled(reply_text(entry, "impact"));
    return impact == IMPACT_UNKNOWN ? IMPACT_MEDIUM : impact;
}

static const char *name_of(const struct span *span)
{
    return span ? span->name : NULL;
}

cJSON *model_finding_record(const cJSON *entry, const struct target *target, const char *family,
                            const char *class)
{
    g_autofree char *quote = quote_of(entry);
    struct stated_location said = stated_location_of(entry, quote);
    struct place place = ground(target, &said);
    if (!place.source || !place.source->audited)
        return NULL;

    g_autofree char *words = abridge(reply_text(entry, "type category title"), NAME_CHARACTERS);
    g_autofree char *type = type_for(words, class);
    const char *description = reply_text(entry, "description title");
    const char *recommendation = reply_text(entry, "recommendation fix");

    cJSON *finding = finding_new(&(struct finding){
        .target = target->name,
        .family = family,
        .check = *words ? words : type,
        .type = type,
        .impact = impact_of(entry),
        .location = {place.source->path, place.line, place.end_line, name_of(place.contract),
                     name_of(place.function), place.column},
        .description = *description ? description : "The model gave no description.",
        .recommendation = *recommendation ? recommendation : NULL,
    });
    if (*said.quote)
        json_set_string(finding, "quote", said.quote);
    if (*said.quote || !place.exists)
        json_set_bool(finding, "grounded", place.exists);
    return finding;
}

static bool same_field(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_get(a, key), *second = json_get(b, key);
    return first == second || cJSON_Compare(first, second, true);
}

void findings_add_new(GPtrArray *findings, guint earlier, cJSON *finding)
{
    for (guint i = 0; i < findings->len; i++) {
        const cJSON *known = findings->pdata[i];

        if (same_field(known, finding, "type") && same_field(known, finding, "location") &&
            same_field(known, finding, "impact") && same_field(known, finding, "grounded") &&
            (i < earlier || same_field(known, finding, "description"))) {
            cJSON_Delete(finding);
            return;
        }
    }
    g_ptr_array_add(findings, finding);
}
