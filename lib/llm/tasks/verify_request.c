#include "llm/tasks/verify_request.h"

#include "consensus/family.h"
#include "consensus/likeness.h"
#include "consensus/revise.h"
#include "llm/abridge.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "llm/reply/verdict.h"
#include "llm/tasks/review.h"
#include "sys/list.h"

enum {
    MOST_CLAIMS = 40,   /* in one request; the reply must have room for a reason each */
    CLAIM_TOKENS = 600, /* at most, for one description */
    MOST_NOTES = 6,
    NOTE_CHARACTERS = 2000,
    NAME_CHARACTERS = 200,
};

static const double LEAST_LIKENESS = 0.15;

struct request {
    struct inquiry *inquiry;
    const struct part *part;
    const char *brief;
    int room; /* in tokens, for claims and notes */
    guint most_claims;
    GPtrArray *reviews;
    GString *claims;
};

static char *print_note(const cJSON *note)
{
    g_autofree char *id = abridge(json_text(note, "id"), NAME_CHARACTERS);
    g_autofree char *title = abridge(json_text(note, "title"), NAME_CHARACTERS);
    g_autofree char *body = abridge(json_text(note, "text"), NOTE_CHARACTERS);

    return g_strdup_printf("[%s] %s\n%s\n", id, title, body);
}

static bool is_offered(const cJSON *context, const cJSON *finding)
{
    const cJSON *attached = json_get(finding, "rag_sources"), *source;

    cJSON_ArrayForEach (source, attached)
        if (json_is(context, "id", json_text(source, "id")))
            return true;
    return !attached && json_is(context, "type", json_text(finding, "type"));
}

/* The context that is most like the claim, or NULL. Retrieval knows the code but not the claim, so
 * most of what it offers is about another bug. One without a score was chosen by the user. */
static cJSON *note_on(const struct target_records *group, const struct review *review)
{
    g_autoptr(GArray) said = terms_of(json_text(review->claim, "description"));
    cJSON *best = NULL;
    double to_beat = LEAST_LIKENESS;

    FOR_EACH (cJSON, context, group->contexts) {
        if (!is_offered(context, review->finding))
            continue;
        g_autofree char *text = print_note(context);
        g_autoptr(GArray) terms = terms_of(text);
        double merit = json_get(context, "score") ? likeness(said, terms) : 1;

        if (merit > to_beat) {
            best = context;
            to_beat = merit;
        }
    }
    return best;
}

/* Each note once, as far as there is room. The reviews learn which were shown. */
static char *print_notes(const struct request *request)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    int room = request->room - tokens_in(request->claims->str);

    FOR_EACH (const struct review, review, request->reviews) {
        cJSON *note = note_on(request->inquiry->data, review);

        g_ptr_array_set_size(review->notes, 0);
        if (note && !g_ptr_array_find(shown, note, NULL)) {
            g_autofree char *printed = print_note(note);
            if (shown->len == MOST_NOTES || tokens_in(printed) > room)
                continue;
            room -= tokens_in(printed);
            g_string_append(text, printed);
            g_ptr_array_add(shown, note);
        }
        if (note)
            g_ptr_array_add(review->notes, note);
    }
    return shown->len ? prompt_fence("NOTES", text->str) : g_strdup("");
}

static void send_request(struct request *request)
{
    guint count = request->reviews->len;
    g_autofree char *notes = print_notes(request);
    g_autofree char *claims = prompt_fence("CLAIMS", request->claims->str);
    g_autofree char *task = g_strconcat(notes, claims, "\n", request->brief, NULL);
    g_autofree char *label =
        count == 1 ? finding_label(((struct review *)request->reviews->pdata[0])->finding)
                   : g_strdup_printf("%u claims on %s", count, request->part->extent);

    /* A lone claim needs no number, so its verdict may come in any form. */
    request->inquiry->shape = count == 1 ? SHAPE_VERDICT : SHAPE_VERDICTS;
    g_ptr_array_extend(inquiry_ask(request->inquiry, request->part, task, label), request->reviews,
                       NULL, NULL);
    g_ptr_array_set_size(request->reviews, 0);
    g_string_truncate(request->claims, 0);
}

static char *describe(const struct request *request, const struct review *review)
{
    g_autoptr(cJSON) own = finding_of_claim(review->finding, review->claim);
    g_autofree char *text =
        target_records_describe(request->inquiry->data, own, MIN(CLAIM_TOKENS, request->room / 2));
    bool is_static = !family_is_llm(json_text(own, "family"));

    return g_strconcat(text, is_static ? "Made by a static analyser.\n" : "", NULL);
}

/* Requests are of even size, so that the last is not left with a claim or two. */
static void ask_about_part(struct request request, const GPtrArray *reviews)
{
    guint requests = MAX((reviews->len + request.most_claims - 1) / request.most_claims, 1);
    guint share = (reviews->len + requests - 1) / requests;
    const cJSON *previous = NULL;

    FOR_EACH (struct review, review, reviews) {
        g_autofree char *text = describe(&request, review);
        guint count = request.reviews->len;

        if (count == request.most_claims || (count >= share && review->finding != previous) ||
            (count && tokens_in(request.claims->str) + tokens_in(text) > request.room))
            send_request(&request);
        g_ptr_array_add(request.reviews, review);
        g_string_append_printf(request.claims, "Finding %u: %s", request.reviews->len, text);
        previous = review->finding;
    }
    send_request(&request);
}

/* A dry run cannot know what the models will find, so it expects something in each part. */
static bool expects_more(const struct inquiry *inquiry)
{
    const struct target_records *group = inquiry->data;
    return chat_is_dry_run(inquiry->chat) && !group->asks_again &&
           target_records_await_models(group);
}

static GHashTable *open_reviews_by_part(struct inquiry *inquiry)
{
    const struct target_records *group = inquiry->data;
    GHashTable *by_part =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (struct review, review, group->reviews) {
        if (group->asks_again && !review->was_omitted)
            continue;
        g_autofree char *why = NULL, *label = finding_label(review->finding);
        const struct part *part = target_records_part_for(group, inquiry, review->finding, &why);

        if (!part) {
            g_ptr_array_add(inquiry_forgo(inquiry, why, label), review);
            continue;
        }
        if (!g_hash_table_contains(by_part, part))
            g_hash_table_insert(by_part, (void *)part, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_part, part), review);
    }
    return by_part;
}

void verify_ask(struct inquiry *inquiry)
{
    const struct target_records *group = inquiry->data;
    g_autofree char *brief = prompt_read("verify", NULL);
    g_autoptr(GHashTable) by_part = open_reviews_by_part(inquiry);
    g_autoptr(GPtrArray) none = g_ptr_array_new(), reviews = g_ptr_array_new();
    g_autoptr(GString) claims = g_string_new(NULL);

    /* A user's own brief may ask for one verdict only. */
    bool one_by_one = group->asks_again || !strstr(brief, "\"verdicts\"");
    struct request request = {
        .inquiry = inquiry,
        .brief = brief,
        .room = MAX(inquiry->task_room - tokens_in(brief), CLAIM_TOKENS),
        .most_claims = one_by_one ? 1 : MOST_CLAIMS,
        .reviews = reviews,
        .claims = claims,
    };
    FOR_EACH (const struct part, part, inquiry->listing->parts) {
        const GPtrArray *open = g_hash_table_lookup(by_part, part);

        request.part = part;
        if (open || expects_more(inquiry))
            ask_about_part(request, open ? open : none);
    }
}

static void collect(const struct question *question, bool is_dry_run)
{
    const GPtrArray *reviews = question->subjects;

    for (guint i = 0; i < reviews->len; i++) {
        struct review *review = reviews->pdata[i];

        review->judgement = question->shape == SHAPE_VERDICT
                                ? question->answer
                                : verdict_numbered(question->answer, (int)i + 1);
        review->failure = is_dry_run ? NULL : question->failure;
        review->was_omitted = !review->judgement && !question->failure;

        guint other = (guint)verdict_same_as(review->judgement);
        review->same_as = other >= 1 && other <= reviews->len ? reviews->pdata[other - 1] : NULL;
    }
}

void verify_collect(const struct inquiry *inquiry)
{
    FOR_EACH (const struct question, question, inquiry->questions)
        collect(question, chat_is_dry_run(inquiry->chat));
}
