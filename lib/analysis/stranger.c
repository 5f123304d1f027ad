#include "analysis/stranger.h"
#include "analysis/access.h"
#include "analysis/effects.h"
#include "analysis/value.h"

static bool is_hash(const struct value *value, const void *unused)
{
    (void)unused;
    return value->origins & FROM_ARGUMENT &&
           (value_is(value, "keccak256") || value_is(value, "sha256"));
}

/* That a payment has worked, or that there are the funds for it, asks nothing of the caller. */
static bool is_verdict(const struct value *value, const void *unused)
{
    struct payment payment;

    (void)unused;
    return value->kind == VALUE_REPLY && !is_own_balance(value) &&
           (*value->name || value->step->call->is_static) && !step_pays(value->step, &payment) &&
           !call_is(value->step->call, "approve") && !call_is_receiver_hook(value->step->call);
}

/* The two sides of an `if` that both have effects keep no one out. */
static bool only_chooses(const struct step *check)
{
    const struct step *fork = check->before[0], *other = fork->after[fork->after[0] == check];

    FOR_EACH (const struct step, step, check->entry->steps)
        if (other && step_is_effect(step) && step_dominates(other, step))
            return true;
    return false;
}

static bool is_demanding(const struct claim *claim, const void *unused)
{
    unsigned origins = claim->left->origins | claim->right->origins;
    const struct slot *standing = value_plain(claim->right)->slot;

    if (origins & (FROM_PAYMENT | FROM_SIGNATURE | FROM_TIME | FROM_HEIGHT))
        return true;
    if (origins & FROM_REPLY && !value_is(claim->left, "code") && !value_is(claim->right, "code") &&
        (value_find(claim->left, is_verdict, unused) ||
         value_find(claim->right, is_verdict, unused)))
        return true;
    if (claim->relation == EQUAL && value_find(claim->left, is_hash, NULL))
        return true;
    return claim->relation >= BELOW && standing && standing->writers <= ACCESS_MEMBER &&
           !(claim->right->origins & FROM_ARGUMENT) &&
           (keyed_by(value_plain(claim->right), FROM_CALLER) ||
            (!value_plain(claim->right)->count &&
             claim->right->influences & (FROM_CALLER | FROM_PAYMENT)));
}

static bool is_a_hurdle(const struct claim *claim, const void *unused)
{
    unsigned origins = claim->left->origins | claim->right->origins;

    return is_demanding(claim, unused) &&
           !(origins & (FROM_TIME | FROM_HEIGHT) && only_chooses(claim->check));
}

bool entry_recovers_signer(const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps)
        if ((step->kind == STEP_BUILTIN && value_is(step->value, "ecrecover")) ||
            call_is(step->call, "isValidSignature"))
            return true;
    return false;
}

/* The hash of the arguments names something that another call has prepared, such as a proposal. */
static bool was_prepared(const struct value *value, const void *unused)
{
    if (value->kind != VALUE_STATE || !value->count ||
        !value_find(value->operands[0], is_hash, unused))
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->entry != value->step->entry)
            return true;
    return false;
}

static bool counts_on_reply(const struct claim *claim, const void *unused)
{
    return claim->relation >= BELOW && value_find(claim->right, is_verdict, unused);
}

/* A pool has its caller pay in a callback, or sees in a loop over its tokens what has come in. */
static bool awaits_payment(const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step->call && step->call->kind == CALL_FUNCTION &&
            value_is_caller(step->call->receiver) && !step->call->is_view && !step->call->ether &&
            !call_is_receiver_hook(step->call))
            return true;
        if (step->loop && step->required && check_mentions(step, counts_on_reply, NULL))
            return true;
    }
    return false;
}

bool step_is_earned(const struct step *step)
{
    return entry_is_paid(step->entry) || awaits_payment(step->entry) ||
           entry_recovers_signer(step->entry) || entry_relies_on(step->entry, was_prepared, NULL) ||
           guard_of(step, is_a_hurdle, NULL);
}

static bool is_per_account(const struct value *value, const void *unused)
{
    (void)unused;
    return value->slot && keyed_by(value, FROM_ARGUMENT);
}

bool step_is_free(const struct step *step)
{
    bool is_open =
        step->access == ACCESS_ANYONE ||
        (caller_vouches_for_self(step) && !entry_relies_on(step->entry, is_per_account, NULL));

    return is_open && !step->once && !step_is_earned(step);
}

bool caller_picks(const struct value *value)
{
    return value && value->origins == FROM_ARGUMENT;
}

bool is_number_argument(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_ARGUMENT && type_bits(value->type);
}

static bool names_self(const struct claim *claim, const void *unused)
{
    (void)unused;
    return claim->relation == EQUAL && value_is_caller(claim->left) && caller_picks(claim->right) &&
           !value_find(claim->right, is_hash, NULL);
}

static bool checks_caller_otherwise(const struct claim *claim, const void *unused)
{
    return claim_access(claim) >= ACCESS_MEMBER && !names_self(claim, unused);
}

bool caller_vouches_for_self(const struct step *step)
{
    return step->access == ACCESS_MEMBER && guard_of(step, names_self, NULL) &&
           !guard_of(step, checks_caller_otherwise, NULL);
}

static bool is_about_caller(const struct value *value, const void *unused)
{
    struct payment payment;

    (void)unused;
    if (value->kind == VALUE_REPLY || value->kind == VALUE_SUCCESS)
        return keyed_by(value, FROM_CALLER) && !step_pays(value->step, &payment) &&
               !call_is_receiver_hook(value->step->call);
    if (value_is(value, "==") || value_is(value, "!="))
        return value->origins & (FROM_CALLER | FROM_TX_ORIGIN) && value->operands[0]->origins &&
               value->operands[1]->origins;
    return value->kind == VALUE_STATE && (keyed_by(value, FROM_CALLER) || value->slot->is_unknown);
}

bool entry_consults_caller(const struct entry *entry)
{
    return entry_relies_on(entry, is_about_caller, NULL) != NULL;
}

static bool vets(const struct claim *claim, const void *value)
{
    const struct value *left = claim->left;
    bool is_lookup =
        left->kind == VALUE_STATE
            ? left->slot->writers > ACCESS_MEMBER || left->slot->granters > ACCESS_MEMBER
            : left->kind == VALUE_REPLY && left->step->call->is_view &&
                  !(left->origins & FROM_BALANCE);

    if (claim->relation == EQUAL && value_contains(left, value))
        return !(claim->right->origins & FROM_SENDER) && !value_is(left, "code");
    for (unsigned i = left->kind == VALUE_REPLY; is_lookup && i < left->count; i++)
        if (value_contains(left->operands[i], value))
            return (claim->relation == UNEQUAL) == value_is_number(claim->right, 0);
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
