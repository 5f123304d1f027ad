#include "llm/reply/model_finding.h"

#include "llm/abridge.h"
#include "llm/reply/ground.h"
#include "llm/reply/reply.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

enum { NAME_CHARACTERS = 80, MOST_RELATED = 6 };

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

static void add_evidence(cJSON *finding, struct place place, const char *note)
{
    cJSON *evidence = json_get(finding, "evidence"), *line = cJSON_CreateObject();

    json_set_string(line, "file", place.source->path);
    json_set_number(line, "line", place.line);
    json_set_string(line, "note", note);
    cJSON_AddItemToArray(evidence ? evidence : json_set(finding, "evidence", cJSON_CreateArray()),
                         line);
}

static int related_count(const cJSON *entry)
{
    const cJSON *related = reply_field(entry, "related");

    return cJSON_IsArray(related) ? MIN(cJSON_GetArraySize(related), MOST_RELATED) : 0;
}

static const cJSON *related_item(const cJSON *entry, int index)
{
    return cJSON_GetArrayItem(reply_field(entry, "related"), index);
}

/* It exists only if its quote is in the source. */
static struct place related_place(const cJSON *item, const struct target *target)
{
    g_autofree char *quote = quote_of(item);
    struct stated_location said = stated_location_of(item, quote);

    return *quote ? ground(target, &said) : (struct place){0};
}

/* A missing check shows only beside the place that makes it. */
static void add_related(cJSON *finding, const cJSON *entry, const struct target *target)
{
    for (int i = 0; i < related_count(entry); i++) {
        struct place place = related_place(related_item(entry, i), target);

        if (place.exists)
            add_evidence(finding, place, reply_text(related_item(entry, i), "note"));
    }
}

/* A bug in an imported library is that of the audited code which the model says takes part. */
static struct place place_of_user(const cJSON *entry, const struct target *target)
{
    for (int i = 0; i < related_count(entry); i++) {
        struct place place = related_place(related_item(entry, i), target);

        if (place.exists && place.source->audited)
            return place;
    }
    return (struct place){0};
}

static bool inherits(const struct target *target, const struct span *heir, const char *name,
                     GHashTable *tried)
{
    FOR_EACH (char, base, heir->bases) {
        if (g_str_equal(base, name))
            return true;
        if (!g_hash_table_add(tried, base))
            continue;
        FOR_EACH (const struct source, source, target->sources)
            FOR_EACH (const struct span, contract, source->contracts)
                if (g_str_equal(contract->name, base) && inherits(target, contract, name, tried))
                    return true;
    }
    return false;
}

/* A bug in an imported base is the bug of the audited contract that inherits it. */
static struct place place_of_heir(const struct target *target, const struct span *base)
{
    FOR_EACH (const struct source, source, target->sources)
        FOR_EACH (const struct span, heir, source->contracts) {
            g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);

            if (source->audited && inherits(target, heir, base->name, tried))
                return (struct place){source, heir->line, heir->line, true, .contract = heir};
        }
    return (struct place){0};
}

cJSON *model_finding_record(const cJSON *entry, const struct target *target, const char *family,
                            const char *class)
{
    g_autofree char *quote = quote_of(entry);
    struct stated_location said = stated_location_of(entry, quote);
    struct place quoted = ground(target, &said);
    bool is_imported = quoted.source && !quoted.source->audited;
    struct place heir =
        is_imported && quoted.contract ? place_of_heir(target, quoted.contract) : (struct place){0};
    struct place place = heir.source ? heir : is_imported ? place_of_user(entry, target) : quoted;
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
    if (is_imported)
        add_evidence(finding, quoted,
                     heir.source ? "the contract inherits this code" : "the fault is in this code");
    add_related(finding, entry, target);
    return finding;
}

static bool same_field(const cJSON *a, const cJSON *b, const char *key)
{
    const cJSON *first = json_get(a, key), *second = json_get(b, key);
    return first == second || cJSON_Compare(first, second, true);
}

/* All that a contract inherits is reported at its heading, so only the quote tells those apart. */
static bool same_place(const cJSON *a, const cJSON *b)
{
    return same_field(a, b, "location") &&
           (finding_location(a).function || same_field(a, b, "quote"));
}

void findings_add_new(GPtrArray *findings, guint earlier, cJSON *finding)
{
    for (guint i = 0; i < findings->len; i++) {
        const cJSON *known = findings->pdata[i];

        if (same_field(known, finding, "type") && same_place(known, finding) &&
            same_field(known, finding, "impact") && same_field(known, finding, "grounded") &&
            (i < earlier || same_field(known, finding, "description"))) {
            cJSON_Delete(finding);
            return;
        }
    }
    g_ptr_array_add(findings, finding);
}
