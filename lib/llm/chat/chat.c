#include "llm/chat/chat.h"

#include "llm/chat/completion.h"
#include "llm/prompt/tokens.h"
#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/error.h"

#include <math.h>

enum {
    /* A server that is down would otherwise cost each of hundreds of findings its own timeout. */
    MOST_FAULTS_IN_A_ROW = 5,

    /* What a dry run assumes of a reply, with its reasoning. */
    ASSUMED_ANALYSIS_TOKENS = 4000,
    ASSUMED_VERDICT_TOKENS = 1000,
};

struct chat {
    struct endpoint endpoint;
    struct budget budget;
    struct dialect dialect;
    bool dry_run;
    GAsyncQueue *queue; /* of questions; the chat itself tells a worker to end */
    GPtrArray *workers; /* no GThreadPool: its threads would end while OpenSSL cleans up at exit */
    guint most_workers;

    GMutex mutex; /* guards what follows, and each question's `settled` */
    GCond progress;
    int faults_in_a_row;
    char *given_up; /* why nothing more is sent, or NULL */
};

/* The cache holds answers as they were read, so the number rises when reading gets stricter. */
static char *cache_key(const struct chat *chat, const struct question *question)
{
    g_autoptr(GChecksum) key = key_new("llm answer 2");

    key_add(key, chat->endpoint.base);
    key_add(key, chat->endpoint.model);
    key_add(key, question->system);
    key_add(key, question->listing);
    key_add(key, question->task);
    return g_strdup(g_checksum_get_string(key));
}

static bool recall(const char *key, struct question *question)
{
    g_autoptr(GString) kept = cache_get(key);

    question->answer = kept ? json_parse(kept->str, kept->len, NULL) : NULL;
    question->usage.cached_requests = question->answer != NULL;
    return question->answer != NULL;
}

/* The passes start together, so each pays for the listing. Verdicts find it in the prefix cache. */
static void estimate(const struct chat *chat, struct question *question)
{
    bool is_late = question->shape != SHAPE_FINDINGS && question->shape != SHAPE_INVARIANTS;
    int output =
        question->shape == SHAPE_VERDICT ? ASSUMED_VERDICT_TOKENS : ASSUMED_ANALYSIS_TOKENS;

    question->usage = usage_priced(&chat->endpoint.prices, question_tokens(question),
                                   is_late ? tokens_in(question->listing) : 0,
                                   MIN(output, reply_tokens(question->window)));
    question_fail(question, FAULT_OWN, "dry run");
}

static bool may_send(struct chat *chat, struct question *question)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chat->mutex);

    if (cleanup_deferred_signal())
        question_fail(question, FAULT_OWN, "interrupted");
    else if (chat->given_up)
        question_fail(question, FAULT_OWN, "%s", chat->given_up);
    return !question->failure;
}

static void learn_from(struct chat *chat, const struct question *question)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chat->mutex);

    chat->faults_in_a_row = question->fault == FAULT_SERVER ? chat->faults_in_a_row + 1 : 0;
    if (!chat->given_up &&
        (question->fault == FAULT_SETTINGS || chat->faults_in_a_row >= MOST_FAULTS_IN_A_ROW))
        chat->given_up = g_strdup(question->failure);
}

static void answer(struct chat *chat, struct question *question)
{
    g_autofree char *key = cache_key(chat, question);

    if (recall(key, question))
        return;
    if (chat->dry_run) {
        estimate(chat, question);
    } else if (may_send(chat, question)) {
        complete(&chat->endpoint, &chat->budget, &chat->dialect, question);
        learn_from(chat, question);
    }
    if (!question->failure) {
        g_autofree char *text = json_print(question->answer);
        cache_put(key, text, strlen(text));
    }
}

static void *work(void *owner)
{
    struct chat *chat = owner;

    for (void *item; (item = g_async_queue_pop(chat->queue)) != chat;) {
        struct question *question = item;
        answer(chat, question);
        g_mutex_lock(&chat->mutex);
        question->settled = true;
        g_cond_broadcast(&chat->progress);
        g_mutex_unlock(&chat->mutex);
    }
    return NULL;
}

static double dollars_from(const char *text)
{
    char *end;
    const char *digits = text + (*text == '$');
    double dollars = g_ascii_strtod(digits, &end);

    if (end == digits || *end || dollars < 0 || !isfinite(dollars))
        die(EXIT_UNUSABLE, "--max-cost takes dollars, such as 0.50, not '%s'", text);
    return dollars;
}

static char *ledger_path(void)
{
    if (setting("AUDITAI_LEDGER"))
        return g_strdup(setting("AUDITAI_LEDGER"));

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = scratch_folder(&error);
    if (!folder)
        die(EXIT_INCOMPLETE, "%s", error->message);
    return g_build_filename(folder, "ledger", NULL);
}

struct chat *chat_open(struct spending *spending, int at_once)
{
    g_autofree char *flag = g_steal_pointer(&spending->max_cost);
    const char *max_cost = flag ? flag : setting("AUDITAI_MAX_COST");
    double dollars = max_cost ? dollars_from(max_cost) : 0;
    bool dry_run = spending->dry_run || setting_is_on("AUDITAI_DRY_RUN");

    if (!endpoint_is_set() && !dry_run)
        return NULL;

    struct chat *chat = g_new0(struct chat, 1);
    chat->endpoint = endpoint_from_settings();
    chat->dry_run = dry_run;
    chat->given_up = g_strdup(chat->endpoint.problem);
    if (max_cost)
        chat->budget = (struct budget){dollars, ledger_path()};
    if (dollars > 0 && !chat->endpoint.prices.known && !chat->given_up)
        chat->given_up = g_strdup_printf("--max-cost needs the prices of %s: set AUDITAI_PRICES",
                                         chat->endpoint.model);
    chat->dialect = dialect_at_first(max_cost || chat->endpoint.reply_is_limited);
    g_mutex_init(&chat->mutex);
    g_cond_init(&chat->progress);
    chat->queue = g_async_queue_new();
    chat->workers = g_ptr_array_new();
    chat->most_workers = at_once;
    return chat;
}

void chat_close(struct chat *chat)
{
    for (guint i = 0; i < chat->workers->len; i++)
        g_async_queue_push(chat->queue, chat);
    for (guint i = 0; i < chat->workers->len; i++)
        g_thread_join(chat->workers->pdata[i]);
    g_ptr_array_unref(chat->workers);
    g_async_queue_unref(chat->queue);
    g_cond_clear(&chat->progress);
    g_mutex_clear(&chat->mutex);
    endpoint_clear(&chat->endpoint);
    g_free(chat->budget.ledger);
    g_free(chat->given_up);
    g_free(chat);
}

const struct endpoint *chat_endpoint(const struct chat *chat)
{
    return &chat->endpoint;
}

bool chat_is_dry_run(const struct chat *chat)
{
    return chat->dry_run;
}

void chat_ask(struct chat *chat, struct question *question)
{
    g_autoptr(GError) error = NULL;

    g_async_queue_push(chat->queue, question);
    if (chat->workers->len == chat->most_workers)
        return;
    GThread *worker = g_thread_try_new("chat", work, chat, &error);
    if (!worker)
        die(EXIT_INCOMPLETE, "%s", error->message);
    g_ptr_array_add(chat->workers, worker);
}

void chat_await(struct chat *chat, const struct question *question)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&chat->mutex);

    while (!question->settled)
        g_cond_wait(&chat->progress, &chat->mutex);
}
