#include "execution/proposal/proposer.h"

#include "consensus/claim.h"
#include "execution/progress.h"
#include "execution/proposal/calls.h"
#include "execution/proposal/menu.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/tasks/target_records.h"
#include "sys/cleanup.h"
#include "sys/list.h"

enum {
    LARGEST_BATCH = 8,    /* findings in one request; the reply must have room for their calls */
    FINDING_TOKENS = 400, /* at most, for one description */
};

struct proposer {
    struct chat *chat;
    struct target_records group; /* its target and its inquiry */
    GHashTable *calls;           /* a finding -> its list in one of the inquiry's answers */

    const struct world *world; /* these two are what proposer_ask was last given */
    GPtrArray *aims;
};

struct proposer *proposer_new(struct chat *chat, const struct target *target)
{
    const struct proposer proposer = {
        chat, {.target = (struct target *)target}, g_hash_table_new(NULL, NULL)};

    return g_memdup2(&proposer, sizeof proposer);
}

void proposer_free(struct proposer *proposer)
{
    g_clear_pointer(&proposer->group.inquiry, inquiry_free);
    g_hash_table_unref(proposer->calls);
    g_free(proposer);
}

/* Takes the aims for one request off the list. */
static void ask_about_some(struct inquiry *inquiry, const struct part *part, GPtrArray *aims)
{
    const struct proposer *proposer = inquiry->data;
    g_autofree char *brief = prompt_read("propose", NULL);
    g_autoptr(GPtrArray) findings = g_ptr_array_new(), callees = g_ptr_array_new();
    g_autoptr(GString) claims = g_string_new(NULL);
    int room = inquiry->task_room - tokens_in(brief);

    do {
        const struct aim *aim = g_ptr_array_remove_index(aims, 0);
        g_autofree char *text =
            target_records_describe(&proposer->group, aim->finding, MIN(FINDING_TOKENS, room / 4));

        g_ptr_array_add(findings, aim->finding);
        g_string_append_printf(claims, "Finding %u: %s", findings->len, text);
        FOR_EACH (const struct entry_point, point, aim->points)
            g_ptr_array_add(callees, (void *)point->account);
    } while (aims->len && findings->len < LARGEST_BATCH && tokens_in(claims->str) < room / 4);

    g_autoptr(GPtrArray) menu = menu_of(proposer->world);
    g_autofree char *offers =
        menu_print(menu, proposer->world, callees, room - tokens_in(claims->str));
    g_autofree char *world = prompt_fence("WORLD", offers),
                    *fenced = prompt_fence("CLAIMS", claims->str);
    g_autofree char *task = g_strconcat(world, fenced, "\n", brief, NULL);
    g_autofree char *label = g_strdup_printf("calls for %u finding%s on %s", findings->len,
                                             findings->len == 1 ? "" : "s", part->extent);

    g_ptr_array_extend(inquiry_ask(inquiry, part, task, label), findings, NULL, NULL);
}

/* The search has tried a finding whose code is too long to show, so nothing is left undone. */
static void plan(struct inquiry *inquiry)
{
    const struct proposer *proposer = inquiry->data;

    FOR_EACH (const struct part, part, inquiry->listing->parts) {
        g_autoptr(GPtrArray) aims = g_ptr_array_new();

        FOR_EACH (struct aim, aim, proposer->aims) {
            g_autofree char *why = NULL;

            if (target_records_part_for(&proposer->group, inquiry, aim->finding, &why) == part)
                g_ptr_array_add(aims, aim);
        }
        while (aims->len)
            ask_about_some(inquiry, part, aims);
    }
}

static void collect(struct proposer *proposer, const struct question *question)
{
    const GPtrArray *findings = question->subjects;
    const cJSON *entry;

    cJSON_ArrayForEach (entry, question->answer) {
        guint number = findings->len == 1 ? 1 : (guint)reply_number(entry, "finding");

        if (number >= 1 && number <= findings->len)
            g_hash_table_insert(proposer->calls, findings->pdata[number - 1],
                                (cJSON *)reply_field(entry, "calls"));
    }
}

static void inquire(struct proposer *proposer)
{
    struct target_records *group = &proposer->group;

    progress_show("asking the model for calls", -1);
    if (group->inquiry)
        inquiry_resume(group->inquiry);
    else
        group->inquiry = inquiry_start(
            (struct inquiry){proposer->chat, group->target, SHAPE_PROPOSALS, plan, proposer});
    inquiry_finish(group->inquiry);
    progress_hide();
    FOR_EACH (const struct question, question, group->inquiry->questions)
        collect(proposer, question);
    cleanup_heed_signals();
}

GPtrArray *proposer_ask(struct proposer *proposer, const struct world *world, const GPtrArray *aims)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    GPtrArray *answered = g_ptr_array_new();

    FOR_EACH (struct aim, aim, aims) {
        if (!proposer->chat || finding_reproduction(aim->finding) || !claim_votes(aim->finding))
            continue;
        aim_enter(aim, world);
        if (aim->points->len > 0)
            g_ptr_array_add(open, aim);
    }
    if (open->len == 0)
        return answered;

    proposer->world = world;
    proposer->aims = open;
    inquire(proposer);
    proposer->aims = NULL;
    FOR_EACH (struct aim, aim, open) {
        g_autoptr(GPtrArray) script = proposer_script(proposer, aim->finding, world);

        if (script)
            g_ptr_array_add(answered, aim);
    }
    return answered;
}

GPtrArray *proposer_script(const struct proposer *proposer, const cJSON *finding,
                           const struct world *world)
{
    const cJSON *calls = g_hash_table_lookup(proposer->calls, finding);

    return calls ? script_of_calls(calls, world) : NULL;
}

void proposer_account(const struct proposer *proposer, cJSON *status)
{
    if (!proposer->group.inquiry)
        return;

    g_autoptr(cJSON) own = inquiry_status(proposer->group.inquiry, json_text(status, "family"));
    json_set_string(status, "model", json_string(own, "model"));
    json_set(status, "usage", cJSON_Duplicate(json_get(own, "usage"), true));
    if (!status_is_failure(own))
        return;

    const char *earlier = json_text(status, "reason");
    g_autofree char *reason =
        g_strconcat(earlier, *earlier ? ". Also, " : "", json_text(own, "reason"), NULL);
    json_set_string(status, "reason", reason);
    if (!status_is_failure(status))
        json_set_string(status, "state", "partial");
}
