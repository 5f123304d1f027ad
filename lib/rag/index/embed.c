/* The embeddings protocol: texts out in batches, and replies checked before they are believed. */
#include "rag/index/embed.h"

#include "llm/http/client.h"
#include "sys/error.h"
#include "sys/options.h"

#include <math.h>
#include <string.h>

/* Both suit the smallest servers, which refuse larger batches and texts of over 512 tokens. */
enum { BATCH = 32, TEXT_BYTES = 1000 };
enum { DIMENSION_LIMIT = 8192 };

struct embedder *embedder_from_settings(void)
{
    const char *base = setting("AUDITAI_EMBED_BASE");
    if (!base || setting_is_on("AUDITAI_DRY_RUN"))
        return NULL;
    g_autofree char *host = http_host(base);
    if (!host)
        die(EXIT_UNUSABLE, "AUDITAI_EMBED_BASE must be an http or https URL");

    const char *model = setting("AUDITAI_EMBED_MODEL");
    struct embedder embedder = {base, model ? model : "", g_strdup(setting("AUDITAI_EMBED_KEY"))};
    if (embedder.key)
        g_strstrip(embedder.key);
    return g_memdup2(&embedder, sizeof embedder);
}

void embedder_free(struct embedder *embedder)
{
    if (!embedder)
        return;
    g_free(embedder->key);
    g_free(embedder->failure);
    g_free(embedder);
}

static cJSON *request_for(const struct embedder *embedder, char *const *texts, guint count)
{
    cJSON *request = cJSON_CreateObject();
    json_set_string(request, "model", *embedder->model ? embedder->model : NULL);
    cJSON *input = json_set(request, "input", cJSON_CreateArray());
    for (guint i = 0; i < count; i++) {
        const char *end = NULL;
        g_utf8_validate_len(texts[i], strnlen(texts[i], TEXT_BYTES), &end);
        g_autofree char *start = g_strndup(texts[i], (gsize)(end - texts[i]));
        json_append_string(input, *start ? start : "."); /* an empty text is refused */
    }
    return request;
}

static GBytes *unit_vector(const cJSON *numbers)
{
    int count = cJSON_IsArray(numbers) ? cJSON_GetArraySize(numbers) : 0;
    if (count == 0 || count > DIMENSION_LIMIT)
        return NULL;

    double square = 0;
    const cJSON *number;
    cJSON_ArrayForEach (number, numbers)
        square += pow(cJSON_GetNumberValue(number), 2);
    if (!isfinite(square))
        return NULL;

    float *vector = g_new(float, count), *next = vector;
    cJSON_ArrayForEach (number, numbers)
        *next++ = square > 0 ? (float)(cJSON_GetNumberValue(number) / sqrt(square)) : 0;
    return g_bytes_new_take(vector, (gsize)count * sizeof *vector);
}

/* A server may answer in any order, and then numbers its answers. */
static const cJSON *answer_to(const cJSON *answers, int position)
{
    const cJSON *answer;
    int place = 0;
    cJSON_ArrayForEach (answer, answers) {
        if ((json_get(answer, "index") ? json_int(answer, "index") : place++) == position)
            return answer;
    }
    return NULL;
}

static const char *advice_for(enum cause cause)
{
    switch (cause) {
    case CAUSE_KEY:
    case CAUSE_FORBIDDEN:
        return "check AUDITAI_EMBED_KEY";
    case CAUSE_BALANCE:
        return "top up the account, or change AUDITAI_EMBED_KEY";
    case CAUSE_RATE:
    case CAUSE_DAILY_QUOTA:
    case CAUSE_PASSING:
        return "try again later";
    case CAUSE_CONTENT:
        return "the provider blocked the content";
    case CAUSE_UNREACHABLE:
    case CAUSE_UNKNOWN:
        return "check AUDITAI_EMBED_BASE";
    default:
        return "check AUDITAI_EMBED_MODEL and AUDITAI_EMBED_BASE";
    }
}

static void embed_batch(struct embedder *embedder, char *const *texts, guint count,
                        GPtrArray *vectors)
{
    g_autoptr(cJSON) request = request_for(embedder, texts, count);
    g_autoptr(HttpReply) reply =
        http_post(&(struct http_request){embedder->base, "embeddings", embedder->key, request});
    const char *failure = reply->failure;
    for (guint i = 0; i < count && !failure; i++) {
        const cJSON *answer = answer_to(json_get(reply->json, "data"), (int)i);
        GBytes *vector = unit_vector(json_get(answer, "embedding"));
        if (vector)
            g_ptr_array_add(vectors, vector);
        else
            failure = "the reply lacks a vector for each text";
    }
    if (failure)
        embedder->failure =
            g_strdup_printf("no vector search: %s (%s)", failure, advice_for(reply->error.cause));
}

GPtrArray *embed(struct embedder *embedder, const GPtrArray *texts)
{
    GPtrArray *vectors = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (guint done = 0; done < texts->len && !embedder->failure; done += BATCH)
        embed_batch(embedder, (char **)texts->pdata + done, MIN(BATCH, texts->len - done), vectors);
    return vectors;
}

float vector_similarity(const float *one, const float *other, size_t size)
{
    /* Separate sums let the compiler use vector instructions. */
    enum { LANES = 8 };
    float sums[LANES] = {0}, total = 0;
    size_t count = size / sizeof *one, i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += one[i + lane] * other[i + lane];
    for (; i < count; i++)
        total += one[i] * other[i];
    for (size_t lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}
