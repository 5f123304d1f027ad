/* Speaks standard JSON with the compiler. Rejections are cached like successes, so that the search
 * for a compiler that accepts the code is made only once. */
#include "solidity/compile_attempt.h"

#include "sys/cache.h"
#include "sys/list.h"

#include <string.h>

static char *standard_input(const GPtrArray *sources, const char *evm_version)
{
    g_autoptr(cJSON) input = cJSON_Parse(
        "{\"language\":\"Solidity\",\"settings\":{\"outputSelection\":{\"*\":{\"\":[\"ast\"]}}}}");
    cJSON *texts = json_set(input, "sources", cJSON_CreateObject());
    cJSON *settings = json_get(input, "settings");

    FOR_EACH (const struct source, source, sources)
        json_set(cJSON_AddObjectToObject(texts, source->name), "content",
                 cJSON_CreateStringReference(source->text));
    json_set_string(settings, "evmVersion", evm_version);
    return json_print(input);
}

static void await_turn(struct campaign *campaign)
{
    g_autoptr(GChecksum) key = key_new("compiling");

    if (campaign->meanwhile)
        campaign->meanwhile();
    target_add_to_key(campaign->target, key);
    campaign->lock = cache_lock(g_checksum_get_string(key));
    campaign->has_turn = true;
}

void campaign_end(struct campaign *campaign)
{
    if (campaign->has_turn)
        cache_unlock(campaign->lock);
    solc_release();
}

static bool is_balanced(const GString *json)
{
    long depth = 0;

    for (const char *at = json->str; *(at += strcspn(at, "{}\"")); at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at != '"')
            continue;
        for (at++; *(at += strcspn(at, "\"\\")) == '\\' && at[1];)
            at += 2;
        if (*at != '"')
            return false;
    }
    return depth == 0;
}

/* Spares parsing megabytes of AST. Quotes within strings are escaped, so these words can only be
 * structure. */
static bool is_plain_success(const GString *output)
{
    return output->str[0] == '{' && strstr(output->str, "\"ast\":{") &&
           !strstr(output->str, "\"severity\":\"error\"") && is_balanced(output);
}

static void interpret(struct attempt *attempt, GString *answer, const struct target *target,
                      const struct solc *solc)
{
    g_autoptr(GString) output = answer;

    if (is_plain_success(output)) {
        attempt->output = g_steal_pointer(&output);
        return;
    }

    g_autoptr(cJSON) json = json_parse(output->str, output->len, NULL);
    g_autoptr(GPtrArray) diagnostics = diagnostics_read(json, target, solc);
    const cJSON *sources = json_get(json, "sources");
    if (diagnostics->len > 0)
        attempt->diagnostics = g_steal_pointer(&diagnostics);
    else if (sources && json_get(sources->child, "ast"))
        attempt->output = g_steal_pointer(&output);
    else
        attempt->failure = g_strdup_printf("solc %s gave an unreadable answer", solc->name);
}

static struct attempt *attempt_with(struct campaign *campaign, const struct solc *solc,
                                    const char *input)
{
    const struct target *target = campaign->target;
    struct attempt *attempt = g_new0(struct attempt, 1);
    g_autoptr(GChecksum) key = key_new("compile");

    solc_add_to_key(solc, key);
    key_add(key, input);
    attempt->key = g_strdup(g_checksum_get_string(key));

    GString *output = cache_get(attempt->key);
    if (!output && !campaign->has_turn) {
        await_turn(campaign);
        output = cache_get(attempt->key);
    }
    if (output) {
        interpret(attempt, output, target, solc);
        return attempt;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GString) answer = solc_run(solc, input, &error);
    if (!answer) {
        attempt->failure = g_strdup(error->message);
        return attempt;
    }
    interpret(attempt, g_string_new_len(answer->str, (gssize)answer->len), target, solc);
    if (!attempt->failure)
        cache_put(attempt->key, answer->str, answer->len);
    return attempt;
}

struct attempt *attempt_compile(struct campaign *campaign, const struct solc *solc,
                                const GPtrArray *sources)
{
    const struct target *target = campaign->target;
    g_autofree char *input = standard_input(sources, target->evm_version);
    struct attempt *attempt = attempt_with(campaign, solc, input);

    if (!target->evm_version || !attempt->diagnostics)
        return attempt;

    /* Projects name forks that their older compilers have never heard of, and Foundry lets them. */
    const struct diagnostic *first = attempt->diagnostics->pdata[0];
    if (!strstr(first->text, "EVM version"))
        return attempt;
    attempt_free(attempt);

    g_autofree char *plain = standard_input(sources, NULL);
    return attempt_with(campaign, solc, plain);
}

void attempt_free(struct attempt *attempt)
{
    if (attempt->output)
        g_string_free(attempt->output, true);
    g_clear_pointer(&attempt->diagnostics, g_ptr_array_unref);
    g_free(attempt->key);
    g_free(attempt->failure);
    g_free(attempt);
}
