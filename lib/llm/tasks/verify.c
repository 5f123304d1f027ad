#include "llm/tasks/verify.h"

#include "consensus/claim.h"
#include "consensus/score.h"
#include "llm/tasks/review.h"
#include "llm/tasks/verify_request.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <unistd.h>

#define FAMILY "verify"

/* The model is shown one version of the code, so it cannot judge a comparison of two. What a run
 * has reproduced needs no opinion. */
static bool deserves_check(const cJSON *finding, const void *least)
{
    return finding_impact(finding) >= *(const enum impact *)least && claim_votes(finding) &&
           !json_get(finding, "since") && !json_get(finding, "upgrades") &&
           !finding_reproduction(finding);
}

static void start(struct target_records *group, struct chat *chat)
{
    group->reviews = g_ptr_array_new_with_free_func(review_free);
    FOR_EACH (cJSON, finding, group->findings)
        reviews_add(group->reviews, finding);
    if (group->reviews->len || (chat_is_dry_run(chat) && target_records_await_models(group)))
        target_records_inquire(group, chat, SHAPE_VERDICTS, verify_ask);
}

/* A claim that the reply passed over is asked about alone, where a reply without a verdict fails.
 */
static void finish(struct target_records *group)
{
    struct inquiry *inquiry = group->inquiry;

    inquiry_finish(inquiry);
    verify_collect(inquiry);
    group->asks_again = true;
    inquiry_resume(inquiry);
    inquiry_finish(inquiry);
    verify_collect(inquiry);
}

static bool is_scored(const GPtrArray *records)
{
    FOR_EACH (const cJSON, record, records)
        if (record_kind(record) == KIND_FINDING && json_get(record, "support"))
            return true;
    return false;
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
        start(group, chat);
    FOR_EACH (struct target_records, group, groups) {
        if (!group->inquiry)
            continue;
        finish(group);
        reviews_apply(group->reviews, group->target, records);
    }
    if (is_scored(records))
        score_in_place(records);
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
