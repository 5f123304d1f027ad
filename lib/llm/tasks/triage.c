#include "llm/tasks/triage.h"

#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/reply/model_finding.h"
#include "llm/reply/verdict.h"
#include "llm/tasks/target_records.h"
#include "stream/stream.h"
#include "sys/list.h"

#define FAMILY "triager"

enum {
    LARGEST_BATCH = 40,   /* findings per prompt; the reply must have room for a reason each */
    FINDING_TOKENS = 400, /* at most, for one description */
};

/* Findings on one part that share a prompt, where they are numbered from 1. */
struct batch {
    GPtrArray *findings;
    GString *text;
};

static bool is_experts(const cJSON *record, const void *unused G_GNUC_UNUSED)
{
    return (json_is(record, "family", "expert1") || json_is(record, "family", "expert2")) &&
           !finding_reproduction(record);
}

static bool any_expert(const struct target_records *group, enum state state)
{
    FOR_EACH (const cJSON, status, group->statuses)
        if (is_experts(status, NULL) && status_state(status) == state)
            return true;
    return false;
}

static void ask_batch(struct inquiry *inquiry, const struct part *part, const char *brief,
                      struct batch *batch)
{
    g_autofree char *fenced = prompt_fence("CLAIMS", batch->text->str);
    g_autofree char *task = g_strconcat(fenced, "\n", brief, NULL);
    g_autofree char *label = g_strdup_printf("the triage of %u finding%s", batch->findings->len,
                                             batch->findings->len == 1 ? "" : "s");

    g_ptr_array_extend(inquiry_ask(inquiry, part, task, label), batch->findings, NULL, NULL);
    g_ptr_array_set_size(batch->findings, 0);
    g_string_truncate(batch->text, 0);
}

static void ask_about_part(struct inquiry *inquiry, const struct part *part, const char *brief,
                           const GPtrArray *findings)
{
    int room = inquiry->task_room - tokens_in(brief);
    struct batch batch = {g_ptr_array_new(), g_string_new(NULL)};

    FOR_EACH (cJSON, finding, findings) {
        g_autofree char *text = target_records_describe(inquiry->data, finding, FINDING_TOKENS);
        if (batch.findings->len == LARGEST_BATCH ||
            (batch.findings->len && tokens_in(batch.text->str) + tokens_in(text) > room))
            ask_batch(inquiry, part, brief, &batch);
        g_ptr_array_add(batch.findings, finding);
        g_string_append_printf(batch.text, "Finding %u: %s", batch.findings->len, text);
    }
    ask_batch(inquiry, part, brief, &batch);
    g_ptr_array_unref(batch.findings);
    g_string_free(batch.text, true);
}

static void plan(struct inquiry *inquiry)
{
    const struct target_records *group = inquiry->data;
    g_autofree char *brief = prompt_read("triage", NULL);
    g_autoptr(GHashTable) by_part =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (cJSON, finding, group->findings) {
        g_autofree char *why = NULL, *label = finding_label(finding);
        const struct part *part = target_records_part_for(group, inquiry, finding, &why);

        if (!part) {
            inquiry_forgo(inquiry, why, label);
            continue;
        }
        if (!g_hash_table_contains(by_part, part))
            g_hash_table_insert(by_part, (void *)part, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_part, part), finding);
    }

    /* A dry run cannot know what the experts will find, so it expects something in each part. */
    bool expects_more = chat_is_dry_run(inquiry->chat) && !group->findings->len;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    FOR_EACH (const struct part, part, inquiry->listing->parts) {
        const GPtrArray *findings = g_hash_table_lookup(by_part, part);
        if (findings || expects_more)
            ask_about_part(inquiry, part, brief, findings ? findings : none);
    }
}

static void apply(const struct question *question, GPtrArray *confirmed)
{
    const GPtrArray *findings = question->subjects;

    for (guint i = 0; i < findings->len; i++) {
        cJSON *finding = findings->pdata[i];
        const cJSON *judgement = verdict_numbered(question->answer, (int)i + 1);
        enum verdict verdict = verdict_of(judgement);
        g_autofree char *reason = g_strconcat("triager: ", verdict_reason(judgement), NULL);

        /* What was saved from a failed reply may confirm a finding, but not hide one. */
        if (verdict == VERDICT_FALSE_POSITIVE && !question->failure) {
            json_set_bool(finding, "verified", false);
            json_set_string(finding, "verification_reason", reason);
        } else if (verdict == VERDICT_TRUE_POSITIVE) {
            cJSON *own = cJSON_Duplicate(finding, true);
            json_set_string(own, "family", FAMILY);
            json_set_string(own, "verification_reason", reason);
            findings_add_new(confirmed, confirmed->len, own);
        } else if (question->answer && !judgement) {
            json_set_string(finding, "verification_reason", "triager: gave no verdict");
        }
    }
}

static cJSON *finish(const struct chat *chat, const struct target_records *group, GPtrArray *added)
{
    if (!chat)
        return status_new(group->name, FAMILY, STATE_SKIPPED, NO_ENDPOINT);
    if (!group->inquiry && !any_expert(group, STATE_OK))
        return status_new(group->name, FAMILY, STATE_SKIPPED, "no expert finished");
    if (!group->inquiry)
        return status_new(group->name, FAMILY, STATE_OK, NULL);

    GPtrArray *confirmed = records_new();
    inquiry_finish(group->inquiry);
    FOR_EACH (const struct question, question, group->inquiry->questions)
        apply(question, confirmed);
    g_ptr_array_extend_and_steal(added, confirmed);
    return inquiry_status(group->inquiry, FAMILY);
}

void triage(struct chat *chat, GPtrArray *records, bool keep_targets)
{
    g_autoptr(GPtrArray) groups = records_by_target(records, is_experts, NULL);
    g_autoptr(GPtrArray) added = records_new();
    g_autoptr(GPtrArray) statuses = g_ptr_array_new();
    g_autoptr(GPtrArray) kept = g_ptr_array_new();

    FOR_EACH (struct target_records, group, groups)
        if (chat && (group->findings->len || chat_is_dry_run(chat)))
            target_records_inquire(group, chat, SHAPE_VERDICTS, plan);
    FOR_EACH (const struct target_records, group, groups)
        g_ptr_array_add(statuses, finish(chat, group, added));

    FOR_EACH (cJSON, record, records)
        if (keep_targets || record_kind(record) != KIND_TARGET)
            g_ptr_array_add(kept, record);
    write_statuses_last(kept, added);
    FOR_EACH (cJSON, status, statuses)
        stream_conclude(status);
}
