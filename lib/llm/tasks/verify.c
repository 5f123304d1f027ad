#include "llm/tasks/verify.h"

#include "llm/abridge.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/reply/verdict.h"
#include "llm/tasks/target_records.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <unistd.h>

#define FAMILY "verify"

enum {
    MOST_NOTES = 3,
    NOTE_CHARACTERS = 4000,
    SHORTEST_NOTE = 400,
    CHARACTERS_PER_TOKEN = 3,
    NAME_CHARACTERS = 200,
};

static bool deserves_check(const cJSON *finding, const void *least)
{
    return finding_impact(finding) >= *(const enum impact *)least &&
           !finding_is_rejected(finding) && !cJSON_IsFalse(json_get(finding, "grounded"));
}

/* The contexts that merge attached, or in a stream that was never merged, those of its type. */
static GPtrArray *notes_on(const struct target_records *group, const cJSON *finding)
{
    GPtrArray *notes = g_ptr_array_new();
    const cJSON *attached = json_get(finding, "rag_sources"), *source;

    cJSON_ArrayForEach (source, attached)
        FOR_EACH (cJSON, context, group->contexts)
            if (json_is(context, "id", json_text(source, "id")))
                g_ptr_array_add(notes, context);
    if (!notes->len)
        FOR_EACH (cJSON, context, group->contexts)
            if (json_is(context, "type", json_text(finding, "type")))
                g_ptr_array_add(notes, context);
    return notes;
}

/* Fences as many notes as have room, and leaves only those in the list. */
static char *print_notes(GPtrArray *notes, int room)
{
    int characters = MAX(room * CHARACTERS_PER_TOKEN, SHORTEST_NOTE);
    int count = MIN(MIN((int)notes->len, MOST_NOTES), characters / SHORTEST_NOTE);
    g_autoptr(GString) text = g_string_new(NULL);

    g_ptr_array_set_size(notes, count);
    FOR_EACH (const cJSON, note, notes) {
        g_autofree char *id = abridge(json_text(note, "id"), NAME_CHARACTERS);
        g_autofree char *title = abridge(json_text(note, "title"), NAME_CHARACTERS);
        g_autofree char *body =
            abridge(json_text(note, "text"), MIN(characters / MAX(count, 1), NOTE_CHARACTERS));
        g_string_append_printf(text, "[%s] %s\n%s\n", id, title, body);
    }
    return count ? prompt_fence("NOTES", text->str) : g_strdup("");
}

/* A question's subjects are the finding, then the notes that went with it. */
static void plan(struct inquiry *inquiry)
{
    const struct target_records *group = inquiry->data;
    g_autofree char *brief = prompt_read("verify", NULL);
    int room = inquiry->task_room - tokens_in(brief);

    FOR_EACH (cJSON, finding, group->findings) {
        g_autofree char *why = NULL, *label = finding_label(finding);
        const struct part *part = target_records_part_for(group, inquiry, finding, &why);
        if (!part) {
            g_ptr_array_add(inquiry_forgo(inquiry, why, label), finding);
            continue;
        }

        g_autoptr(GPtrArray) notes = notes_on(group, finding);
        g_autofree char *description = target_records_describe(group, finding, room / 2);
        g_autofree char *claims = prompt_fence("CLAIMS", description);
        g_autofree char *knowledge = print_notes(notes, room - tokens_in(claims));
        g_autofree char *task = g_strconcat(knowledge, claims, "\n", brief, NULL);
        GPtrArray *subjects = inquiry_ask(inquiry, part, task, label);

        g_ptr_array_add(subjects, finding);
        g_ptr_array_extend(subjects, notes, NULL, NULL);
    }
}

static void apply(const struct question *question)
{
    cJSON *finding = question->subjects->pdata[0];
    enum verdict verdict = question->failure ? VERDICT_UNCERTAIN : verdict_of(question->answer);
    g_autofree char *reason = question->failure
                                  ? g_strconcat("not checked: ", question->failure, NULL)
                                  : g_strconcat(verdict == VERDICT_UNCERTAIN ? "uncertain: " : "",
                                                verdict_reason(question->answer), NULL);

    json_set_bool(finding, "verified", verdict != VERDICT_FALSE_POSITIVE);
    json_set_string(finding, "verification_reason", reason);
    json_set_string(finding, "verdict", verdict_name(verdict));
    json_remove(finding, "cited");
    if (question->failure || question->subjects->len == 1)
        return;

    cJSON *cited = json_set(finding, "cited", cJSON_CreateArray());
    for (guint i = 1; i < question->subjects->len; i++)
        json_append_string(cited, json_text(question->subjects->pdata[i], "id"));
}

static void conclude(cJSON *status)
{
    json_set_bool(status, "votes", false);
    stream_conclude(status);
}

static void check_all(struct chat *chat, enum impact least)
{
    g_autoptr(GPtrArray) records = stream_read_all(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) groups = records_by_target(records, deserves_check, &least);

    FOR_EACH (struct target_records, group, groups)
        if (group->findings->len)
            target_records_inquire(group, chat, SHAPE_VERDICT, plan);
    FOR_EACH (const struct target_records, group, groups) {
        if (!group->inquiry)
            continue;
        inquiry_finish(group->inquiry);
        FOR_EACH (const struct question, question, group->inquiry->questions)
            if (question->answer || !chat_is_dry_run(chat))
                apply(question);
    }
    write_statuses_last(records, NULL);
    FOR_EACH (const struct target_records, group, groups)
        conclude(group->inquiry ? inquiry_status(group->inquiry, FAMILY)
                                : status_new(group->name, FAMILY, STATE_OK, NULL));
}

/* Holds one record at a time. */
static void pass_through(void)
{
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    g_autoptr(GPtrArray) statuses = g_ptr_array_new();

    for (cJSON *record; (record = reader_next(reader)); cJSON_Delete(record)) {
        if (record_kind(record) == KIND_TARGET)
            g_ptr_array_add(statuses, status_new(json_text(record, "target"), FAMILY, STATE_SKIPPED,
                                                 NO_ENDPOINT));
        stream_write(record);
    }
    FOR_EACH (cJSON, status, statuses)
        conclude(status);
}

void verify(struct chat *chat, enum impact least)
{
    if (chat)
        check_all(chat, least);
    else
        pass_through();
}
