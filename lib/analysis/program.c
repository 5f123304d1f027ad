#include "analysis/program.h"
#include "analysis/calls.h"
#include "sys/cache.h"

#include <string.h>

enum { CALLS_LIMIT = 200 };

struct ast *unit_ast(const struct unit *unit, GError **error)
{
    return ast_read(unit->output->str, unit->output->len, unit->sources, unit->version, error);
}

bool contract_is_most_derived(const struct ast *ast, const struct node *contract)
{
    FOR_EACH (const struct node, other, ast->contracts)
        if (other != contract && other->source->audited &&
            g_ptr_array_find(other->parameters, contract, NULL))
            return false;
    return true;
}

GPtrArray *contracts_to_audit(const struct ast *ast)
{
    GPtrArray *contracts = g_ptr_array_new();

    FOR_EACH (struct node, contract, ast->contracts)
        if (contract->source->audited && !(contract->traits & IS_INTERFACE) &&
            contract_is_most_derived(ast, contract))
            g_ptr_array_add(contracts, contract);
    return contracts;
}

GChecksum *unit_key_new(const char *purpose, const struct unit *unit)
{
    GChecksum *key = key_new(purpose);

    key_add_stamp(key, "/proc/self/exe");
    key_add(key, unit->key);
    FOR_EACH (const struct source, source, unit->sources) {
        key_add(key, source->path);
        key_add(key, source->audited ? "audited" : "");
    }
    return key;
}

bool entry_is_overgrown(const struct entry *entry)
{
    unsigned calls = 0;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        calls += step_yields_control(step);
    return calls > CALLS_LIMIT;
}

void note_cut(cJSON *cut, const struct entry *entry)
{
    g_autofree char *name = g_strconcat(entry->contract->name, ".", entry->name, NULL);

    json_append_string(cut, name);
}

static char *problem_of_cut(const cJSON *cut)
{
    int others = cJSON_GetArraySize(cut) - 1;

    if (others < 0)
        return NULL;
    return others ? g_strdup_printf("%s and %d more functions are too large to analyse in full",
                                    cut->child->valuestring, others)
                  : g_strdup_printf("%s is too large to analyse in full", cut->child->valuestring);
}

cJSON *build_status(const struct build *build, const struct target *target, const char *family,
                    unsigned done, const GError *error, const cJSON *cut)
{
    g_autofree char *too_large = problem_of_cut(cut);
    const char *problem = build->problem ? build->problem : error ? error->message : too_large;
    enum state state = !problem ? STATE_OK : done ? STATE_PARTIAL : STATE_FAILED;

    return status_new(target->name, family, state, problem);
}

cJSON *recall_json(GChecksum *key)
{
    g_autoptr(GString) text = cache_get(g_checksum_get_string(key));

    return text ? json_parse(text->str, text->len, NULL) : NULL;
}

cJSON *keep_json(GChecksum *key, cJSON *value)
{
    g_autofree char *text = value ? json_print(value) : NULL;

    if (text)
        cache_put(g_checksum_get_string(key), text, strlen(text));
    return value;
}
