/* A signed message that does not say where it is good, and so is good on another chain or at
 * another contract. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/signatures.h"

#define FIRST_WITH_CHAIN_ID 512

/* A separator that a deployer or another contract supplies may hold anything. */
static bool is_given_separator(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (!g_str_equal(value->type, "bytes32"))
        return false;
    if (value->kind != VALUE_STATE)
        return value->kind == VALUE_REPLY;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->value->kind == VALUE_ARGUMENT || write->value->taint & FROM_UNKNOWN)
            return true;
    return value->slot->writes->len == 0;
}

struct pinning {
    const struct value *digest;
    unsigned origin;
};

/* A field of the message that must equal this chain's id, or this contract's address. */
static bool pins(const struct predicate *predicate, const void *context)
{
    const struct pinning *pinning = context;

    return predicate->relation == EQUAL && predicate->right->transitive_taint & pinning->origin &&
           !(predicate->left->taint & FROM_SIGNATURE) && predicate->left->taint &&
           digest_covers(pinning->digest, predicate->left);
}

static bool names(const struct value *digest, unsigned origin)
{
    return digest->transitive_taint & origin ||
           check_beside(digest->step, pins, &(struct pinning){digest, origin});
}

/* A contract that asks which chain it is on, and signs none, means its messages for them all. */
static bool spans_chains(const struct step *step)
{
    FOR_EACH_STEP (check, STEP_CHECK, step->entry)
        if (check->required && check->value->taint == FROM_CHAIN)
            return true;
    return false;
}

static void check_fork(struct audit *audit, const struct step *step, const struct value *digest)
{
    if (!(digest->transitive_taint & FROM_CHAIN))
        return;
    FOR_EACH (const struct value, value, step->entry->values)
        if (value->taint & FROM_CHAIN)
            return;

    cJSON *finding = audit_report(audit, "signature-fork", step, step_entry_site(step),
                                  "%s trusts a chain id that was stored earlier, so after a fork a "
                                  "signature is valid on both chains.",
                                  step->entry->name);
    audit_evidence(finding, step, "a signature made for the other chain is accepted");
}

/* An ERC-1271 wallet that asks only whether its owner signed the hash. */
static void check_wallet(struct audit *audit, const struct step *step)
{
    if (step->kind != STEP_BUILTIN || !entry_is_callable(step->entry) ||
        !entry_is(step->entry, ROLE_SIGNATURE_CHECK) || !digest_is_given(step))
        return;
    FOR_EACH (const struct value, value, step->entry->values)
        if (value->transitive_taint & FROM_THIS)
            return;

    cJSON *finding = audit_report(audit, "signature-domain", step, step_entry_site(step),
                                  "%s does not tie the hash to this wallet, so a signature for "
                                  "one wallet is valid for every wallet of the same owner.",
                                  step->entry->name);
    audit_evidence(finding, step, "a signature made for another wallet is accepted");
}

void rule_signature_domain(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        check_wallet(audit, step);

        const struct value *digest = step_verifies(step);
        if (!digest || value_find(digest, is_given_separator, NULL))
            continue;

        bool names_contract = names(digest, FROM_THIS);
        bool names_chain = names(digest, FROM_CHAIN) || spans_chains(step) ||
                           entry->contract->ast->version < FIRST_WITH_CHAIN_ID;
        if (names_contract && names_chain) {
            check_fork(audit, step, digest);
            continue;
        }

        cJSON *finding =
            audit_report(audit, "signature-domain", step, step_entry_site(step),
                         "The message that %s accepts leaves out %s, so a signature made for "
                         "another %s is valid here too.",
                         entry->name, names_contract ? "the chain id" : "this contract's address",
                         names_contract ? "chain" : "deployment");
        audit_evidence(finding, digest->step, "the signed message is hashed here");
        audit_evidence(finding, step,
                       "a signature made for another chain or deployment is accepted");
    }
}
