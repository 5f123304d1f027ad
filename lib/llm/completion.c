#include "llm/completion.h"

#include "llm/abridge.h"
#include "llm/diagnosis.h"
#include "llm/http.h"
#include "llm/tokens.h"

#define NATURAL_END "^(|stop|stop_sequence|eos|eos_token|end_turn|complete)$"

enum {
    SHORTEST_REPLY = 128,
    SHORTEST_PAID_REPLY = 1024, /* a smaller allowance would buy only a cut-off reply */
    EMPTY_RETRIES = 2,
    QUOTED_CHARACTERS = 120,
};

/* Not every server knows the newer name, or allows as much as we offer. */
static const char *const limit_names[] = {"max_completion_tokens", "max_tokens", NULL};

struct request {
    const struct endpoint *endpoint;
    struct question *question;
    GString *prompt; /* the user's message */
    int room;        /* for the reply, in the window */
    int limit;       /* for the reply, within the budget too */
    const char *const *limit_name;
    bool json_mode;
    bool padded;
    int empty_replies;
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
    if (*request->limit_name)
        json_set_number(body, *request->limit_name, request->limit);
    if (request->json_mode)
        json_set_string(json_set(body, "response_format", cJSON_CreateObject()), "type",
                        "json_object");
    return body;
}

/* Gives up a parameter that the server complains of. False if there is none. */
static bool concede(struct request *request, const struct http_reply *reply)
{
    if ((reply->status != 400 && reply->status != 422) || diagnose_overflow(reply, 1))
        return false;
    if (request->json_mode && strstr(reply->failure, "response_format")) {
        request->json_mode = false;
        return true;
    }
    if (*request->limit_name &&
        (strstr(reply->failure, limit_names[0]) || strstr(reply->failure, limit_names[1]))) {
        request->limit_name++;
        return true;
    }
    return false;
}

/* Content is a string, or a list of parts of which some are the model's reasoning. */
static char *content_of(const cJSON *message)
{
    GString *text = g_string_new(json_text(message, "content"));
    const cJSON *part;

    cJSON_ArrayForEach (part, json_get(message, "content"))
        if (json_is(part, "type", "text"))
            g_string_append(text, json_text(part, "text"));
    return g_strstrip(g_string_free(text, false));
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
        g_autofree char *content = content_of(message);
        usage =
            usage_priced(prices, question_tokens(request->question), 0,
                         tokens_in(content) + tokens_in(json_text(message, "reasoning_content")));
        usage.estimated = true;
    }
    return usage;
}

/* NULL if the budget does not allow it. */
static struct http_reply *post_within_budget(struct request *request, const struct budget *budget)
{
    const struct endpoint *endpoint = request->endpoint;
    const struct prices *prices = &endpoint->prices;
    int input = question_tokens(request->question);
    double least = usage_priced(prices, input, 0, MIN(request->room, SHORTEST_PAID_REPLY)).cost;
    double most = usage_priced(prices, input, 0, request->room).cost;
    struct reservation reservation;
    g_autoptr(GError) error = NULL;

    if (!budget_reserve(budget, least, most, &reservation, &error)) {
        question_fail(request->question, FAULT_OWN, "%s", error->message);
        return NULL;
    }
    request->limit = request->room;
    if (reservation.dollars < most)
        request->limit -= 1 + (int)((most - reservation.dollars) * 1e6 / prices->output);

    g_autoptr(cJSON) body = request_body(request);
    struct http_reply *reply = http_post(endpoint->base, "chat/completions", endpoint->key, body);
    struct usage usage = usage_of(request, reply);
    budget_settle(&reservation, reply->in_doubt ? reservation.dollars : usage.cost);
    usage_add(&request->question->usage, &usage);
    return reply;
}

/* Ollama answers what is left of a prompt that is too long, and only its count shows it. That may
 * fill a window by chance, so we ask again with padding: the count of a whole prompt then grows. */
static bool doubts_count(struct request *request, int counted)
{
    if (request->padded || !tokens_fill_a_window(counted))
        return false;
    g_string_append(request->prompt, "\nThat is the whole task. Now write the answer, as asked.\n");
    request->padded = true;
    return true;
}

static bool notice_cut_prompt(const struct request *request, int counted)
{
    struct question *question = request->question;
    g_autofree char *whole = g_strconcat(question->system, request->prompt->str, NULL);

    if (!tokens_too_few(whole, counted) && !(request->padded && tokens_fill_a_window(counted)))
        return false;
    question->real_window = counted;
    question_fail(question, FAULT_OWN,
                  "the server cut the prompt to %d tokens: enlarge its context window, and set "
                  "AUDITAI_CONTEXT_TOKENS to match",
                  counted);
    return true;
}

static void read_choice(const struct request *request, const cJSON *choice, const char *content)
{
    struct question *question = request->question;
    const char *finish = json_text(choice, "finish_reason");
    const char *refusal = json_text(json_get(choice, "message"), "refusal");
    g_autofree char *words = abridge(*refusal ? refusal : content, QUOTED_CHARACTERS);
    g_autofree char *cause = abridge(finish, QUOTED_CHARACTERS);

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

    if (!question->answer)
        question->answer = reply_salvage(content, question->shape);
}

/* False if it is worth asking again. */
static bool settle(struct request *request, const struct http_reply *reply)
{
    if (reply->failure) {
        if (concede(request, reply))
            return false;
        diagnose(request->endpoint, reply, request->question);
        return true;
    }

    const cJSON *choice = choice_of(reply), *message = json_get(choice, "message");
    g_autofree char *content = content_of(message);

    /* In JSON mode, DeepSeek now and then finishes without having written anything. */
    if (!*content && !*json_text(message, "refusal") && json_is(choice, "finish_reason", "stop") &&
        request->empty_replies++ < EMPTY_RETRIES)
        return false;
    if (!message) {
        question_fail(request->question, FAULT_SERVER,
                      "the reply is no chat completion; check AUDITAI_API_BASE");
        return true;
    }

    struct usage usage = usage_reported(&request->endpoint->prices, json_get(reply->json, "usage"));
    int counted = (int)MIN(usage.input_tokens, G_MAXINT);
    if (notice_cut_prompt(request, counted))
        return true;
    if (doubts_count(request, counted))
        return false;
    read_choice(request, choice, content);
    return true;
}

void complete(const struct endpoint *endpoint, const struct budget *budget,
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
        .question = question,
        .prompt = prompt,
        .room = MIN(left, reply_tokens(question->window)),
        .limit_name = limit_names,
        .json_mode = true,
    };
    for (;;) {
        g_autoptr(HttpReply) reply = post_within_budget(&request, budget);
        if (!reply || settle(&request, reply))
            return;
    }
}
