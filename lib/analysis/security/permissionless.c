#include "analysis/security/permissionless.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/toll.h"

static bool is_per_account(const struct value *value, const void *unused)
{
    (void)unused;
    return value->slot && keyed_by(value, FROM_ARGUMENT);
}

bool step_is_unguarded(const struct step *step)
{
    bool is_open =
        step->access == ACCESS_ANYONE ||
        (caller_vouches_for_self(step) && !entry_relies_on(step->entry, is_per_account, NULL));

    return is_open && !step_initializes_proxy(step) && !step_is_earned(step);
}

bool step_is_free(const struct step *step)
{
    return !step->once && step_is_unguarded(step);
}

bool caller_picks(const struct value *value)
{
    return value && value->taint == FROM_ARGUMENT;
}

bool is_number_argument(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_ARGUMENT && type_bits(value->type);
}

/* The end of the raw calldata is not theirs to give: a clone appends its settings there. */
static bool names_self(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate->relation == EQUAL && value_is_caller(predicate->left) &&
           caller_picks(predicate->right) && !value_find(predicate->right, value_is_hash, NULL) &&
           !value_is(value_source(predicate->right, FROM_ARGUMENT), OP_MSG_DATA);
}

static bool checks_caller_otherwise(const struct predicate *predicate, const void *unused)
{
    return predicate_access(predicate) >= ACCESS_MEMBER && !names_self(predicate, unused);
}

bool caller_vouches_for_self(const struct step *step)
{
    return step->access == ACCESS_MEMBER && guard_of(step, names_self, NULL) &&
           !guard_of(step, checks_caller_otherwise, NULL);
}

static bool vets(const struct predicate *predicate, const void *value)
{
    const struct value *left = predicate->left;
    bool is_lookup =
        left->kind == VALUE_STATE
            ? left->slot->writers > ACCESS_MEMBER || left->slot->granters > ACCESS_MEMBER
            : left->kind == VALUE_REPLY && left->step->call->is_view &&
                  !(left->taint & FROM_BALANCE);

    if (predicate->relation == EQUAL && value_contains(left, value))
        return !(predicate->right->taint & FROM_SENDER) && !value_is(left, OP_CODE);
    for (unsigned i = left->kind == VALUE_REPLY; is_lookup && i < left->count; i++)
        if (value_contains(left->operands[i], value))
            return (predicate->relation == UNEQUAL) == value_is_number(predicate->right, 0);
    return false;
}

bool value_is_vetted(const struct value *value, const struct step *at)
{
    return guard_of(at, vets, value) != NULL;
}

const struct value *named_account(const struct value *place)
{
    for (unsigned i = place->count; i-- > 0;)
        if (type_is_address(place->operands[i]->type) && caller_picks(place->operands[i]))
            return place->operands[i];
    return NULL;
}

static bool stored_by_outsider(const struct value *value, const void *unused)
{
    (void)unused;
    if (value->kind != VALUE_STATE || value->slot->is_unknown)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->access <= ACCESS_MEMBER && !write->once &&
            write->value->transitive_taint & FROM_SENDER &&
            (write->value->taint & FROM_SENDER ||
             (value_plain(write->value)->slot &&
              value_plain(write->value)->slot->writers <= ACCESS_MEMBER)))
            return true;
    return false;
}

bool outsider_chooses(const struct value *address)
{
    if (!address || !address->step)
        return false;

    const struct step *end = address->step->entry->end;
    if (address->taint & FROM_SENDER && end && end->access <= ACCESS_UNKNOWN)
        return true;
    return value_find(address, stored_by_outsider, NULL) != NULL;
}
