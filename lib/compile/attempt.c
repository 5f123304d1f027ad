/* Speaks standard JSON with the compiler. Rejections are cached like successes, so that the search
 * for a compiler that accepts the code is made only once. */
#include "compile/attempt.h"

#include "compile/diagnostic.h"
#include "solidity/config/evm.h"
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
                                    const char *evm_version, const GPtrArray *sources)
{
    g_autofree char *input = standard_input(sources, evm_version);
    const struct target *target = campaign->target;
    struct attempt *attempt = g_new0(struct attempt, 1);
    g_autoptr(GChecksum) key = key_new("compile");

    solc_add_to_key(solc, key);
    key_add(key, input);
    attempt->key = g_strdup(g_checksum_get_string(key));
    attempt->evm_version = g_intern_string(evm_version);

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

/* Some compilers blame the EVM version. Others only fail to know an opcode, or to free its name. */
static bool blames_evm(const struct attempt *attempt)
{
    const struct diagnostic *first = attempt->diagnostics ? attempt->diagnostics->pdata[0] : NULL;

    return first && g_regex_match_simple("\\bE?VMs?\\b|Did you mean \"blockhash\"|"
                                         "\"(tload|tstore|mcopy|blobhash|blobbasefee|clz|push0|"
                                         "basefee|prevrandao|difficulty|chainid|selfbalance)\"",
                                         first->text, G_REGEX_RAW, 0);
}

/* A lone file names no EVM version, and a configuration may compute it. So code that needs another
 * gets the newest, or one from before the latest opcodes were named. */
struct attempt *attempt_compile(struct campaign *campaign, const struct solc *solc,
                                const char *evm_version, const GPtrArray *sources)
{
    static const char *const others[] = {EVM_NEWEST, "shanghai", "london"};
    const char *chosen = campaign->target->evm_version;
    struct attempt *attempt = attempt_with(
        campaign, solc, chosen ? evm_known_to(solc->version, chosen) : evm_version, sources);

    for (size_t i = 0; !chosen && blames_evm(attempt) && i < G_N_ELEMENTS(others); i++) {
        const char *name = evm_known_to(solc->version, others[i]);
        struct attempt *other = attempt_with(campaign, solc, name, sources);
        bool is_better = !other->failure && !blames_evm(other);

        attempt_free(is_better ? attempt : other);
        attempt = is_better ? other : attempt;
    }
    return attempt;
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
