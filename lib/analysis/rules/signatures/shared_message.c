/* Two functions that do different things accept the same signed message, since nothing in it says
 * which is meant. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/conduct.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/signatures.h"

enum { DEPTH_LIMIT = 8 };

static bool is_callers_choice(const struct value *value)
{
    return value->taint == FROM_ARGUMENT && !op_is_hash(value->op) && !op_is_encoding(value->op);
}

/* Whether a caller can make the two equal: they are built alike, of arguments of the same types. */
static bool can_coincide(const struct value *one, const struct value *other, unsigned depth)
{
    if (is_callers_choice(one) && is_callers_choice(other))
        return g_str_equal(one->type, other->type);
    if (value_alike(one, other))
        return true;
    if (one->kind != VALUE_OPERATION || one->op != other->op || one->count != other->count ||
        depth == DEPTH_LIMIT)
        return false;
    for (unsigned i = 0; i < one->count; i++)
        if (!can_coincide(one->operands[i], other->operands[i], depth + 1))
            return false;
    return true;
}

/* Each has an effect that the other lacks, so neither is the other with more or fewer options. */
static bool do_different_things(const struct entry *one, const struct entry *other)
{
    g_autoptr(GArray) ours = entry_deeds(one);
    g_autoptr(GArray) theirs = entry_deeds(other);
    unsigned common = deeds_in_common(ours, theirs);

    return common < ours->len && common < theirs->len;
}

/* Whoever is named in a message may be meant to have a choice, as between a claim and a stake. */
static bool can_be_misused(const struct entry *entry, const struct entry *rival,
                           const struct value *digest)
{
    if (entry_is_paid(rival) && !entry_is_paid(entry) && payout_after(entry->steps->pdata[0]))
        return true;
    return !(digest->taint & FROM_CALLER) && do_different_things(entry, rival);
}

static const struct step *rival_of(const struct step *recovery, const struct value *digest)
{
    FOR_EACH (const struct entry, entry, recovery->entry->contract->entries)
        FOR_EACH_STEP (step, recovery->kind, entry) {
            const struct value *other = entry != recovery->entry ? step_verifies(step) : NULL;

            if (other && entry_transacts(entry) && can_coincide(digest, other, 0) &&
                can_be_misused(recovery->entry, entry, digest))
                return step;
        }
    return NULL;
}

void rule_shared_message(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry))
        return;
    FOR_EACH (const struct step, step, entry->steps) {
        const struct value *digest = step_verifies(step);
        const struct step *rival = digest ? rival_of(step, digest) : NULL;
        if (!rival)
            continue;

        cJSON *finding = audit_report(audit, "shared-message", step, step_entry_site(step),
                                      "A signature that was given for %s is also good for %s, "
                                      "since nothing in the message tells them apart.",
                                      rival->entry->name, entry->name);
        audit_evidence_at(finding, step_entry_site(rival), "the signature is meant for this check");
        audit_evidence(finding, step, "it passes this one too");
    }
}
