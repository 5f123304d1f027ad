/* ERC-4626 wants each of a vault's four limits to be no more than its function would accept. */
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/condition.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"

#include <string.h>

/* The standard names each limit after its function. */
static const struct entry *limit_of(const struct entry *trade)
{
    FOR_EACH (const struct entry, entry, trade->contract->entries)
        if (g_str_has_prefix(entry->name, "max") && entry_is(entry, ROLE_VAULT_LIMIT) &&
            g_ascii_strcasecmp(entry->name + strlen("max"), trade->name) == 0)
            return entry;
    return NULL;
}

static bool is_asked(const struct value *value, const void *context)
{
    const struct value *subject = context;

    return value->kind == subject->kind && value->slot == subject->slot &&
           g_str_equal(value->name, subject->name);
}

/* A minimum, or the state of one request, is nothing that a maximum could tell. */
static bool lowers_maximum(const struct condition *condition)
{
    return condition->kind != CONDITION_MINIMUM && condition->kind != CONDITION_STATUS &&
           condition_guards(condition, condition->check->entry->end);
}

static const struct condition *untold(const GArray *conditions, const struct entry *limit)
{
    for (unsigned i = 0; i < conditions->len; i++) {
        const struct condition *condition = &g_array_index(conditions, struct condition, i);

        if (lowers_maximum(condition) && !entry_relies_on(limit, is_asked, condition->subject))
            return condition;
    }
    return NULL;
}

void rule_overstated_limit(struct audit *audit, const struct entry *first)
{
    cJSON *finding = NULL;

    if (first->kind != ENTRY_CONSTRUCTOR)
        return;
    FOR_EACH (const struct entry, trade, first->contract->entries) {
        const struct entry *limit =
            entry_transacts(trade) && entry_is(trade, ROLE_VAULT_TRADE) ? limit_of(trade) : NULL;
        if (!limit || !limit->end || limit->is_opaque ||
            (limit->results->len && value_is_number(limit->results->pdata[0], 0)))
            continue;

        g_autoptr(GArray) conditions = entry_conditions(trade);
        const struct condition *condition = untold(conditions, limit);
        if (!condition)
            continue;

        const struct step *check = condition->check;
        if (!finding)
            finding = audit_report(audit, "overstated-limit", check,
                                   limit->function->source->audited ? limit->function : NULL,
                                   "%s takes no account of `%s`, so it promises amounts that %s "
                                   "refuses.",
                                   limit->name, condition_name(condition), trade->name);
        if (!finding)
            return;
        audit_evidence(finding, check, "%s checks `%s`, and %s does not", trade->name,
                       step_text(check), limit->name);
    }
}
