#include "analysis/security/anonymous.h"

#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/value.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

/* To be paid, or to be named to a receiver's hook, costs the caller nothing. */
static bool acts_for_caller(const struct step *step)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return step->place->count && !write_only_paces(step) &&
               (keyed_by(step->place, FROM_CALLER) || step->value->taint & FROM_CALLER);
    if (!step->call || !step_is_effect(step) || step_pays_out(step, &payment) ||
        call_is(step->call, ROLE_RECEIVER_HOOK))
        return false;
    FOR_EACH (const struct value, argument, step->call->arguments)
        if (argument->taint & FROM_CALLER)
            return true;
    return step->call->receiver->taint & FROM_CALLER ||
           (step->call->data && step->call->data->taint & FROM_CALLER);
}

static bool is_set_to_constant(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind != VALUE_STATE)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->place->slot == value->slot && !write->value->taint &&
            !value_is_number(write->value, 0))
            return true;
    return false;
}

/* An initializer raises a flag or names the administrator, and is run as the contract is deployed.
 * A setting that can be made only once may wait for days. */
static bool lies_in_initializer(const struct step *step)
{
    if (!step->once)
        return false;
    FOR_EACH_STEP (write, STEP_WRITE, step->entry)
        if (write_appoints(write))
            return true;
    return !contract_has_admin(step->entry->contract) ||
           value_find(step->once->value, is_set_to_constant, NULL);
}

static bool demands_listing(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct value *listed = predicate->left;

    return predicate->relation == UNEQUAL && predicate_affirms(predicate) == listed &&
           listed->kind == VALUE_STATE && keyed_by(listed, FROM_ARGUMENT) &&
           !value_trace(listed, value_is_hash, NULL) && listed->slot->writers >= ACCESS_APPOINTED;
}

/* Anyone may open a market from parts that the administrator has listed. It lies at the hash of its
 * terms, so it takes the place of no other. */
static bool opens_market(const struct step *step)
{
    return step->kind == STEP_WRITE && step->place->count && !value_is_number(step->value, 0) &&
           value_is_hash(value_plain(step->place->operands[0]), NULL) &&
           guard_before(step, demands_listing, NULL);
}

bool step_is_anonymous(const struct step *step)
{
    if (step->access > ACCESS_MEMBER || lies_in_initializer(step))
        return false;
    FOR_EACH (const struct step, other, step->entry->steps)
        if (steps_share_path(step, other) &&
            (acts_for_caller(other) || step_checks_signature(other, NULL) || opens_market(other)))
            return false;
    return step_is_unguarded(step) && !step_depends_on_caller(step);
}

static bool slot_is_lock(const struct slot *slot)
{
    return slot->writes->len && write_is_locking(slot->writes->pdata[slot->writes->len - 1]);
}

static bool is_users_doing(const struct value *value, const void *own_slot)
{
    return value->kind == VALUE_STATE && value->slot != own_slot &&
           value->slot->writers <= ACCESS_UNKNOWN && !slot_is_lock(value->slot);
}

/* A price, say, or how an item stands. A lone flag is most often a pause. */
static bool is_reading(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind != VALUE_REPLY || !value->step->call->is_view)
        return false;
    FOR_EACH (const struct value, argument, value->step->call->arguments)
        if (argument->taint & (FROM_ARGUMENT | FROM_STATE) && !value_is(argument, OP_MSG_SIG))
            return true;
    return !g_str_equal(value->type, "bool");
}

/* A date that the contract does not keep itself, such as that of a launch, is no turn of events. */
static bool awaits(const struct predicate *predicate, const void *own_slot)
{
    const struct value *left = predicate->left, *right = predicate->right;
    unsigned taint = left->taint | right->taint;

    if (taint & (FROM_TIME | FROM_HEIGHT))
        return taint & (FROM_STATE | FROM_ARGUMENT);
    return value_find(left, is_users_doing, own_slot) ||
           value_find(right, is_users_doing, own_slot) || value_find(left, is_reading, NULL) ||
           value_find(right, is_reading, NULL);
}

bool step_is_unconditional(const struct step *step)
{
    return !guard_of(step, awaits, step->place ? step->place->slot : NULL) &&
           !step_ends_phase(step);
}

static bool is_updated_here(const struct value *value, const void *entry)
{
    return value->kind == VALUE_STATE && entry_writing(entry, value->slot);
}

/* Also what a vault keeps for this contract. */
static bool is_own_holding(const struct value *value, const void *unused)
{
    return value_is_own_balance(value, unused) ||
           (value->kind == VALUE_REPLY && !step_is_effect(value->step) &&
            keyed_by(value, FROM_THIS));
}

static bool counts_surplus(const struct predicate *predicate, const void *entry)
{
    return predicate->relation >= BELOW && value_find(predicate->right, is_own_holding, NULL) &&
           (value_find(predicate->left, is_updated_here, entry) ||
            value_find(predicate->right, is_updated_here, entry) ||
            value_find(predicate->left, value_is_own_balance, NULL));
}

bool entry_measures_payment(const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (keyed_by(write->place, FROM_THIS) && write_debits(write))
            return true;
    return entry_comparing(entry, counts_surplus, entry) != NULL;
}
