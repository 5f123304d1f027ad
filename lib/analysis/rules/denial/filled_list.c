/* A list with a cap, which a stranger can fill with dust so that no one else can add to it. */
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/estimate.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"

static bool caps(const struct predicate *predicate, const void *length)
{
    return predicate->check->required && predicate->relation >= BELOW &&
           value_reading(predicate->left, length) && !(predicate->right->taint & FROM_SENDER) &&
           !value_reading(predicate->right, length) && !value_is_at_least(predicate->right, 1e5);
}

/* The list is all users', or is that of an account which the caller names and which acts on it. */
static bool belongs_to_others(const struct step *write)
{
    if (!write->place->count)
        return entry_takes_any_amount(write->entry);
    if (!named_account(write->place) || keyed_by(write->place, FROM_CALLER))
        return false;
    FOR_EACH (const struct step, read, write->place->slot->reads)
        if (keyed_by(read->place, FROM_CALLER))
            return true;
    return false;
}

void rule_filled_list(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *length = write->place->slot;
        if (write->access > ACCESS_MEMBER || !g_str_equal(length->key, "length") ||
            !write_tallies(write, &tally) || !tally.adds || !belongs_to_others(write))
            continue;

        const struct step *cap = guard_of(write, caps, length);
        if (!cap || !dust_can_reach(write) || step_needs_signature(write))
            continue;

        cJSON *finding = audit_report(audit, "filled-list", write, NULL,
                                      "Anyone can fill `%s` to its cap through %s, at almost no "
                                      "cost. After that, nothing can be added for its real users.",
                                      length->parent->name, entry->name);
        audit_evidence(finding, write, "the attacker adds worthless entries");
        audit_evidence(finding, cap, "the list is full, so this check fails for everyone");
    }
}
