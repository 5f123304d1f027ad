#include "analysis/program/unit.h"

#include "analysis/ast/read.h"
#include "analysis/ir/budget.h"
#include "analysis/ir/call.h"
#include "analysis/standards/interfaces.h"
#include "sys/cache.h"
#include "sys/options.h"

#include <string.h>

struct program *unit_program(const struct unit *unit, GError **error)
{
    struct ast *ast =
        ast_read(unit->output->str, unit->output->len, unit->sources, unit->version, error);

    return ast ? program_new(ast) : NULL;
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
    struct budget budget = analysis_budget();

    key_add_stamp(key, "/proc/self/exe");
    key_add_bytes(key, &budget, sizeof budget);
    key_add(key, interfaces_digest());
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
    return calls > analysis_budget().calls;
}

void note_cut(cJSON *cut, const struct entry *entry)
{
    g_autofree char *name = g_strconcat(entry->contract->name, ".", entry->name, NULL);

    if (!json_has_string(cut, name))
        json_append_string(cut, name);
}

static bool accepts_gaps(void)
{
    return setting_is_on("AUDITAI_ACCEPT_GAPS");
}

/* NULL if there are none. */
static char *describe_gaps(const cJSON *cut)
{
    const cJSON *name = NULL;

    if (!cut->child)
        return NULL;

    GString *text = g_string_new(NULL);
    cJSON_ArrayForEach (name, cut)
        g_string_append_printf(text, "%s%s",
                               name == cut->child ? ""
                               : name->next       ? ", "
                                                  : " and ",
                               name->valuestring);
    g_string_append_printf(text, " %s too large to analyse in full",
                           cut->child->next ? "are" : "is");
    if (accepts_gaps())
        g_string_append(text, ", and that gap was accepted");
    else
        g_string_append_printf(text,
                               "; try more than %u steps with --max-steps (AUDITAI_MAX_STEPS), or "
                               "accept the gap with --accept-gaps (AUDITAI_ACCEPT_GAPS=1)",
                               analysis_budget().steps);
    return g_string_free(text, false);
}

cJSON *build_status(const struct build *build, const struct target *target, const char *family,
                    unsigned done, const GError *error, const cJSON *cut)
{
    const char *problem = build->problem ? build->problem : error ? error->message : NULL;
    g_autofree char *gaps = describe_gaps(cut);
    g_autofree char *both = problem && gaps ? g_strconcat(problem, "; ", gaps, NULL) : NULL;
    bool is_complete = !problem && (!gaps || accepts_gaps());
    enum state state = is_complete ? STATE_OK : done ? STATE_PARTIAL : STATE_FAILED;
    cJSON *status = status_new(target->name, family, state, both ? both : problem ? problem : gaps);

    if (gaps)
        json_set(status, "gaps", cJSON_Duplicate(cut, true));
    return status;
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
