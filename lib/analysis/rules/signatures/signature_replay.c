/* A signature that stays good after it has been used. */
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/standards/payments.h"
#include "analysis/standards/signatures.h"

static bool is_at(const struct value *value, const void *place)
{
    return value->kind == VALUE_STATE && value_alike(value, place);
}

struct marking {
    const struct step *write;
    const struct value *digest;
};

/* A mark is tested for equality; a counter is compared with a number that was signed. A balance
 * that merely suffices is neither, and nor is a lock. */
static bool tests_mark(const struct predicate *predicate, const void *context)
{
    const struct marking *marking = context;
    const struct step *write = marking->write;
    const struct value *value = value_formula(write->value);
    bool on_left = value_find(predicate->left, is_at, write->place);
    const struct value *other = on_left ? predicate->right : predicate->left;

    if (!on_left && !value_find(predicate->right, is_at, write->place))
        return false;
    if (predicate->relation >= BELOW && value_is_binary(value, OP_SUB))
        return false;
    if (value_is_binary(value, OP_ADD) && value_is_number(value->operands[1], 1) &&
        predicate->relation == EQUAL && value_plain(other)->kind == VALUE_ARGUMENT)
        return digest_covers(marking->digest, other);
    if (write->place->count > 0)
        return true;
    if (predicate->relation >= BELOW && value_is_binary(value, OP_ADD))
        return value_is_number(value->operands[1], 1) && other->kind == VALUE_ARGUMENT;
    return other->taint & FROM_ARGUMENT;
}

static bool pays_another(const struct entry *entry)
{
    const struct step *payout = payout_after(entry->steps->pdata[0]);
    struct payment payment;

    return payout && step_pays(payout, &payment) && !value_is_caller(payment.to);
}

/* A mark under a key that the signer did not fix, or that moves on by itself, is missed next time.
 */
static bool has_fixed_keys(const struct step *write, const struct step *recovery,
                           const struct value *digest)
{
    for (unsigned i = 0; i < write->place->count; i++) {
        const struct value *key = value_plain(write->place->operands[i]);
        if (key->kind == VALUE_ARGUMENT && !word_among("bytes", key->type) &&
            !type_is_address(key->type) && !digest_covers(digest, key) &&
            !value_contains(recovery->value, key))
            return false;
        if (value_is_caller(key) && !(digest->taint & FROM_CALLER) && pays_another(write->entry))
            return false;
        if (key->taint == FROM_STATE && !type_is_address(key->type) &&
            entry_writing(write->entry, value_source(key, FROM_STATE)->slot))
            return false;
    }
    return true;
}

/* The signed number is a running total, and only what it adds to the last one is paid. */
static bool stores_total(const struct step *write, const struct value *digest)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, write->entry)
        if (step_computes(step, OP_SUB) && digest_covers(digest, step->value->operands[0]) &&
            is_at(step->value->operands[1], write->place))
            return true;
    return false;
}

static bool reads_slot(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && slots_overlap(value->slot, slot);
}

/* The message holds a counter, and the write moves that very one: not the relayer's, nor one of
 * many that the relayer can choose from. */
static bool advances_nonce(const struct step *write, const struct value *digest)
{
    const struct value *nonce = value_trace(digest, reads_slot, write->place->slot);

    for (unsigned i = 0; nonce && i < MIN(nonce->count, write->place->count); i++) {
        const struct value *key = value_plain(write->place->operands[i]);
        if (value_is_caller(key) && !(nonce->operands[i]->transitive_taint & FROM_CALLER))
            return false;
        if (key->kind == VALUE_ARGUMENT && type_bits(key->type) && !digest_covers(digest, key))
            return false;
    }
    return nonce != NULL;
}

/* The signer is made of the signature too, but is the same for its twin. */
static bool is_keyed_by_signature(const struct step *write, const struct step *recovery)
{
    for (unsigned i = 0; i < write->place->count; i++)
        if (!(write->place->operands[i]->taint & FROM_SIGNATURE) &&
            value_holds_signature(write->place->operands[i], recovery))
            return true;
    return false;
}

static bool limits_s(const struct predicate *predicate, const void *recovery)
{
    return predicate->relation >= BELOW && value_is_at_least(predicate->right, 0x1p250) &&
           value_holds_signature(predicate->left, recovery);
}

/* The step that makes the same signature fail next time. */
static const struct step *spending(const struct step *recovery, const struct value *digest)
{
    FOR_EACH (const struct step, step, recovery->entry->steps) {
        if (!steps_share_path(step, recovery))
            continue;
        if (step->kind == STEP_UNKNOWN)
            return step;
        if (step->kind == STEP_WRITE &&
            (advances_nonce(step, digest) || stores_total(step, digest) ||
             (has_fixed_keys(step, recovery, digest) &&
              check_beside(step, tests_mark, &(struct marking){step, digest}))))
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

/* A write that sets a signed counter back to zero, most often by deleting the struct around it. */
static const struct step *rewinding(const struct step *spend, const struct value *digest)
{
    struct tally tally;

    if (spend->kind != STEP_WRITE || !write_tallies(spend, &tally) ||
        !value_is_number(tally.amount, 1) || !value_contains(digest, tally.before))
        return NULL;
    FOR_EACH (const struct step, write, spend->place->slot->writes)
        if (value_is_number(write->value, 0) && write->entry->kind == ENTRY_EXTERNAL &&
            !write->once && !write->place->slot->is_unknown && write->place->count > 0)
            return write;
    return NULL;
}

static void check_rewinding(struct audit *audit, const struct step *step, const struct step *reset)
{
    cJSON *finding = reset ? audit_report(audit, "signature-replay", step, step_entry_site(step),
                                          "%s sets the nonce back to zero, so the signatures that "
                                          "%s has accepted become valid again.",
                                          reset->entry->name, step->entry->name)
                           : NULL;

    audit_evidence(finding, reset, "the nonce is set back to zero");
    audit_evidence(finding, step, "a signature that was already used is accepted again");
}

static bool rebuilds_hash(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && value_find(predicate->left, value_is_hash, NULL) &&
           !(predicate->left->taint & FROM_SIGNATURE);
}

static void check_given_digest(struct audit *audit, const struct step *step)
{
    const struct entry *entry = step->entry;

    if (!entry_is_callable(entry) || !digest_is_given(step) ||
        check_beside(step, rebuilds_hash, NULL) || !payout_after(step))
        return;

    cJSON *finding =
        audit_report(audit, "signature-replay", step, step_entry_site(step),
                     "%s takes the signed hash from its caller, so it accepts anything that the "
                     "signer has ever signed, whatever the other arguments are.",
                     entry->name);
    audit_evidence(finding, step, "a signature of an unrelated message is accepted");
    audit_evidence(finding, payout_after(step),
                   "this payment is made without the signer's consent");
}

void rule_signature_replay(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        check_given_digest(audit, step);

        const struct value *digest = step_verifies(step);
        if (!digest)
            continue;

        const struct step *spend = spending(step, digest);
        bool has_twin = spend && spend->kind == STEP_WRITE && is_keyed_by_signature(spend, step) &&
                        !check_beside(step, limits_s, step);
        if (spend && !has_twin) {
            check_rewinding(audit, step, rewinding(spend, digest));
            continue;
        }

        cJSON *finding = audit_report(
            audit, "signature-replay", step, step_entry_site(step),
            has_twin
                ? "%s marks the signature as used instead of the message. Anyone can derive a "
                  "second valid signature, with the other value of s, and use the message again."
                : "%s spends no nonce and marks nothing as used, so anyone who has seen a "
                  "signature can use it again.",
            entry->name);
        audit_evidence(finding, step, "the signature is accepted a second time");
        audit_evidence(finding, payout_after(step) ? payout_after(step) : entry_effect(entry),
                       "this step takes effect a second time");
    }
}
