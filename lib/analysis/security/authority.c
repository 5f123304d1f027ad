#include "analysis/security/authority.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/payments.h"

static bool consults(const struct predicate *predicate, const void *slot)
{
    const struct value *state =
        (predicate->left->transitive_taint | predicate->right->transitive_taint) &
                (FROM_CALLER | FROM_TX_ORIGIN)
            ? predicate_authority(predicate)
            : NULL;

    if (!state || state->slot != slot)
        return false;
    for (unsigned i = 0; i < state->count; i++)
        if (state->operands[i]->taint & FROM_ARGUMENT && !value_is_caller(state->operands[i]))
            return false;
    return predicate->relation != EQUAL || !type_is_address(state->type) ||
           !keyed_by(state, FROM_CALLER);
}

static int gravity(const struct step *step)
{
    struct payment payment;

    if (!step || !step_is_effect(step))
        return 0;
    if (step->kind == STEP_DESTROY || (step->call && step->call->kind == CALL_DELEGATE))
        return 3;
    return step_pays(step, &payment) ? 2 : 1;
}

/* A quick test, to spare the search for guards. */
static bool mentions_as_authority(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (check->value->transitive_taint & (FROM_CALLER | FROM_TX_ORIGIN) &&
            check->successors[0] && check->successors[0]->gate &&
            check_mentions(check, consults, slot))
            return true;
    return false;
}

const struct step *slot_commands(const struct contract *contract, const struct slot *slot)
{
    const struct step *gravest = NULL;

    if (slot_is_amount(slot))
        return NULL;

    FOR_EACH (const struct entry, entry, contract->entries) {
        if (!entry_is_callable(entry) || !entry_relies_on_slot(entry, slot) ||
            !mentions_as_authority(entry, slot))
            continue;

        g_autofree const struct step **guards = guards_of(entry, consults, slot);
        FOR_EACH (const struct step, step, entry->steps)
            if (guards[step->index] && gravity(step) > gravity(gravest))
                gravest = step;
    }
    return gravest;
}

static bool is_also_granted_from_above(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write->access >= ACCESS_MEMBER && write->access != ACCESS_UNKNOWN &&
            !value_is_number(write->value, 0) &&
            (write->access == ACCESS_DEPLOYER || !keyed_by(write->place, FROM_CALLER)))
            return true;
    return false;
}

/* An owner that nothing consults yet, as in a base contract, is known by starting as the deployer.
 */
static const struct step *names_deployer(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write->entry->kind == ENTRY_CONSTRUCTOR && value_is_caller(write->value) &&
            !slot->reads->len)
            return write;
    return NULL;
}

/* As for a lock that notes who holds it. */
static bool is_cleared_again(const struct step *write)
{
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other->entry == write->entry && value_is_number(other->value, 0) &&
            value_alike(other->place, write->place) && step_dominates(write, other))
            return !write->place->count;
    return false;
}

const struct step *write_appoints(const struct step *write)
{
    const struct value *place = write->place;
    const struct value *named = place->count ? place->operands[place->count - 1] : write->value;

    if (!(named->taint & FROM_SENDER) && named_account(place))
        named = named_account(place);
    if (place->count && type_is_address(place->slot->type) && !(named->taint & FROM_SENDER))
        named = write->value;
    if (place->slot->is_unknown || !(named->taint & FROM_SENDER) ||
        value_is_number(write->value, 0) || g_str_equal(place->slot->key, "length"))
        return NULL;
    if (is_cleared_again(write) || (type_bits(place->slot->type) &&
                                    write->value->taint & (FROM_REPLY | FROM_TIME | FROM_HEIGHT)))
        return NULL; /* a passing note, or a reading such as an index or the time */
    if (type_is_address(place->slot->type) && place->count &&
        !type_is_address(place->operands[0]->type) && value_is_caller(write->value))
        return NULL; /* the maker of an item */
    /* To sign oneself up is no fault, unless others must be let in by someone. */
    if (place->count && keyed_by(place, FROM_CALLER) &&
        (write->value->taint == FROM_STATE ||
         (caller_picks(write->value) && type_is_address(place->slot->type)) ||
         !is_also_granted_from_above(place->slot)))
        return NULL;
    const struct step *commanded = slot_commands(write->entry->contract, place->slot);
    return commanded || place->count ? commanded : names_deployer(place->slot);
}

bool contract_has_admin(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries) {
        if (entry_is_callable(entry) && entry->end->access >= ACCESS_APPOINTED)
            return true;
        for (unsigned i = 0; entry->kind == ENTRY_CONSTRUCTOR && i < entry->steps->len; i++) {
            const struct step *step = entry->steps->pdata[i];

            if (step->kind == STEP_WRITE && !step->place->count && value_is_caller(step->value))
                return true;
        }
    }
    return false;
}

static bool admits_party(const struct predicate *predicate, const void *unused)
{
    const struct value *state =
        predicate_access(predicate) > ACCESS_MEMBER ? predicate_authority(predicate) : NULL;

    (void)unused;
    if (!state || state->count)
        return state && state->count == 1 && value_is_caller(state->operands[0]);
    FOR_EACH (const struct step, write, state->slot->writes)
        if (write->entry->kind != ENTRY_CONSTRUCTOR || value_is_caller(write->value))
            return false;
    return true;
}

static bool is_caller_too(const struct predicate *predicate, const void *payee)
{
    return predicate->relation == EQUAL && value_is_caller(predicate->left) &&
           value_alike(predicate->right, payee);
}

bool step_pays_admitted_party(const struct step *step)
{
    struct payment payment;

    return step_pays_out(step, &payment) && step->gate &&
           check_mentions(step->gate, admits_party, NULL) &&
           (value_is_caller(payment.to) || guard_of(step, is_caller_too, payment.to));
}

bool write_ends_setup(const struct step *write)
{
    const struct slot *flag = write->place->slot;

    if (write->place->count || !g_str_equal(flag->type, "bool") ||
        !entry_is_callable(write->entry) || !step_dominates(write, write->entry->end) ||
        entry_relies_on_slot(write->entry, flag))
        return false;
    FOR_EACH (const struct step, other, flag->writes)
        if (other->entry->kind != ENTRY_CONSTRUCTOR &&
            (other->entry != write->entry || !value_is_number(other->value, 1)))
            return false;
    return true;
}
