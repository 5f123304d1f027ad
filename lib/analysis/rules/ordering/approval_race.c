/* An ERC-20 approval that replaces the last, so that a spender who gets in between has both. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"

static bool reads(const struct predicate *predicate, const void *slot)
{
    return value_reading(predicate->left, slot) || value_reading(predicate->right, slot);
}

void rule_approval_race(struct audit *audit, const struct entry *entry)
{
    if (entry->kind != ENTRY_EXTERNAL || !entry_is(entry, ROLE_ERC20_APPROVAL))
        return;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->place->count != 2 || !value_is_caller(write->place->operands[0]) ||
            write->value->kind != VALUE_ARGUMENT || !type_bits(write->value->type) ||
            check_beside(write, reads, write->place->slot))
            continue;

        /* Every token that inherits a standard approve has this; say so only where it is written.
         */
        cJSON *finding = audit_report(audit, "approval-race", write, step_entry_site(write),
                                      "approve replaces the allowance whatever is left of it, so a "
                                      "spender who sees the change coming can spend both.");
        audit_evidence(
            finding, write,
            "the allowance is overwritten, even if the spender has just used the old one");
    }
}
