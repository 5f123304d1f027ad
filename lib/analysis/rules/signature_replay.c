/* A signature that stays good after it has been used. */
#include "analysis/calls.h"
#include "analysis/formula.h"
#include "analysis/rule.h"
#include "analysis/search.h"
#include "analysis/signatures.h"

/* A mark is tested for equality; a counter is compared with a number that was signed. A balance
 * that merely suffices is neither, and nor is a lock. */
static bool tests_mark(const struct claim *claim, const void *context)
{
    const struct step *write = context;
    const struct slot *slot = write->place->slot;
    const struct value *value = value_formula(write->value);
    bool on_left = value_reading(claim->left, slot);

    if (!on_left && !value_reading(claim->right, slot))
        return false;
    if (claim->relation >= BELOW && value_is_binary(value, "-"))
        return false;
    if (claim->relation >= BELOW && value_is_binary(value, "+") && write->place->count == 0)
        return value_is_number(value->operands[1], 1) &&
               (on_left ? claim->right : claim->left)->kind == VALUE_ARGUMENT;
    return write->place->count > 0 ||
           (on_left ? claim->right : claim->left)->origins & FROM_ARGUMENT;
}

static bool reads_slot(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && slots_overlap(value->slot, slot);
}

static bool is_keyed_by_signature(const struct step *write, const struct step *recovery)
{
    for (unsigned i = 0; i < write->place->count; i++)
        if (value_holds_signature(write->place->operands[i], recovery))
            return true;
    return false;
}

static bool limits_s(const struct claim *claim, const void *recovery)
{
    return claim->relation >= BELOW && claim->right->kind == VALUE_CONSTANT &&
           claim->right->number > 0x1p250L && value_holds_signature(claim->left, recovery);
}

/* The step that makes the same signature fail next time. */
static const struct step *spending(const struct step *recovery, const struct value *digest)
{
    FOR_EACH (const struct step, step, recovery->entry->steps) {
        if (step->kind == STEP_UNKNOWN)
            return step;
        if (step->kind == STEP_WRITE && (value_trace(digest, reads_slot, step->place->slot) ||
                                         entry_comparing(step->entry, tests_mark, step)))
            return step;
        for (guint i = 0; step->kind == STEP_CALL && i < step->call->replies->len; i++)
            if (!step->call->is_view && value_contains(digest, step->call->replies->pdata[i]))
                return step;
        for (guint i = 0; step_yields_control(step) && i < step->call->arguments->len; i++)
            if (value_contains(digest, step->call->arguments->pdata[i]) &&
                g_str_equal(call_argument(step->call, i)->type, "bytes32"))
                return step;
    }
    return NULL;
}

void rule_signature_replay(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *digest = step_verifies(step);
        if (!digest)
            continue;

        const struct step *spend = spending(step, digest);
        bool has_twin = spend && spend->kind == STEP_WRITE && is_keyed_by_signature(spend, step) &&
                        !entry_comparing(entry, limits_s, step);
        if (spend && !has_twin)
            continue;

        cJSON *finding = audit_report(
            audit, "signature-replay", step, step_entry_site(step),
            has_twin
                ? "%s remembers the signature instead of the message, so anyone can derive its "
                  "twin with the other value of s, and use it again."
                : "%s spends no nonce and marks nothing as used, so anyone who has seen a "
                  "signature can use it again.",
            entry->name);
        audit_evidence(finding, step, "the signature passes a second time");
        audit_evidence(finding, payout_after(step) ? payout_after(step) : entry_effect(entry),
                       "its effect is repeated");
    }
}
