#include "compile/bytecode.h"

#include "solidity/source.h"
#include "sys/cache.h"
#include "sys/error.h"
#include "sys/list.h"

#include <string.h>

static const char *const SETTINGS[] = {
    [OPTIMIZE_NOTHING] = "{}",
    [OPTIMIZE_LEGACY] = "{\"optimizer\":{\"enabled\":true,\"runs\":200}}",
    [OPTIMIZE_VIA_IR] = "{\"optimizer\":{\"enabled\":true,\"runs\":200},\"viaIR\":true}",
};

static const char *const OUTPUTS[] = {
    "abi",
    "evm.bytecode.object",
    "evm.bytecode.sourceMap",
    "evm.bytecode.linkReferences",
    "evm.deployedBytecode.object",
    "evm.deployedBytecode.sourceMap",
    "evm.deployedBytecode.linkReferences",
};

static char *standard_input(const struct bytecode_request *request, enum optimization optimization)
{
    g_autoptr(cJSON) input = cJSON_Parse("{\"language\":\"Solidity\"}");
    cJSON *texts = json_set(input, "sources", cJSON_CreateObject());
    cJSON *settings = json_set(input, "settings", cJSON_Parse(SETTINGS[optimization]));
    cJSON *selection = json_set(settings, "outputSelection", cJSON_CreateObject());
    const cJSON *file = NULL, *contract = NULL;

    FOR_EACH (const struct source, source, request->sources)
        json_set(cJSON_AddObjectToObject(texts, source->name), "content",
                 cJSON_CreateStringReference(source->text));
    json_set_string(settings, "evmVersion", request->evm_version);
    cJSON_ArrayForEach (file, request->contracts) {
        cJSON *wanted = cJSON_AddObjectToObject(selection, file->string);

        cJSON_ArrayForEach (contract, file)
            cJSON_AddItemToObject(wanted, contract->valuestring,
                                  cJSON_CreateStringArray(OUTPUTS, G_N_ELEMENTS(OUTPUTS)));
    }
    return json_print(input);
}

static cJSON *answer_to(const struct solc *solc, const char *input, GError **error)
{
    g_autoptr(GChecksum) checksum = key_new("bytecode");

    solc_add_to_key(solc, checksum);
    key_add(checksum, input);

    const char *key = g_checksum_get_string(checksum);
    int lock = cache_lock(key);
    g_autoptr(GString) answer = cache_get(key);
    bool is_new = !answer;

    if (is_new)
        answer = solc_run(solc, input, error);

    cJSON *output = answer ? json_parse(answer->str, answer->len, error) : NULL;
    if (output && is_new)
        cache_put(key, answer->str, answer->len);
    cache_unlock(lock);
    return output;
}

static const char *first_error(const cJSON *output)
{
    const cJSON *diagnostic = NULL;

    cJSON_ArrayForEach (diagnostic, json_get(output, "errors"))
        if (json_is(diagnostic, "severity", "error"))
            return json_text(diagnostic, "message");
    return NULL;
}

cJSON *compile_bytecode(const struct bytecode_request *request, enum optimization *used,
                        GError **error)
{
    enum optimization last =
        request->solc->version >= VERSION(0, 8, 13) ? OPTIMIZE_VIA_IR : OPTIMIZE_LEGACY;

    for (*used = OPTIMIZE_NOTHING;; ++*used) {
        g_autofree char *input = standard_input(request, *used);
        g_autoptr(cJSON) output = answer_to(request->solc, input, error);
        const char *problem = first_error(output);

        if (!problem)
            return g_steal_pointer(&output);
        if (*used == last) {
            fail(error, "solc %s gives no bytecode: %.*s", request->solc->name,
                 (int)strcspn(problem, "\n"), problem);
            return NULL;
        }
    }
}
