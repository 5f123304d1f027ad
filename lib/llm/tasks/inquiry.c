#include "llm/tasks/inquiry.h"

#include "llm/prompt/intent.h"
#include "llm/prompt/links.h"
#include "llm/prompt/lookup.h"
#include "llm/prompt/prompt.h"
#include "llm/prompt/tokens.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/list.h"

enum {
    SMALLEST_WINDOW = 3000, /* below it, the instructions leave no room for code */
    SMALLEST_TASK_ROOM = 1400,
    LARGEST_TASK_ROOM = 32000,
    MOST_SHRINKS = 4,
    MOST_LABELS = 8,
    MOST_FAILURES = 4,
};

/* A question, with what it takes to ask it again. The list of questions holds these. */
struct exchange {
    struct question question;
    const struct part *part;
    char *task;      /* as the plan gave it */
    cJSON *requests; /* for more code, from all earlier rounds */
};

static void exchange_free(void *item)
{
    struct exchange *exchange = item;

    g_free(exchange->task);
    cJSON_Delete(exchange->requests);
    question_free(&exchange->question);
}

/* The room for code does not depend on the task, so that all prompts share the same parts. */
static void plan_for_window(struct inquiry *inquiry, int window)
{
    inquiry->window = window;
    inquiry->task_room = CLAMP(window / 5, SMALLEST_TASK_ROOM, LARGEST_TASK_ROOM);
    int room = window - reply_tokens(window) - tokens_in(inquiry->system) - inquiry->task_room;

    g_ptr_array_set_size(inquiry->questions, (int)inquiry->kept);
    inquiry->awaited = inquiry->kept;
    g_clear_pointer(&inquiry->listing, listing_free);
    inquiry->listing = listing_new(inquiry->pieces, inquiry->intent, MAX(room, window / 5));
    inquiry->plan(inquiry);
}

struct inquiry *inquiry_start(struct inquiry inquiry)
{
    struct inquiry *started = g_memdup2(&inquiry, sizeof inquiry);

    started->pieces = pieces_of(inquiry.target);
    if (!inquiry.target->problem)
        pieces_link(started->pieces, inquiry.target);
    started->intent = intent_of(inquiry.target);
    cleanup_defer_signals();
    started->system = prompt_read("system", NULL);
    started->questions = g_ptr_array_new_with_free_func(exchange_free);
    plan_for_window(started, chat_endpoint(inquiry.chat)->window);
    return started;
}

static struct exchange *add_exchange(struct inquiry *inquiry, enum shape shape, const char *label)
{
    struct exchange *exchange = g_new0(struct exchange, 1);

    exchange->question = (struct question){
        .system = inquiry->system,
        .shape = shape,
        .window = inquiry->window,
        .label = g_strdup(label),
        .subjects = g_ptr_array_new(),
    };
    g_ptr_array_add(inquiry->questions, exchange);
    return exchange;
}

/* Each round is a whole prompt of its own, so it needs nothing of the server and can be cached. */
static void send_exchange(struct inquiry *inquiry, struct exchange *exchange)
{
    struct question *question = &exchange->question;
    bool may_ask = inquiry->gives_more_code && question->shape == SHAPE_FINDINGS;
    g_autofree char *offer =
        may_ask ? prompt_read(question->round < MOST_ROUNDS ? "more" : "no-more", NULL) : NULL;
    g_autofree char *code =
        exchange->requests
            ? lookup_answer(inquiry->listing, exchange->part, exchange->requests,
                            inquiry->task_room - tokens_in(exchange->task) - tokens_in(offer), NULL)
            : g_strdup("");

    question->may_ask = may_ask;
    question->listing = exchange->part->text;
    question->task = g_strconcat(code, exchange->task, offer ? "\n" : NULL, offer, NULL);
    chat_ask(inquiry->chat, question);
}

GPtrArray *inquiry_ask_for(struct inquiry *inquiry, enum shape shape, const struct part *part,
                           const char *task, const char *label)
{
    struct exchange *exchange = add_exchange(inquiry, shape, label);

    exchange->part = part;
    exchange->task = g_strdup(task);
    send_exchange(inquiry, exchange);
    return exchange->question.subjects;
}

GPtrArray *inquiry_ask(struct inquiry *inquiry, const struct part *part, const char *task,
                       const char *label)
{
    return inquiry_ask_for(inquiry, inquiry->shape, part, task, label);
}

/* What the model has found so far stays the answer of this round. */
static void give_more_code(struct inquiry *inquiry, struct exchange *asker)
{
    struct question *question = &asker->question;
    g_autoptr(cJSON) need = question->answer;
    const cJSON *request = NULL;

    question->answer = cJSON_DetachItemFromObject(need, "findings");

    struct exchange *next = add_exchange(inquiry, question->shape, question->label);
    next->part = asker->part;
    next->task = g_strdup(asker->task);
    next->question.round = question->round + 1;
    next->requests = cJSON_DetachItemFromObject(need, "need");
    cJSON_ArrayForEach (request, asker->requests)
        cJSON_AddItemToArray(next->requests, cJSON_Duplicate(request, true));
    g_ptr_array_extend(next->question.subjects, question->subjects, NULL, NULL);
    send_exchange(inquiry, next);
}

bool inquiry_covers(const struct inquiry *inquiry, const struct part *part)
{
    bool was_searched = false;

    FOR_EACH (const struct exchange, exchange, inquiry->questions) {
        if (exchange->part == part && exchange->question.failure)
            return false;
        was_searched |= exchange->part == part && exchange->question.shape == SHAPE_FINDINGS;
    }
    return was_searched;
}

GPtrArray *inquiry_forgo(struct inquiry *inquiry, const char *why, const char *label)
{
    struct question *question = &add_exchange(inquiry, inquiry->shape, label)->question;

    question_fail(question, FAULT_OWN, "%s", why);
    question->settled = true;
    return question->subjects;
}

char *inquiry_too_large(const struct inquiry *inquiry)
{
    return g_strdup_printf("some code is too long to show uncut in a window of %d tokens "
                           "(see AUDITAI_CONTEXT_TOKENS)",
                           inquiry->window);
}

static void follow_up(struct inquiry *inquiry, struct exchange *exchange)
{
    const struct question *question = &exchange->question;

    chat_await(inquiry->chat, question);
    if (question->may_ask && cJSON_IsObject(question->answer))
        give_more_code(inquiry, exchange);
    else if (inquiry->sequel && exchange->part)
        inquiry->sequel(inquiry, question, exchange->part);
    usage_add(&inquiry->usage, &question->usage);
}

/* Gives the window with which to try again, or 0. */
static int smaller_window(const struct inquiry *inquiry)
{
    int window = G_MAXINT;

    for (guint i = inquiry->kept; i < inquiry->questions->len; i++) {
        const struct question *question = inquiry->questions->pdata[i];

        if (question->real_window)
            window = MIN(window, question->real_window);
    }
    if (window == G_MAXINT || inquiry->shrinks == MOST_SHRINKS || cleanup_deferred_signal())
        return 0;

    /* If the window is as large as we thought, it is our count of tokens that was too low. */
    window = window < inquiry->window ? window : inquiry->window * 3 / 4;
    return window >= SMALLEST_WINDOW ? window : 0;
}

bool inquiry_advance(struct inquiry *inquiry)
{
    for (guint sent = inquiry->questions->len; inquiry->awaited < sent;)
        follow_up(inquiry, inquiry->questions->pdata[inquiry->awaited++]);
    if (inquiry->awaited < inquiry->questions->len)
        return true;

    int window = smaller_window(inquiry);
    if (!window)
        return false;
    complain("%s: the prompt is too long for the server, so the code is split for %d tokens; "
             "AUDITAI_CONTEXT_TOKENS saves this detour",
             inquiry->target->name, window);
    inquiry->shrinks++;
    plan_for_window(inquiry, window);
    return true;
}

void inquiry_finish(struct inquiry *inquiry)
{
    while (inquiry_advance(inquiry))
        continue;
}

void inquiry_resume(struct inquiry *inquiry)
{
    inquiry->kept = inquiry->questions->len;
    inquiry->plan(inquiry);
}

void inquiry_free(struct inquiry *inquiry)
{
    g_ptr_array_unref(inquiry->questions);
    listing_free(inquiry->listing);
    pieces_free(inquiry->pieces);
    g_free(inquiry->intent);
    g_free(inquiry->system);
    g_free(inquiry);
}

static void name_undone(GString *reason, const GPtrArray *questions, const char *failure)
{
    int count = 0;

    g_string_append_printf(reason, "%s%s; left undone:", reason->len ? ". Also, " : "", failure);
    FOR_EACH (const struct question, question, questions)
        if (g_strcmp0(question->failure, failure) == 0 && count++ < MOST_LABELS)
            g_string_append_printf(reason, "%s %s", count > 1 ? "," : "", question->label);
    if (count > MOST_LABELS)
        g_string_append_printf(reason, " and %d more", count - MOST_LABELS);
}

/* Each distinct failure, with what it left undone. */
static char *explain(const GPtrArray *questions)
{
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    GString *reason = g_string_new(NULL);
    int untold = 0;

    FOR_EACH (const struct question, question, questions) {
        if (!question->failure ||
            g_ptr_array_find_with_equal_func(told, question->failure, g_str_equal, NULL))
            continue;
        if (told->len == MOST_FAILURES) {
            untold++;
            continue;
        }
        g_ptr_array_add(told, question->failure);
        name_undone(reason, questions, question->failure);
    }
    if (untold)
        g_string_append_printf(reason, ". %d more failed in other ways", untold);
    return g_string_free(reason, false);
}

static char *forecast(const struct usage *usage, const struct prices *prices)
{
    g_autofree char *cost = prices->known ? g_strdup_printf("$%.4f", usage->cost)
                                          : g_strdup("AUDITAI_PRICES would give the cost");
    return g_strdup_printf(
        "dry run: would send %d request%s, about %.0f tokens in and %.0f out; %s", usage->requests,
        usage->requests == 1 ? "" : "s", usage->input_tokens, usage->output_tokens, cost);
}

cJSON *inquiry_status(const struct inquiry *inquiry, const char *family)
{
    const struct prices *prices = &chat_endpoint(inquiry->chat)->prices;
    bool dry_run = chat_is_dry_run(inquiry->chat), any_answer = false;
    struct usage usage = inquiry->usage;
    g_autofree char *reason = dry_run ? forecast(&usage, prices) : explain(inquiry->questions);

    FOR_EACH (const struct question, question, inquiry->questions)
        any_answer |= question->answer != NULL;
    enum state state = !*reason ? STATE_OK : any_answer || dry_run ? STATE_PARTIAL : STATE_FAILED;
    cJSON *status = status_new(inquiry->target->name, family, state, *reason ? reason : NULL);

    usage.estimated |= dry_run;
    json_set_string(status, "model", chat_endpoint(inquiry->chat)->model);
    json_set(status, "usage", usage_json(&usage, prices));
    return status;
}
