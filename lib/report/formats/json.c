#include "report/formats/json.h"

#include "report/words/status.h"
#include "report/words/title.h"
#include "sys/list.h"

static cJSON *usage_new(const struct usage *usage)
{
    cJSON *object = cJSON_CreateObject();

    json_set_number(object, "requests", usage->requests);
    json_set_number(object, "cached_requests", usage->cached_requests);
    json_set_number(object, "input_tokens", usage->input_tokens);
    json_set_number(object, "cached_tokens", usage->cached_tokens);
    json_set_number(object, "output_tokens", usage->output_tokens);
    if (!usage->unpriced)
        json_set_number(object, "cost", usage->cost);
    return object;
}

static cJSON *summary_new(const struct report *report)
{
    cJSON *summary = cJSON_CreateObject();

    json_set_number(summary, "targets", report->coverage->targets->len);
    cJSON *live = json_set(summary, "live", cJSON_CreateObject());
    for (enum impact impact = IMPACT_CRITICAL; impact >= IMPACT_INFORMATIONAL; impact--)
        json_set_number(live, impact_name(impact), report->live[impact]);
    cJSON *folded = json_set(summary, "folded", cJSON_CreateObject());
    for (enum standing standing = STANDING_LIVE + 1; standing < STANDING_COUNT; standing++)
        json_set_number(folded, standing_name(standing), report->standings[standing]);
    if (report->compares || report->fixed->len > 0) {
        json_set_number(summary, "fixed", report->fixed->len);
        json_set_number(summary, "still_open", report->still_open->len);
    }
    json_set_number(summary, "failures", report->coverage->failures->len);
    json_set(summary, "usage", usage_new(&report->coverage->spent));
    json_set(summary, "estimated_usage", usage_new(&report->coverage->estimated));
    return summary;
}

static void add_item(GString *out, const cJSON *item)
{
    g_string_append(out, out->str[out->len - 1] == '[' ? "\n    " : ",\n    ");
    json_print_into(out, item);
}

static void add_kind(GString *out, const GPtrArray *records, enum kind kind)
{
    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == kind)
            add_item(out, record);
    }
}

static void add_titled(GString *out, const struct entry *entry)
{
    g_autofree char *title = say_title(entry);

    if (!json_get(entry->record, "title"))
        json_set_string(entry->record, "title", title);
    add_item(out, entry->record);
}

static void add_findings(GString *out, const struct report *report)
{
    FOR_EACH (const struct entry, entry, report->entries) {
        g_autofree char *certainty = say_certainty(entry);

        json_set_string(entry->record, "standing", standing_name(entry->standing));
        json_set_string(entry->record, "number", *entry->number ? entry->number : NULL);
        json_set_string(entry->record, "certainty", certainty);
        if (!*json_text(entry->record, "recommendation"))
            json_set_string(entry->record, "recommendation", entry->fix);
        add_titled(out, entry);
    }
}

void render_json(GString *out, const struct report *report)
{
    g_autoptr(cJSON) summary = summary_new(report);
    g_autofree char *summary_text = json_print(summary);

    g_string_append_printf(out,
                           "{\n  \"tool\": \"auditai\",\n  \"version\": \"" AUDITAI_VERSION "\",\n"
                           "  \"complete\": %s,\n  \"summary\": %s,\n  \"findings\": [",
                           coverage_is_complete(report->coverage) ? "true" : "false", summary_text);
    add_findings(out, report);
    g_string_append(out, "\n  ],\n  \"fixed\": [");
    FOR_EACH (const struct entry, entry, report->fixed)
        add_titled(out, entry);
    g_string_append(out, "\n  ],\n  \"targets\": [");
    add_kind(out, report->records, KIND_TARGET);
    g_string_append(out, "\n  ],\n  \"contexts\": [");
    add_kind(out, report->records, KIND_CONTEXT);
    g_string_append(out, "\n  ],\n  \"statuses\": [");
    add_kind(out, report->records, KIND_STATUS);
    add_kind(out, report->coverage->missing, KIND_STATUS);
    g_string_append(out, "\n  ]\n}\n");
}
