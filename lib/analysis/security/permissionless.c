#include "analysis/security/permissionless.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/toll.h"

/* How deep an account may lie in a key: a hash, of an encoding, of a tuple, of a cast. */
enum { KEY_DEPTH = 4 };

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

static bool is_on_list(const struct predicate *predicate, const void *address)
{
    const struct value *record = predicate_affirms(predicate);

    return record && record->kind == VALUE_STATE && record->count &&
           record->slot->granters > ACCESS_MEMBER &&
           value_contains(record->operands[record->count - 1], address);
}

/* A registry that the caller picks gives what answer they like, unless it is listed itself. */
static bool is_impartial(const struct step *question)
{
    const struct value *asked = question->call->receiver;

    return !(asked->taint & FROM_SENDER) || guard_of(question, is_on_list, value_plain(asked));
}

static bool vets(const struct predicate *predicate, const void *value)
{
    const struct value *left = predicate->left;
    bool is_lookup =
        left->kind == VALUE_STATE
            ? left->slot->writers > ACCESS_MEMBER || left->slot->granters > ACCESS_MEMBER
            : left->kind == VALUE_REPLY && left->step->call->is_view &&
                  !(left->taint & FROM_BALANCE) && is_impartial(left->step);

    if (predicate->relation == EQUAL && value_contains(left, value))
        return !(predicate->right->taint & FROM_SENDER) && !value_is(left, OP_CODE) &&
               !(left->taint & FROM_BALANCE);
    for (unsigned i = left->kind == VALUE_REPLY; is_lookup && i < left->count; i++)
        if (value_contains(left->operands[i], value))
            return (predicate->relation == UNEQUAL) == value_is_number(predicate->right, 0);
    return false;
}

bool value_is_vetted(const struct value *value, const struct step *at)
{
    return guard_of(at, vets, value) != NULL;
}

/* The part of one key that stands where the other has the caller; or NULL. */
static const struct value *in_callers_stead(const struct value *key, const struct value *own,
                                            unsigned depth)
{
    const struct value *found = NULL;

    if (value_is_caller(own))
        return key;
    if (key->kind == VALUE_OPERATION && key->op == own->op && key->count == own->count && depth)
        for (unsigned i = 0; !found && i < key->count; i++)
            found = in_callers_stead(key->operands[i], own->operands[i], depth - 1);
    return found;
}

const struct value *hashed_account(const struct value *place)
{
    if (!place->count || !value_is_hash(place->operands[0], NULL) ||
        !caller_picks(place->operands[0]))
        return NULL;
    FOR_EACH (const struct step, write, place->slot->writes) {
        const struct value *account =
            write->place->count
                ? in_callers_stead(place->operands[0], write->place->operands[0], KEY_DEPTH)
                : NULL;

        if (account && type_is_address(account->type) && caller_picks(account))
            return account;
    }
    return NULL;
}

const struct value *named_account(const struct value *place)
{
    for (unsigned i = place->count; i-- > 0;)
        if (type_is_address(place->operands[i]->type) && caller_picks(place->operands[i]))
            return place->operands[i];
    return hashed_account(place);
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
