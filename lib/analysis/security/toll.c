#include "analysis/security/toll.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

/* The selector is no secret, and is the same in every call of a function. */
static bool is_input(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_ARGUMENT || value_is(value, OP_MSG_DATA);
}

static bool is_hash_of_arguments(const struct value *value, const void *unused)
{
    return value->taint & FROM_ARGUMENT && op_is_hash(value->op) &&
           value_find(value, is_input, unused);
}

static bool demands_ether(const struct predicate *predicate)
{
    const struct value *side = predicate_affirms(predicate);

    return side && side->taint & FROM_PAYMENT;
}

static bool carries_ether(const struct call *call)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (argument->taint & FROM_PAYMENT)
            return true;
    return call->ether && call->ether->taint & FROM_PAYMENT;
}

/* A pool has its caller pay in a callback. */
static bool calls_back(const struct call *call)
{
    return call->kind == CALL_FUNCTION && value_is_caller(call->receiver) && !call->is_view &&
           !call->ether && !call_is(call, ROLE_RECEIVER_HOOK);
}

/* Ether that is only added to a total, as a tip is, buys nothing. */
static bool takes_payment(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return step->value->taint & FROM_PAYMENT &&
               (step->place->count || !write_tallies(step, &(struct tally){0}));
    return step->call &&
           (step_collects(step, &payment) || carries_ether(step->call) || calls_back(step->call));
}

bool step_checks_signature(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    return (step->kind == STEP_BUILTIN && value_is(step->value, OP_ECRECOVER)) ||
           call_is(step->call, ROLE_SIGNATURE_CHECK);
}

static bool finds_unset(const struct predicate *predicate, const void *state)
{
    return predicate->relation == EQUAL && predicate->left == state &&
           value_is_number(predicate->right, 0);
}

static bool is_left_out(const struct value *value, const void *hash)
{
    return value->kind == VALUE_ARGUMENT && !value_contains(hash, value);
}

/* A hash that is only the key of a table does not vouch for what is stored under it. */
static bool is_mere_key(const struct step *read, const struct step *subject)
{
    return subject && subject->kind == STEP_WRITE && subject->value->taint == FROM_ARGUMENT &&
           subject->place->slot->root == read->place->slot->root &&
           value_find(subject->value, is_left_out, read->place->operands[0]);
}

/* The hash names a market, under which the entry keeps the books of an account that it is told. */
static bool names_market(const struct value *hash, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *account = named_account(write->place);

        if (account && value_same(write->place->operands[0], hash) &&
            !value_contains(hash, account) && slot_is_amount(write->place->slot))
            return true;
    }
    return false;
}

/* The hash of the arguments names something that another call has prepared, such as a proposal. A
 * list on which it must not stand asks nothing of the caller. */
static bool finds_prepared(const struct step *step, const struct step *subject)
{
    if (step->kind != STEP_READ || !step->value->matters || !step->place->count ||
        !value_find(step->place->operands[0], is_hash_of_arguments, NULL) ||
        is_mere_key(step, subject) || hashed_account(step->place) ||
        names_market(step->place->operands[0], step->entry))
        return false;
    FOR_EACH (const struct step, write, step->place->slot->writes)
        if (write->entry != step->entry)
            return !guard_after(step, finds_unset, step->value);
    return false;
}

/* Bytes, a hash, a list or a struct, as opposed to an account, an amount or a selector. */
static bool may_be_proof(const struct value *value)
{
    return !type_is_address(value->type) && !type_bits(value->type) &&
           !g_str_equal(value->type, "bool") && !g_str_equal(value->type, "bytes4") &&
           value->taint & FROM_ARGUMENT && value_find(value, is_input, NULL);
}

/* Another contract's answer about the caller, about their proof, or about what it has just done for
 * them. That a payment out has worked asks nothing of them. */
static bool is_verdict(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    const struct call *call = value->kind == VALUE_REPLY ? value->step->call : NULL;
    struct payment payment;

    if (!call || is_own_balance(value) || !(*call->name || call->is_static) ||
        step_pays(value->step, &payment) || call_is(call, ROLE_APPROVAL) ||
        call_is(call, ROLE_RECEIVER_HOOK))
        return false;
    for (unsigned i = 1; i < value->count; i++)
        if (value->operands[i]->taint & FROM_CALLER || may_be_proof(value->operands[i]))
            return true;
    return step_deals_elsewhere(value->step);
}

/* A view that returns nothing can only refuse, as a verifier does a false proof. */
static bool has_proof_checked(const struct step *step)
{
    const struct call *call = step->call;

    if (!call || call->kind != CALL_FUNCTION || !call->is_view || call->replies->len ||
        call->receiver->taint & FROM_SENDER)
        return false;
    FOR_EACH (const struct value, argument, call->arguments)
        if (may_be_proof(argument))
            return true;
    return false;
}

/* An error code of zero is a yes, as `true` is. */
static const struct value *approved_by(const struct predicate *predicate)
{
    bool is_error_code = predicate->relation == EQUAL && predicate->left->kind == VALUE_REPLY &&
                         type_bits(predicate->left->type) &&
                         !(predicate->left->taint & FROM_BALANCE);

    return is_error_code ? predicate->left : predicate_affirms(predicate);
}

/* A sum that the caller has put in. A total that has reached its goal lets everyone by alike. */
static bool demands_stake(const struct predicate *predicate)
{
    const struct value *stake = value_plain(predicate->right);

    return predicate->relation >= BELOW && stake->slot && stake->slot->writers <= ACCESS_MEMBER &&
           !(predicate->right->taint & FROM_ARGUMENT) && keyed_by(stake, FROM_CALLER);
}

static bool stands_for_call(const struct value *value, const void *unused)
{
    return is_hash_of_arguments(value, unused) || value_is(value, OP_MSG_DATA);
}

/* To strike an item off a list, or to cancel a permit, is not to use one. */
static bool is_carried_out(const struct value *permit)
{
    const struct entry *entry = permit->step->entry;

    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->slot->root != permit->slot->root && !write_is_locking(write) &&
            (value_trace(permit, stands_for_call, NULL) || write->value->taint & FROM_ARGUMENT))
            return true;
    return entry_calls_out(entry);
}

/* A permit for these very arguments, which not everyone can give and this call uses up, as in a
 * timelock. A sum that builds up is none. */
static bool is_scheduled(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    bool is_used_up = false;

    if (value->kind != VALUE_STATE || !keyed_by(value, FROM_ARGUMENT))
        return false;
    FOR_EACH (const struct step, write, value->slot->writes) {
        bool clears = value_is_number(write->value, 0);

        if (!clears && (write->access == ACCESS_ANYONE || write_tallies(write, &(struct tally){0})))
            return false;
        is_used_up |= clears && write->entry == value->step->entry;
    }
    return is_used_up && is_carried_out(value);
}

static bool demands_toll(const struct predicate *predicate, const void *unused)
{
    bool knows_secret = predicate->relation == EQUAL && predicate->right->taint != FROM_ARGUMENT &&
                        value_find(predicate->left, is_hash_of_arguments, unused);

    return knows_secret || demands_ether(predicate) || demands_stake(predicate) ||
           value_find(approved_by(predicate), is_verdict, unused) ||
           value_find(predicate_affirms(predicate), is_scheduled, unused);
}

/* As in `if (fee > 0) collect(fee)`, on the path that skips the payment. */
static bool finds_nothing_due(const struct predicate *predicate)
{
    struct payment payment;

    if (predicate->relation == UNEQUAL || !value_is_number(predicate->right, 0))
        return false;
    FOR_EACH_STEP (step, STEP_CALL, predicate->check->entry)
        if (step_collects(step, &payment) && value_contains(payment.amount, predicate->left))
            return true;
    return false;
}

/* Where some paths take a toll, the others may let the caller off for a reason of their own. */
static bool stands_in_for_toll(const struct predicate *predicate, const void *unused)
{
    return predicate_access(predicate) >= ACCESS_MEMBER || finds_nothing_due(predicate) ||
           demands_toll(predicate, unused);
}

static bool debits_caller(const struct step *step)
{
    return step->kind == STEP_WRITE && keyed_by(step->place, FROM_CALLER) && write_debits(step);
}

/* A pool sees in a loop over its tokens what has come in. */
static bool counts_on_reply(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation >= BELOW && predicate->right->taint & FROM_REPLY;
}

static bool takes_toll(const struct step *step, const void *subject)
{
    return takes_payment(step, NULL) || step_checks_signature(step, NULL) ||
           has_proof_checked(step) || finds_prepared(step, subject) ||
           (step->loop && step->required && check_mentions(step, counts_on_reply, NULL));
}

static bool takes_toll_or_credit(const struct step *step, const void *subject)
{
    return takes_toll(step, subject) || debits_caller(step);
}

/* Whether some path through the step takes a toll of that kind, and every one pays in some way. */
static bool always_takes(const struct step *step, step_test *kind)
{
    FOR_EACH (const struct step, toll, step->entry->steps)
        if (steps_share_path(toll, step) && kind(toll, step))
            return barrier_of(step, takes_toll_or_credit, stands_in_for_toll, step) != NULL;
    return false;
}

static bool is_price(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return demands_ether(predicate);
}

static bool takes_or_demands_payment(const struct step *step, const void *unused)
{
    return takes_payment(step, unused) ||
           (step->kind == STEP_CHECK && step->required && check_mentions(step, is_price, unused));
}

bool step_needs_payment(const struct step *step)
{
    return always_takes(step, takes_or_demands_payment) || guard_of(step, is_price, NULL);
}

bool step_needs_signature(const struct step *step)
{
    return always_takes(step, step_checks_signature);
}

static bool demands_schedule(const struct predicate *predicate, const void *unused)
{
    return value_find(predicate_affirms(predicate), is_scheduled, unused);
}

bool step_is_scheduled(const struct step *step)
{
    return guard_of(step, demands_schedule, NULL);
}

bool step_is_earned(const struct step *step)
{
    return guard_of(step, demands_toll, NULL) || always_takes(step, takes_toll) ||
           always_takes(step, takes_or_demands_payment);
}

static bool is_callers_record(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    struct payment payment;

    if (value->kind == VALUE_REPLY || value->kind == VALUE_SUCCESS)
        return keyed_by(value, FROM_CALLER) && !step_pays(value->step, &payment) &&
               !call_is(value->step->call, ROLE_RECEIVER_HOOK);
    return value->kind == VALUE_STATE &&
           (value->slot->is_unknown ? entry_names_caller(value->step->entry)
                                    : keyed_by(value, FROM_CALLER));
}

bool write_only_paces(const struct step *write)
{
    return write->value->taint & (FROM_TIME | FROM_HEIGHT) || write_is_locking(write);
}

/* A mark or a count that this very call uses up, as for one claim to each account. */
static bool is_callers_ration(const struct value *value, const void *unused)
{
    if (value->kind != VALUE_STATE || !is_callers_record(value, unused))
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->entry == value->step->entry)
            return !write_only_paces(write);
    return false;
}

static bool concerns_caller(const struct predicate *predicate, const void *unused)
{
    bool names_caller = predicate->relation == EQUAL && predicate->left->taint & FROM_CALLER &&
                        predicate->right->taint & ~(FROM_CALLER | FROM_TX_ORIGIN);

    return names_caller || predicate_access(predicate) >= ACCESS_MEMBER ||
           value_find(approved_by(predicate), is_callers_record, unused) ||
           value_find(predicate->left, is_callers_ration, unused);
}

static bool acts_on_callers_record(const struct step *step, const void *unused)
{
    const struct call *call = step->call;

    if (step->kind == STEP_WRITE)
        return debits_caller(step) || (!keyed_by(step->place, FROM_CALLER) &&
                                       (value_find(step->value, is_callers_record, unused) ||
                                        value_trace(step->place, is_callers_record, unused)));
    for (unsigned i = 0; call && i < call->arguments->len; i++)
        if (value_find(call_argument(call, i), is_callers_record, unused))
            return true;
    return call && value_find(call->ether, is_callers_record, unused);
}

bool step_depends_on_caller(const struct step *step)
{
    return barrier_of(step, acts_on_callers_record, concerns_caller, NULL) != NULL;
}

static bool is_record_of(const struct value *value, const void *key)
{
    bool is_lookup = value->kind == VALUE_STATE || value->kind == VALUE_REPLY;

    for (unsigned i = value->kind == VALUE_REPLY; is_lookup && i < value->count; i++)
        if (value_same(value->operands[i], key))
            return true;
    return false;
}

/* A comparison with a number that the caller names says nothing against the holder. */
static bool weighs(const struct predicate *predicate, const void *key)
{
    if (predicate->relation <= UNEQUAL)
        return predicate->left->kind == VALUE_REPLY &&
               predicate_affirms(predicate) == predicate->left &&
               is_record_of(predicate->left, key);
    return predicate->left->taint &&
           !((predicate->left->taint | predicate->right->taint) & FROM_ARGUMENT) &&
           (value_find(predicate->left, is_record_of, key) ||
            value_find(predicate->right, is_record_of, key));
}

bool step_weighs(const struct step *step, const struct value *key)
{
    return key && guard_of(step, weighs, key);
}

bool step_deals_elsewhere(const struct step *step)
{
    const unsigned particulars = FROM_SENDER | FROM_PAYMENT | FROM_BALANCE | FROM_REPLY;
    const struct call *call = step->call;

    if (!call || !step_is_effect(step))
        return step->kind == STEP_UNKNOWN;
    FOR_EACH (const struct value, argument, call->arguments)
        if (!value_is(argument, OP_MSG_SIG) &&
            (argument->taint & particulars || (argument->slot && argument->count)))
            return true;
    return call->ether || call->kind != CALL_FUNCTION || call->receiver->taint & FROM_SENDER;
}

static bool deals_elsewhere(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    return step_deals_elsewhere(step);
}

bool step_goes_with_dealings(const struct step *step)
{
    return barrier_of(step, deals_elsewhere, NULL, NULL) != NULL;
}

/* Whether two predicates about the same things cannot both hold, a tie aside. */
static bool contradicts(const struct predicate *predicate, const void *context)
{
    const struct predicate *other = context;

    if (predicate->relation >= BELOW || other->relation >= BELOW)
        return predicate->relation >= BELOW && other->relation >= BELOW &&
               value_alike(predicate->left, other->right) &&
               value_alike(predicate->right, other->left);
    if (!value_alike(predicate->left, other->left))
        return false;
    return predicate->relation == other->relation
               ? predicate->relation == EQUAL && !value_alike(predicate->right, other->right)
               : value_alike(predicate->right, other->right);
}

static bool takes_users_funds(const struct entry *entry)
{
    return entry_is_callable(entry) && outsider_can_reach(entry->end) && entry_is_paid(entry);
}

static bool shuts_business(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct entry *own = predicate->check->entry;

    if ((predicate->left->taint | predicate->right->taint) & FROM_SENDER ||
        predicate->left->kind == VALUE_CONSTANT)
        return false;
    FOR_EACH (const struct entry, entry, own->contract->entries)
        if (entry != own && takes_users_funds(entry) &&
            guard_of(entry->end, contradicts, predicate))
            return true;
    return false;
}

bool step_ends_phase(const struct step *step)
{
    return guard_of(step, shuts_business, NULL) != NULL;
}

bool step_pays_for(const struct step *step, const void *order)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return write_debits(step);
    return step != order && step->call && step_deals_elsewhere(step) &&
           !step_pays_out(step, &payment);
}
