/* A check is as strong as the state it relies on, and that state as strong as the checks before its
 * writes. So all state is first taken for privileged, and weakened until nothing changes. */
#include "analysis/security/access.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/dead_branch.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/security/window.h"
#include "analysis/standards/payments.h"

const char *access_name(enum access access)
{
    static const char *const names[] = {"anyone",    "member",     "unknown",
                                        "appointed", "privileged", "deployer"};

    return names[access];
}

static bool weakens(const struct value *value, const void *trust)
{
    enum access *level = (enum access *)trust;

    if (value->kind == VALUE_STATE && !value->stored)
        *level = MIN(*level, value->slot->is_unknown ? ACCESS_UNKNOWN : value->slot->granters);
    else if (value->kind == VALUE_UNKNOWN || value_is(value, OP_MEMORY))
        *level = MIN(*level, ACCESS_UNKNOWN);
    else if (value->kind == VALUE_REPLY || value_is(value, OP_THIS))
        *level = MIN(*level, ACCESS_APPOINTED);
    return false;
}

static bool is_looked_up_by_sender(const struct value *value, const void *unused)
{
    (void)unused;
    if (value->kind != VALUE_STATE && value->kind != VALUE_REPLY)
        return false;
    for (unsigned i = 0; i < value->count; i++)
        if (value->operands[i]->taint & FROM_SENDER)
            return true;
    return false;
}

static bool is_answered_by_sender(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_REPLY && value->operands[0]->taint & FROM_SENDER;
}

enum access trust_in(const struct value *value)
{
    enum access level = ACCESS_PRIVILEGED;

    if (value->taint & (FROM_SENDER | FROM_BLOCK) || value_find(value, is_answered_by_sender, NULL))
        return ACCESS_ANYONE;
    value_find(value, weakens, &level);
    return level;
}

static bool may_change(const struct value *value, const void *unused)
{
    (void)unused;
    if (value->kind == VALUE_STATE)
        return !value->slot->variable || !(value->slot->variable->traits & IS_IMMUTABLE);
    return value->kind != VALUE_CONSTANT && value->kind != VALUE_OPERATION;
}

bool value_is_unchangeable(const struct value *value)
{
    return !value_find(value, may_change, NULL);
}

/* How far a value stands for the one who asks: tx.origin can be phished, a signature replayed. */
static enum access standing_of(const struct value *value)
{
    value = value_plain(value);
    if (value_is_caller(value))
        return ACCESS_PRIVILEGED;
    if (value_is(value, OP_TX_ORIGIN) ||
        (value->taint & FROM_SIGNATURE && type_is_address(value->type)) ||
        value_is(value, OP_ECRECOVER))
        return ACCESS_APPOINTED;
    return ACCESS_ANYONE;
}

static enum access standing_among(const struct value *lookup)
{
    enum access standing = ACCESS_ANYONE;

    for (unsigned i = lookup->kind == VALUE_REPLY; i < lookup->count; i++) {
        const struct value *key = lookup->operands[i];
        bool hashes_caller = key->taint & FROM_CALLER && value_is(key, OP_KECCAK256);

        standing = MAX(standing, hashes_caller ? ACCESS_APPOINTED : standing_of(key));
    }
    return standing;
}

static bool is_about_caller(const struct value *value, const void *unused)
{
    struct payment payment;

    (void)unused;
    if (value->kind == VALUE_REPLY)
        return standing_among(value) != ACCESS_ANYONE && !step_pays(value->step, &payment) &&
               !is_answered_by_sender(value, NULL);
    return value->kind == VALUE_STATE && !value->stored && standing_among(value) != ACCESS_ANYONE;
}

bool slot_is_amount(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (type_bits(slot->type) && !value_is(write->value, OP_BIT_OR) &&
            !value_is(write->value, OP_BIT_AND) && !value_is(write->value, OP_BIT_XOR) &&
            value_reading(write->value, slot) && write->value->kind == VALUE_OPERATION &&
            write->value->taint & ~FROM_STATE)
            return true;
    return false;
}

/* One side of a branch that gives its answer without asking who calls. */
static bool admits_all(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_ARGUMENT ||
           (value_is_number(value, 1) && g_str_equal(value->type, "bool"));
}

/* admins[msg.sender], or authority.allows(msg.sender). */
static enum access lookup_access(const struct predicate *predicate)
{
    const struct value *lookup = value_find(predicate_affirms(predicate), is_about_caller, NULL);

    if (!lookup || value_may_be(predicate_affirms(predicate), admits_all, NULL))
        return ACCESS_ANYONE;

    const struct value *side = value_plain(predicate_affirms(predicate));
    const struct value *other =
        predicate_affirms(predicate) == predicate->left ? predicate->right : predicate->left;
    if (other->taint & FROM_SENDER || lookup->taint & FROM_BALANCE)
        return ACCESS_MEMBER;
    if (lookup->kind == VALUE_REPLY)
        return CLAMP(trust_in(lookup->operands[0]), ACCESS_MEMBER, ACCESS_APPOINTED);
    if (slot_is_amount(lookup->slot))
        return ACCESS_MEMBER;

    /* A limit such as `spent[msg.sender] <= cap[msg.sender]` holds for a stranger too. */
    bool excludes_zero = predicate->relation == UNEQUAL || predicate->relation == BELOW ||
                         (value_is_at_least(other, 1));
    bool is_plain = side == lookup || value_is(side, OP_BIT_AND);
    enum access ceiling = excludes_zero && is_plain ? standing_among(lookup) : ACCESS_APPOINTED;
    if (!excludes_zero && !(other->taint & (FROM_TIME | FROM_HEIGHT)))
        ceiling = ACCESS_MEMBER;
    return CLAMP(lookup->slot->granters, ACCESS_MEMBER, ceiling);
}

/* `account == trusted`, or `listed[account]`. */
static bool vets_account(const struct predicate *predicate, const void *account)
{
    const struct value *left = value_plain(predicate->left);

    if (predicate->relation == EQUAL)
        return value_same(left, account) && trust_in(predicate->right) >= ACCESS_APPOINTED;
    return predicate->relation == UNEQUAL && value_is_number(predicate->right, 0) &&
           left->kind == VALUE_STATE && left->count == 1 && g_str_equal(left->type, "bool") &&
           value_same(value_plain(left->operands[0]), account) &&
           left->slot->granters >= ACCESS_APPOINTED;
}

/* The sender names the contract that answers, and not just from among trusted ones. */
static bool is_answered_by_stranger(const struct value *value, const void *unused)
{
    return is_answered_by_sender(value, unused) &&
           !guard_before(value->step, vets_account, value_plain(value->operands[0]));
}

/* msg.sender == owner. */
static enum access identity_access(const struct predicate *predicate)
{
    const struct value *other = predicate->right;
    enum access standing = standing_of(predicate->left);

    if (standing == ACCESS_ANYONE) {
        bool is_proof = predicate->left->taint & FROM_CALLER && other->taint == FROM_STATE;
        return is_proof ? ACCESS_MEMBER : ACCESS_ANYONE;
    }
    if (standing_of(other) != ACCESS_ANYONE && !(other->taint & FROM_SIGNATURE) &&
        !(predicate->left->taint & FROM_SIGNATURE))
        return ACCESS_ANYONE;
    if (value_find(other, is_answered_by_stranger, NULL))
        return ACCESS_ANYONE;
    if (value_find(other, is_looked_up_by_sender, NULL))
        return ACCESS_MEMBER;
    return CLAMP(trust_in(other), ACCESS_MEMBER, standing);
}

static bool is_unreadable(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_UNKNOWN || (value->kind == VALUE_STATE && value->slot->is_unknown);
}

/* Behind a timelock, anyone may make the very call that an administrator has scheduled. */
static bool finds_call_scheduled(const struct predicate *predicate)
{
    const struct value *record = predicate_affirms(predicate);

    if (!record || record->kind != VALUE_STATE || record->count != 1 ||
        record->slot->granters < ACCESS_APPOINTED)
        return false;

    const struct value *key = record->operands[0];
    return value_is(value_is_hash(key, NULL) && key->count == 1 ? key->operands[0] : key,
                    OP_MSG_DATA);
}

enum access predicate_access(const struct predicate *predicate)
{
    unsigned transitive_taint =
        predicate->left->transitive_taint | predicate->right->transitive_taint;
    enum access access = ACCESS_ANYONE;

    if (transitive_taint & (FROM_CALLER | FROM_TX_ORIGIN | FROM_SIGNATURE)) {
        enum access identity =
            predicate->relation == EQUAL ? identity_access(predicate) : ACCESS_ANYONE;
        enum access lookup = lookup_access(predicate);
        access = MAX(identity, lookup);
    }
    if (access == ACCESS_ANYONE && finds_call_scheduled(predicate))
        return ACCESS_APPOINTED;
    if (access == ACCESS_ANYONE && predicate->relation <= UNEQUAL &&
        value_find(predicate_affirms(predicate), is_unreadable, NULL))
        return ACCESS_UNKNOWN;
    return access;
}

static bool is_state(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_STATE && !value->slot->is_unknown;
}

const struct value *predicate_authority(const struct predicate *predicate)
{
    if (predicate->relation == EQUAL && standing_of(predicate->left) != ACCESS_ANYONE)
        return value_trace(predicate->right, is_state, NULL);

    const struct value *lookup = value_find(predicate_affirms(predicate), is_about_caller, NULL);
    return lookup && lookup->kind == VALUE_REPLY ? value_find(lookup->operands[0], is_state, NULL)
                                                 : lookup;
}

static bool is_restrictive(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate_access(predicate) >= ACCESS_APPOINTED;
}

/* `!configured || msg.sender == owner` is open to all only until a flag is raised for good. */
static bool admits_during_setup(const struct predicate *predicate)
{
    const struct value *flag = predicate->left;

    if (predicate->relation != EQUAL || !value_is_number(predicate->right, 0) ||
        flag->kind != VALUE_STATE || flag->count || !g_str_equal(flag->type, "bool") ||
        !value_is(predicate->check->value, OP_OR))
        return false;
    FOR_EACH (const struct step, write, flag->slot->writes)
        if (write->entry->kind != ENTRY_CONSTRUCTOR && !value_is_number(write->value, 1))
            return false;
    return check_mentions(predicate->check, is_restrictive, NULL);
}

struct flag_search {
    const struct slot *flag;
    bool is_set;
};

static bool note_setting(const struct node *node, void *context)
{
    struct flag_search *search = context;

    search->is_set |= node->kind == NODE_ASSIGN && g_str_equal(node->left->name, search->flag->key);
    return node->kind != NODE_FUNCTION;
}

/* No entry raises the flag. Unless it is private, another facet or module may; but not if the base
 * that reads it keeps it for a modifier that its heirs are to use. */
static bool is_kept_for_heirs(const struct value *flag)
{
    const struct node *base = node_within(flag->step->node, NODE_CONTRACT);
    struct flag_search search = {flag->slot, false};

    if (flag->slot->variable && !flag->slot->parent && flag->slot->variable->traits & IS_PRIVATE)
        return true;
    if (base)
        node_walk(base, note_setting, &search);
    return search.is_set;
}

/* A flag that only an initializer raises, and lowers again, keeps out every other call. */
static bool demands_setup(const struct predicate *predicate)
{
    const struct value *flag = predicate->left;

    if (predicate->relation != UNEQUAL || !value_is_number(predicate->right, 0) ||
        flag->kind != VALUE_STATE || flag->count || !g_str_equal(flag->type, "bool") ||
        flag->slot->is_unknown || !predicate->check->required)
        return false;
    FOR_EACH (const struct step, write, flag->slot->writes)
        if (!write->place->slot->is_unknown &&
            (write->entry == predicate->check->entry || !write_is_locking(write) ||
             (!write->once && write->access < ACCESS_APPOINTED)))
            return false;
    return flag->slot->writes->len || is_kept_for_heirs(flag);
}

static bool admits_at_least(const struct predicate *predicate, const void *context)
{
    enum access access = *(const enum access *)context;

    return predicate_access(predicate) >= access ||
           (access <= ACCESS_APPOINTED &&
            (admits_during_setup(predicate) || demands_setup(predicate)));
}

bool predicate_needs_proxy(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == UNEQUAL && value_is(predicate->left, OP_THIS) &&
           predicate->right->kind == VALUE_STATE && predicate->right->slot->taint == FROM_THIS;
}

/* Code that keeps no state, and runs only by delegatecall, is a library for wallets. Each wallet
 * decides who may run it. */
static bool makes_library(const struct step *step)
{
    if (!step->required || !(step->value->taint & FROM_THIS) ||
        !check_mentions(step, predicate_needs_proxy, NULL))
        return false;
    FOR_EACH (const struct slot, slot, step->entry->contract->slots)
        if (!slot->variable || !(slot->variable->traits & IS_IMMUTABLE))
            return false;
    return true;
}

/* Code that we cannot read, or another contract asked to vet the caller, may revert on a stranger.
 */
static bool may_vet_caller(const struct step *step)
{
    const struct call *call = step->call;
    struct payment payment;

    if (step->kind == STEP_UNKNOWN || makes_library(step))
        return true;
    if (!call || call->kind != CALL_FUNCTION || call->replies->len ||
        call->receiver->taint & FROM_SENDER || step_pays(step, &payment))
        return false;
    FOR_EACH (const struct value, argument, call->arguments)
        if (value_is_caller(argument) && call->is_view)
            return true;
    return false;
}

/* An owner that was read before the write is still the old one. A counter that was, may only seem
 * to guard the very write that advances it. */
static bool may_read_from(const struct value *value, const void *context)
{
    const struct step *write = context;

    return value_is_read_of(value, write->place->slot) &&
           (value->step->index >= write->index || write->loop || !type_is_address(value->type));
}

/* A check that comes after a write proves nothing, if that write can make it pass. */
static bool vouches_for_itself(const struct step *step, const struct step *check)
{
    return step->kind == STEP_WRITE && check->index > step->index &&
           value_find(check->value, may_read_from, step) && !slot_is_amount(step->place->slot);
}

/* Where branches meet, one may have checked the caller itself and the other had it vetted. */
static void rate_vetted_steps(const struct entry *entry)
{
    g_autofree enum access *past = g_new0(enum access, entry->steps->len);

    FOR_EACH (struct step, step, entry->steps) {
        const struct step *const *from = step->predecessors;
        enum access level = from[0] ? past[from[0]->index] : ACCESS_ANYONE;

        if (step->kind == STEP_JOIN)
            level = MIN(level, past[from[1]->index]);
        if (may_vet_caller(step))
            past[step->index] = ACCESS_UNKNOWN;
        else
            past[step->index] =
                MAX(level, step->gate == step ? MIN(step->access, ACCESS_UNKNOWN) : ACCESS_ANYONE);
        step->access = MAX(step->access, level);
    }
}

static void rate_steps(const struct entry *entry)
{
    static const enum access floors[] = {[ENTRY_EXTERNAL] = ACCESS_ANYONE,
                                         [ENTRY_CONSTRUCTOR] = ACCESS_DEPLOYER,
                                         [ENTRY_INTERNAL] = ACCESS_UNKNOWN};
    bool is_guarded = true;

    FOR_EACH (struct step, step, entry->steps) {
        step->access = floors[entry->kind];
        step->gate = NULL;
    }
    for (enum access level = ACCESS_MEMBER; level <= ACCESS_PRIVILEGED && is_guarded; level++) {
        g_autofree const struct step **guards =
            guards_of_live_paths(entry, admits_at_least, &level);

        is_guarded = false;
        FOR_EACH (struct step, step, entry->steps)
            if (guards[step->index] && !vouches_for_itself(step, guards[step->index])) {
                step->access = MAX(step->access, level);
                step->gate = guards[step->index];
                is_guarded = true;
            }
    }
    rate_vetted_steps(entry);
}

static enum access writer_of(const struct step *write)
{
    return write->once ? MAX(write->access, ACCESS_APPOINTED) : write->access;
}

static bool demands_invitation(const struct predicate *predicate, const void *subject)
{
    const struct value *state = predicate->left;

    return predicate->relation == UNEQUAL && value_is_number(predicate->right, 0) &&
           state->kind == VALUE_STATE && state->count == 1 &&
           value_same(state->operands[0], subject) && !slot_is_amount(state->slot) &&
           state->slot->granters >= ACCESS_APPOINTED;
}

/* Anyone may complete an appointment that a privileged caller has begun, as after a delay. */
static bool completes_appointment(const struct step *write)
{
    return write->place->count == 1 && !write->value->taint && outsider_can_reach(write) &&
           guard_before(write, demands_invitation, write->place->operands[0]);
}

/* Clearing an entry, or moving one that is there, lets no one new in. */
static enum access granter_of(const struct step *write, const struct slot *slot)
{
    const struct value *place = write->place;
    bool holds_address = !place->count || type_is_address(slot->type);
    const struct value *subject = holds_address ? write->value : place->operands[place->count - 1];

    if (place->count && value_is_number(write->value, 0))
        return ACCESS_PRIVILEGED;
    if (!place->count && !type_is_address(slot->type) && !(subject->taint & FROM_SENDER))
        return writer_of(write);
    if (completes_appointment(write))
        return MAX(ACCESS_APPOINTED, trust_in(subject));

    enum access trust = trust_in(subject);
    for (unsigned i = 0; !holds_address && i + 1 < place->count; i++)
        if (type_is_address(place->operands[i]->type) && place->operands[i]->taint & FROM_SENDER &&
            (value_is_caller(place->operands[i]) || !type_is_address(subject->type)))
            trust = ACCESS_ANYONE;
    return MAX(writer_of(write), trust);
}

/* Whether anything changed. */
static bool rate_slots(const struct contract *contract, enum access ceiling)
{
    bool changed = false;

    FOR_EACH (struct slot, slot, contract->slots) {
        bool is_immutable = slot->variable && slot->variable->traits & IS_IMMUTABLE;
        enum access granters = is_immutable ? slot->granters : MIN(slot->granters, ceiling);

        slot->writers = ACCESS_DEPLOYER;
        FOR_EACH (const struct step, write, slot->writes) {
            enum access granter = granter_of(write, slot);

            slot->writers = MIN(slot->writers, writer_of(write));
            granters = MIN(granters, granter);
        }
        changed |= granters != slot->granters;
        slot->granters = granters;
    }
    return changed;
}

/* No state is proved safe where an outsider runs code that may write anywhere. */
static enum access ceiling_of(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->access < ACCESS_PRIVILEGED && step_writes_anywhere(step))
                return ACCESS_APPOINTED;
    return ACCESS_PRIVILEGED;
}

/* `!initialized` or `owner == 0`, in an entry that then sets it, for good. */
static bool awaits_first_call(const struct predicate *predicate, const void *unused)
{
    const struct value *state = value_plain(predicate->left);
    bool is_unset = predicate->relation == BELOW
                        ? predicate->right->kind == VALUE_CONSTANT
                        : predicate->relation != UNEQUAL && value_is_number(predicate->right, 0);
    bool is_set = false;

    (void)unused;
    if (!is_unset || state->kind != VALUE_STATE || state->slot->is_unknown ||
        is_looked_up_by_sender(state, NULL) ||
        keyed_by(state, FROM_TIME | FROM_HEIGHT | FROM_REPLY))
        return false;
    FOR_EACH (const struct step, write, state->slot->writes) {
        bool is_here = write->entry == predicate->check->entry;
        bool may_clear = is_here || !type_is_address(state->slot->type);

        if (write->entry->kind != ENTRY_EXTERNAL)
            continue;
        if (((is_here || !predicate->check->required) &&
             value_reading(write->value, state->slot)) ||
            (may_clear && value_is_number(write->value, 0)))
            return false;
        is_set |=
            is_here && (predicate->relation != BELOW ||
                        (write->value->integer && predicate->right->integer &&
                         integer_compare(*write->value->integer, *predicate->right->integer) >= 0));
    }
    return is_set;
}

static void find_initializers(const struct entry *entry)
{
    FOR_EACH (struct step, step, entry->steps) {
        step->once = step->dominator ? step->dominator->once : NULL;
        if (!step->once && step->kind == STEP_CHECK && step->value->taint & FROM_STATE &&
            check_mentions(step, awaits_first_call, NULL))
            step->once = step;
    }
}

static bool is_set_by_constructor(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind != VALUE_STATE)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->entry->kind == ENTRY_CONSTRUCTOR && !value_is_number(write->value, 0))
            return true;
    return false;
}

bool step_initializes_proxy(const struct step *step)
{
    return step->once && value_find(step->once->value, is_set_by_constructor, NULL);
}

void infer_access(struct contract *contract)
{
    FOR_EACH (struct slot, slot, contract->slots)
        slot->granters = ACCESS_PRIVILEGED;
    FOR_EACH (const struct entry, entry, contract->entries)
        find_initializers(entry);
    do
        FOR_EACH (const struct entry, entry, contract->entries)
            rate_steps(entry);
    while (rate_slots(contract, ceiling_of(contract)));
}
