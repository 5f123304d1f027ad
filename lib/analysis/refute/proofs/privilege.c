#include "analysis/refute/proofs/privilege.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/standards/calls.h"

/* A stranger can act while the owner is tx.origin, or with a signature that they have copied. */
#define BORROWED_STANDING (FROM_TX_ORIGIN | FROM_SIGNATURE)

/* Before 0.6, an array whose length is set or wraps around can reach all of storage. */
static bool stretches_array(const struct step *write)
{
    struct tally tally;

    return g_str_equal(write->place->slot->key, "length") && write->access < ACCESS_PRIVILEGED &&
           write->node->kind != NODE_CALL && write->value->kind != VALUE_CONSTANT &&
           !(write_tallies(write, &tally) && tally.adds && tally.amount->kind == VALUE_CONSTANT);
}

static bool storage_is_exposed(const struct contract *contract)
{
    if (contract->ast->version >= 600)
        return false;
    FOR_EACH (const struct slot, slot, contract->slots)
        FOR_EACH (const struct step, write, slot->writes)
            if (stretches_array(write))
                return true;
    return false;
}

static bool trusts_caller(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate_access(predicate) >= ACCESS_APPOINTED;
}

/* A few bits of an address are shared by many. Under ERC-2771 the data name the caller, but only if
 * a trusted forwarder has sent them. */
static bool passes_for_caller(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    int bits = type_bits(value->type);

    if (!value_is_caller(value))
        return false;
    for (unsigned i = 0; value->kind == VALUE_PHI && i < value->count; i++)
        if (!(value->operands[i]->taint & FROM_CALLER) && value->step->predecessors[i] &&
            !guard_before(value->step->predecessors[i], trusts_caller, NULL))
            return true;
    return value_is(value, OP_CAST) && bits && bits < 160;
}

bool caller_can_be_faked(const struct value *value)
{
    return value->transitive_taint & FROM_CALLER && value_trace(value, passes_for_caller, NULL);
}

/* Whom a proof trusts, and through how many more copies from state to state it follows a value. */
struct trust {
    enum access least;
    unsigned copies;
};

enum { COPIES_FOLLOWED = 2 };

static bool is_doubtful(const struct value *value, const void *trust);

/* An outsider may clear it, or move into it what the privileged have set aside. A check that comes
 * after the write may be passed because of it. */
static bool write_keeps_trust(const struct step *write, struct trust trust)
{
    enum access least = trust.least;

    if (write->access == ACCESS_DEPLOYER || (write->once && least == ACCESS_APPOINTED))
        return true;
    if (write->access >= least)
        return write->gate && write->gate->index < write->index &&
               !(write->gate->value->transitive_taint & BORROWED_STANDING) &&
               !caller_can_be_faked(write->gate->value);
    return value_is_number(write->value, 0) ||
           (write->value->taint == FROM_STATE && !keyed_by(write->place, FROM_SENDER) &&
            trust.copies &&
            !value_find(write->value, is_doubtful, &(struct trust){least, trust.copies - 1}));
}

static bool is_doubtful(const struct value *value, const void *trust)
{
    if (value->kind != VALUE_STATE)
        return value->kind != VALUE_CONSTANT && value->kind != VALUE_PHI &&
               !value_is(value, OP_CAST) && !value_is(value, OP_BIT_AND);
    FOR_EACH (const struct step, write, value->slot->writes)
        if (!write_keeps_trust(write, *(const struct trust *)trust))
            return true;
    return false;
}

static bool is_contract(const struct value *address, const struct contract *contract)
{
    if (g_str_has_prefix(address->type, "contract "))
        return true;
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (*step->call->name && value_alike(value_plain(step->call->receiver), address))
                return true;
    return false;
}

/* Of the checks that the rules take for privileged, the plain ones. */
static bool surely_admits_few(const struct predicate *predicate, const void *trust)
{
    const struct value *left = predicate->left, *right = predicate->right;

    if (predicate_access(predicate) < ((const struct trust *)trust)->least ||
        value_find(right, is_doubtful, trust) || caller_can_be_faked(left))
        return false;
    if (!value_is_caller(left))
        return !value_find(left, is_doubtful, trust) && !(value_is_at_most(left, -1)) &&
               !((left->transitive_taint | right->transitive_taint) & BORROWED_STANDING);
    return !is_contract(value_plain(right), predicate->check->entry->contract);
}

/* Pools, lenders, bridges and tokens call these for whoever asks. */
static bool is_called_back(const struct entry *entry)
{
    return entry_is(entry, ROLE_CALLBACK) || entry_is(entry, ROLE_RECEIVER_HOOK);
}

static const struct step *sure_gate(const struct step *step, enum access least)
{
    if (step->access < least || step->access == ACCESS_DEPLOYER || is_called_back(step->entry) ||
        storage_is_exposed(step->entry->contract))
        return NULL;
    return guard_of(step, surely_admits_few, &(struct trust){least, COPIES_FOLLOWED});
}

bool step_is_for_administrators(const struct step *step)
{
    return sure_gate(step, ACCESS_APPOINTED);
}

bool cite_privilege(const struct proof_context *proof, const struct step *step)
{
    const struct step *gate = sure_gate(step, ACCESS_PRIVILEGED);

    if (gate)
        cite(proof, step_site(gate),
             "checks the caller (`%s`), and admits only those whom the deployer or a privileged "
             "caller chose",
             step_text(gate));
    else if (step->access == ACCESS_DEPLOYER)
        cite(proof, step->entry->function, "runs only at deployment");
    return gate || step->access == ACCESS_DEPLOYER;
}

bool value_is_reserved(const struct value *value, const struct contract *contract)
{
    const struct trust trust = {ACCESS_PRIVILEGED, COPIES_FOLLOWED};

    return trust_in(value) >= trust.least && !value_find(value, is_doubtful, &trust) &&
           !storage_is_exposed(contract);
}
