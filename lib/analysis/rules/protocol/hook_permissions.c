/* A hook of Uniswap 4 declares which of its functions the pool manager is to call, and whose
 * deltas it is to book. The fields of that declaration are named after the functions. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/limits.h"

#include <string.h>

#define DELTA_SUFFIX "ReturnDelta"

static bool is_computed(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind != VALUE_PHI && value->taint;
}

/* What is wrong with the hook, given its flag; or NULL. The delta follows the selector. */
static const char *conflict_of(const struct entry *hook, bool is_set, bool is_for_delta)
{
    if (!hook->end)
        return is_set && !is_for_delta ? "is set, and it always reverts" : NULL;
    if (is_set)
        return NULL;
    if (!is_for_delta)
        return entry_effect(hook) ? "is not set, so the pool manager never calls it" : NULL;
    return hook->results->len > 1 && value_may_be(hook->results->pdata[1], is_computed, NULL)
               ? "is not set, so the pool manager ignores the delta that it returns"
               : NULL;
}

static void check_flag(struct audit *audit, const struct entry *entry, const char *field,
                       const struct value *flag)
{
    bool is_for_delta = g_str_has_suffix(field, DELTA_SUFFIX);
    g_autofree char *name =
        g_strndup(field, strlen(field) - (is_for_delta ? strlen(DELTA_SUFFIX) : 0));
    const struct entry *hook = contract_entry_named(entry->contract, name);
    const char *conflict = hook && flag && flag->integer
                               ? conflict_of(hook, !value_is_number(flag, 0), is_for_delta)
                               : NULL;
    if (!conflict)
        return;

    cJSON *finding = audit_report(audit, "hook-permission", entry->end, entry->function,
                                  "The permission `%s` of %s %s.", field, name, conflict);
    audit_evidence_at(finding, hook->function, "this is the hook");
}

void rule_hook_permissions(struct audit *audit, const struct entry *entry)
{
    if (!entry_is(entry, ROLE_HOOK_PERMISSIONS) || !entry->end || entry->results->len != 1 ||
        !contract_is_deployable(entry->contract))
        return;

    const struct node *result = entry->function->returns->pdata[0];
    const struct node *layout = struct_of_type(entry->contract->ast, result->type);
    for (guint i = 0; layout && i < layout->items->len; i++) {
        const char *field = ((const struct node *)layout->items->pdata[i])->name;

        check_flag(audit, entry, field, struct_field(entry->results->pdata[0], i, field));
    }
}
