#include "llm/chat/completion.h"

#include "llm/abridge.h"
#include "llm/chat/diagnosis.h"
#include "llm/http/client.h"
#include "llm/prompt/tokens.h"

#define NATURAL_END "^(|stop|stop_sequence|eos|eos_token|end_turn|complete)$"

enum {
    SHORTEST_REPLY = 128,
    SHORTEST_PAID_REPLY = 1024, /* a smaller allowance would buy only a cut-off reply */
    EMPTY_RETRIES = 2,
    QUOTED_CHARACTERS = 120,
};

struct request {
    const struct endpoint *endpoint;
    const struct budget *budget;
    struct question *question;
    struct dialect dialect;
    GString *prompt;    /* the user's message */
    int room;           /* for the reply, in the window and for the model */
    int limit;          /* for the reply, within the budget too */
    int unpadded_count; /* the server's count of the prompt before it was padded, or 0 */
    int empty_replies;
    int tries;
};

static void add_message(cJSON *messages, const char *role, const char *content)
{
    cJSON *message = cJSON_CreateObject();
    json_set_string(message, "role", role);
    json_set_string(message, "content", content);
    cJSON_AddItemToArray(messages, message);
}

/* No temperature, which reasoning models refuse, and no json_schema, which many servers lack. */
static cJSON *request_body(const struct request *request)
{
    cJSON *body = cJSON_CreateObject();

    json_set_string(body, "model", request->endpoint->model);
    cJSON *messages = json_set(body, "messages", cJSON_CreateArray());
    add_message(messages, "system", request->question->system);
    add_message(messages, "user", request->prompt->str);
    dialect_add_parameters(&request->dialect, request->limit, body);
    return body;
}

/* Content is a string, or a list of parts of which some are the model's reasoning. */
static char *content_of(const struct request *request, const cJSON *message)
{
    GString *text = g_string_new(json_text(message, "content"));
    const cJSON *part;

    cJSON_ArrayForEach (part, json_get(message, "content"))
        if (json_is(part, "type", "text"))
            g_string_append(text, json_text(part, "text"));
    http_hide_key(text, request->endpoint->key);
    return g_strstrip(g_string_free(text, false));
}

static const char *refusal_of(const cJSON *message)
{
    const cJSON *part;

    cJSON_ArrayForEach (part, json_get(message, "content"))
        if (json_is(part, "type", "refusal"))
            return json_text(part, "refusal");
    return json_text(message, "refusal");
}

static const cJSON *choice_of(const struct http_reply *reply)
{
    return cJSON_GetArrayItem(json_get(reply->json, "choices"), 0);
}

/* Where the server does not say what it counted, we estimate. */
static struct usage usage_of(const struct request *request, const struct http_reply *reply)
{
    const struct prices *prices = &request->endpoint->prices;
    struct usage usage = usage_reported(prices, json_get(reply->json, "usage"));

    if (!reply->failure && usage.input_tokens == 0) {
        const cJSON *message = json_get(choice_of(reply), "message");
        g_autofree char *content = content_of(request, message);
        double cost = usage.cost;
        int written = tokens_in(content) + tokens_in(json_text(message, "reasoning_content"));

        usage = usage_priced(prices, question_tokens(request->question), 0,
                             MAX(written, usage.output_tokens));
        usage.cost = MAX(usage.cost, cost);
        usage.estimated = true;
    }
    return usage;
}

/* Without the server's counts, thinking may have used up the whole allowance unseen. */
static void pay(struct request *request, const struct http_reply *reply,
                struct reservation *reservation)
{
    struct usage usage = usage_of(request, reply);
    double input = MIN(usage.input_tokens, question_tokens(request->question));
    struct usage expected = usage_priced(&request->endpoint->prices, input,
                                         MIN(usage.cached_tokens, input), usage.output_tokens);

    if (reply->in_doubt || usage.estimated)
        budget_settle(reservation, MAX(reservation->dollars, usage.cost), 0);
    else
        budget_settle(reservation, usage.cost, expected.cost);
    usage_add(&request->question->usage, &usage);
}

/* NULL if the budget does not allow it. */
static struct http_reply *post_within_budget(struct request *request)
{
    const struct endpoint *endpoint = request->endpoint;
    const struct prices *prices = &endpoint->prices;
    int input = question_tokens(request->question);

    request->room = MIN(request->room, request->dialect.longest_reply);
    double least = usage_priced(prices, input, 0, MIN(request->room, SHORTEST_PAID_REPLY)).cost;
    double most = usage_priced(prices, input, 0, request->room).cost;
    struct reservation reservation;
    g_autoptr(GError) error = NULL;

    if (!budget_reserve(request->budget, least, most, &reservation, &error)) {
        question_fail(request->question, FAULT_OWN, "%s", error->message);
        return NULL;
    }
    request->limit = request->room;
    if (reservation.allowance < most && prices->output > 0)
        request->limit -= 1 + (int)((most - reservation.allowance) * 1e6 / prices->output);

    g_autoptr(cJSON) body = request_body(request);
    struct http_request post = {
        .base = endpoint->base,
        .path = "chat/completions",
        .key = endpoint->key,
        .body = body,
        .metered = request->budget->ledger != NULL,
        .tries = request->tries,
    };
    struct http_reply *reply = http_post(&post);
    request->tries = reply->try_again ? post.tries : 0;
    pay(request, reply, &reservation);
    return reply;
}

enum wholeness { PROMPT_WHOLE, PROMPT_CUT, PROMPT_DOUBTFUL };

/* Ollama answers what is left of a prompt that is too long, and only its count shows it. A count
 * may look so by chance, so we ask again with padding: the count of a whole prompt then grows. */
static enum wholeness check_count(struct request *request, int counted)
{
    struct question *question = request->question;
    g_autofree char *sent = g_strconcat(question->system, request->prompt->str, NULL);

    if (tokens_too_few(sent, counted) || (counted && counted <= request->unpadded_count)) {
        question->real_window = tokens_window_of_cut(sent, counted);
        question_fail(question, FAULT_OWN,
                      "the server cut the prompt to %d tokens: enlarge its context window, and set "
                      "AUDITAI_CONTEXT_TOKENS to match",
                      counted);
        return PROMPT_CUT;
    }
    if (request->unpadded_count || !tokens_suggest_cut(sent, counted))
        return PROMPT_WHOLE;
    g_string_append(request->prompt, "\nThat is the whole task. Now write the answer, as asked.\n");
    request->unpadded_count = counted;
    return PROMPT_DOUBTFUL;
}

static void read_choice(const struct request *request, const cJSON *choice, const char *content)
{
    struct question *question = request->question;
    const char *finish = json_text(choice, "finish_reason");
    const char *refusal = refusal_of(json_get(choice, "message"));
    g_autofree char *words = abridge(*refusal ? refusal : content, QUOTED_CHARACTERS);
    g_autofree char *cause = abridge(finish, QUOTED_CHARACTERS);

    question->answer = question->may_ask ? reply_need(content) : NULL;
    bool asks = question->answer != NULL;
    if (!asks)
        question->answer = reply_read(content, question->shape);
    if (*refusal)
        question_fail(question, FAULT_OWN, "the model refused: \"%s\"", words);
    else if (g_str_equal(finish, "length"))
        question_fail(question, FAULT_OWN, "the reply was cut off at its length limit (see %s)",
                      request->limit < request->room ? "--max-cost" : "AUDITAI_OUTPUT_TOKENS");
    else if (!g_regex_match_simple(NATURAL_END, cause, G_REGEX_CASELESS, 0))
        question_fail(question, FAULT_OWN, "the reply was cut off (%s)", cause);
    else if (!*content)
        question_fail(question, FAULT_OWN, "the reply was empty");
    else if (!question->answer)
        question_fail(question, FAULT_OWN, "the reply was unreadable: \"%s\"", words);
    else if (asks && question->round >= MOST_ROUNDS)
        question_fail(question, FAULT_OWN, "the model still asked for more code after %d rounds",
                      MOST_ROUNDS);

    if (question->failure) {
        cJSON_Delete(question->answer);
        question->answer = reply_salvage(content, question->shape);
    }
}

/* False if it is worth asking again. */
static bool settle(struct request *request, const struct http_reply *reply)
{
    if (reply->failure) {
        if (reply->try_again || dialect_concede(&request->dialect, &reply->error, request->limit,
                                                request->budget->ledger != NULL))
            return false;
        diagnose(request->endpoint, reply, request->question);
        return true;
    }

    const cJSON *choice = choice_of(reply), *message = json_get(choice, "message");
    g_autofree char *content = content_of(request, message);

    /* In JSON mode, DeepSeek now and then finishes without having written anything. */
    if (!*content && !*refusal_of(message) && json_is(choice, "finish_reason", "stop") &&
        request->empty_replies++ < EMPTY_RETRIES)
        return false;
    if (!message) {
        question_fail(request->question, FAULT_SERVER,
                      "the reply is no chat completion; check AUDITAI_API_BASE");
        return true;
    }

    struct usage usage = usage_reported(&request->endpoint->prices, json_get(reply->json, "usage"));
    enum wholeness prompt = check_count(request, (int)MIN(usage.input_tokens, G_MAXINT));
    if (prompt == PROMPT_WHOLE)
        read_choice(request, choice, content);
    return prompt != PROMPT_DOUBTFUL;
}

void complete(const struct endpoint *endpoint, const struct budget *budget, struct dialect *known,
              struct question *question)
{
    int left = question->window - question_tokens(question);
    if (left < SHORTEST_REPLY) {
        question_fail(question, FAULT_OWN,
                      "the prompt does not fit a window of %d tokens (see AUDITAI_CONTEXT_TOKENS)",
                      question->window);
        return;
    }

    g_autoptr(GString) prompt = g_string_new(question->listing);
    g_string_append(g_string_append_c(prompt, '\n'), question->task);
    struct request request = {
        .endpoint = endpoint,
        .budget = budget,
        .question = question,
        .prompt = prompt,
        .room = MIN(left, reply_tokens(question->window)),
        .dialect = dialect_recall(known),
    };
    for (;;) {
        g_autoptr(HttpReply) reply = post_within_budget(&request);
        if (reply && !reply->failure)
            dialect_remember(known, &request.dialect);
        if (!reply || settle(&request, reply))
            return;
    }
}
