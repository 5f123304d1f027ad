/* A stranger has their way with shared state: they dictate its value, or throw a switch. That is a
 * fault if the state governs funds, if it is guarded wherever else it is written, or if the
 * contract has an administrator. The rules that know a graver harm in the same entry come first. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/precedent.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/anonymous.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/sinks.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* A count that is only there to be looked at decides nothing. */
static bool is_in_use(const struct step *write)
{
    const struct slot *slot = write->place->slot;

    FOR_EACH (const struct step, read, slot->reads)
        if (read->entry != write->entry && read->value->matters)
            return true;
    if (write_tallies(write, &(struct tally){0}) && !write->place->count)
        return false;
    return !slot->variable || slot->variable->traits & IS_EXPOSED ||
           write->entry->contract->node->traits & IS_ABSTRACT;
}

/* A factory files what it has just made. */
static bool is_creation(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_REPLY && step_is_effect(value->step);
}

static bool is_fixed(const struct step *write)
{
    struct tally tally;

    return !write->value->taint || (write_tallies(write, &tally) && !tally.amount->taint);
}

static bool asks_elsewhere(const struct predicate *predicate, const void *key)
{
    const struct value *reply = predicate->left->taint ? predicate->left : predicate->right;

    for (unsigned i = 1; reply->kind == VALUE_REPLY && i < reply->count; i++)
        if (value_same(reply->operands[i], key))
            return reply->step->call->is_view && !(reply->operands[0]->taint & FROM_SENDER);
    return false;
}

/* That an item is ripe lets anyone settle it, but not store a number of their own in it. */
static bool has_weighed_key(const struct step *write)
{
    if (caller_picks(write->value) && type_bits(write->value->type))
        return false;
    for (unsigned i = 0; i < write->place->count; i++)
        if (write->place->operands[i]->taint & FROM_ARGUMENT &&
            (step_weighs(write, write->place->operands[i]) ||
             (is_fixed(write) && guard_of(write, asks_elsewhere, write->place->operands[i]))))
            return true;
    return false;
}

static bool is_work(const struct step *step)
{
    return step_is_effect(step) && !call_is(step->call, ROLE_RECEIVER_HOOK) &&
           !call_is(step->call, ROLE_APPROVAL);
}

/* The write notes that something has been paid or carried out, which is judged by itself. */
static bool records_work(const struct step *write)
{
    FOR_EACH_STEP (step, STEP_CALL, write->entry)
        if (steps_share_path(step, write) && is_work(step))
            return write_tallies(write, &(struct tally){0}) ||
                   entry_relies_on_slot(write->entry, write->place->slot);
    return false;
}

static bool is_picked(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return caller_picks(value);
}

/* A choice may clamp the caller's number. One that only says how far to go is added to a cursor. */
static bool is_dictated(const struct step *write)
{
    const struct value *value = value_plain(write->value);

    if (!(value->taint & FROM_SENDER))
        return false;
    if (!(value->taint & ~FROM_SENDER))
        return true;
    return !records_work(write) &&
           (value->kind != VALUE_PHI || (value_may_be(value, is_picked, NULL) &&
                                         !entry_relies_on_slot(write->entry, write->place->slot)));
}

static bool limits(const struct predicate *predicate, const void *count)
{
    return predicate->check->required && value_reading(predicate->left, count);
}

/* As when an NFT is minted to whom the caller names, with no limit for each account. */
static bool gives_away(const struct step *write)
{
    struct tally tally;

    return write_tallies(write, &tally) && tally.adds && named_account(write->place) &&
           !value_trace(tally.before, is_creation, NULL) &&
           !entry_comparing(write->entry, limits, write->place->slot);
}

static bool undoes(const struct step *write, const struct step *precedent)
{
    return precedent && is_fixed(precedent) && !value_alike(precedent->value, write->value) &&
           (g_str_equal(write->place->slot->type, "bool") || write->place->count);
}

/* All that the entry does is to start a clock for what the caller names, as to queue a change. */
static bool starts_clock(const struct step *write)
{
    FOR_EACH (const struct step, other, write->entry->steps)
        if (other != write && step_is_effect(other) && !(other->place && write_is_locking(other)))
            return false;
    return write->value->taint & (FROM_TIME | FROM_HEIGHT) &&
           !value_reading(write->value, write->place->slot);
}

/* A loop that notes the time for all items alike is upkeep, unless others need rights for it. */
static bool stamps_all(const struct step *write, const struct step *precedent)
{
    return write->loop && write->place->count && !keyed_by(write->place, FROM_SENDER) && !precedent;
}

static bool throws_switch(const struct step *write, const struct step *precedent)
{
    if (starts_clock(write))
        return !stamps_all(write, precedent) && step_is_unconditional(write);
    if (!is_fixed(write) || (records_work(write) && !gives_away(write)))
        return false;
    return undoes(write, precedent) || keyed_by(write->place, FROM_ARGUMENT) ||
           step_is_unconditional(write);
}

/* What users may overwrite for a price is no one's setting. */
static bool is_for_sale(const struct step *write)
{
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other->entry != write->entry && outsider_can_reach(other) && !other->once &&
            entry_is_paid(other->entry) && !write_tallies(other, &(struct tally){0}))
            return true;
    return false;
}

static bool finds_vacant(const struct predicate *predicate, const void *context)
{
    const struct value *place = context, *state = predicate->left;

    return predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
           state->kind == VALUE_STATE && state->count && state->slot->root == place->slot->root &&
           values_share_keys(state, place);
}

/* Data that lies at its own hash, or the time of a new commitment, takes the place of nothing. */
static bool files_under_hash(const struct step *write)
{
    const struct value *key = write->place->count ? value_plain(write->place->operands[0]) : NULL;

    if (value_is_hash(key, NULL))
        return value_contains(key, write->value) && write->value->taint & FROM_ARGUMENT;
    return key && g_str_equal(key->type, "bytes32") && starts_clock(write) &&
           guard_of(write, finds_vacant, write->place);
}

/* What shows that the write should have been guarded. */
struct grounds {
    const struct step *write, *harm, *precedent, *gate;
    const struct node *idle;
};

static int weight_of(const struct grounds *grounds)
{
    return !grounds->write ? 0 : grounds->harm ? 3 : grounds->precedent ? 2 : 1;
}

static struct grounds grounds_against(const struct step *write)
{
    const struct contract *contract = write->entry->contract;
    bool is_known = !write->place->slot->is_unknown;
    struct grounds grounds = {write, NULL, is_known ? write_precedent(write) : NULL}, none = {0};
    bool is_chosen = is_dictated(write);

    if (!(is_chosen || throws_switch(write, grounds.precedent)) ||
        value_trace(write->place, is_creation, NULL) || !step_is_anonymous(write) ||
        has_weighed_key(write) || files_under_hash(write) || entry_measures_payment(write->entry))
        return none;
    if (is_chosen && is_known && !slot_is_transient(write->place->slot) &&
        (contract_has_admin(contract) ||
         (!(write->value->taint & ~FROM_SENDER) && !guard_of(write, finds_vacant, write->place))))
        grounds.harm = funds_governed_by(write);
    if (grounds.harm || grounds.precedent)
        return grounds;
    if (!is_in_use(write) || (is_known && is_for_sale(write)) ||
        (slot_is_transient(write->place->slot) && !write->place->count))
        return none;
    grounds.gate = admin_gate(contract);
    grounds.idle = grounds.gate ? NULL : idle_guard(contract);
    return grounds.gate || grounds.idle || contract_has_admin(contract) ? grounds : none;
}

/* A push is a change to the list, rather than to its length. */
static const char *name_of(const struct slot *slot)
{
    return slot->parent && g_str_equal(slot->key, "length") ? slot->parent->name : slot->name;
}

static cJSON *report(struct audit *audit, const struct grounds *grounds)
{
    const struct step *write = grounds->write;
    const struct node *site = step_entry_site(write);
    const char *entry = write->entry->name, *state = name_of(write->place->slot);

    if (write->place->slot->is_unknown)
        return audit_report(
            audit, "unguarded-setter", write, site,
            "%s lets anyone write to storage by `%s`, although %s has an administrator.", entry,
            step_text(write), write->entry->contract->name);
    if (grounds->harm)
        return audit_report(
            audit, write_tallies(write, &(struct tally){0}) ? "open-books" : "open-setting", write,
            site, "%s lets anyone change `%s`, which governs funds in %s.", entry, state,
            grounds->harm->entry->name);
    if (grounds->precedent)
        return audit_report(audit, "open-setting", write, site,
                            "%s lets anyone change `%s`, although %s checks its caller before it "
                            "changes the same state.",
                            entry, state, grounds->precedent->entry->name);
    return audit_report(audit, "unguarded-setter", write, site,
                        "%s lets anyone change `%s`, although %s has an administrator.", entry,
                        state, write->entry->contract->name);
}

static bool is_asked_about(const struct value *value, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step->call->is_view && g_ptr_array_find(step->call->arguments, value, NULL))
            return true;
    return false;
}

/* To ask another contract about the caller, as a list of bans, makes no key of them. */
static bool may_key_by_caller(const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value->taint & (FROM_CALLER | FROM_TX_ORIGIN) && !is_asked_about(value, entry))
            return true;
    return entry->is_opaque;
}

/* Assembly that works out a position may mean the caller's own record, or just a passing note. */
static bool may_be_setting(const struct step *write)
{
    if (write->place->slot->is_unknown)
        return caller_picks(write->value) && !may_key_by_caller(write->entry);
    return !write_is_locking(write) && !keyed_by(write->place, FROM_CALLER);
}

/* Weighing a write searches the whole entry, so the first few to each slot stand for the rest. */
static bool is_repetition(const struct step *write)
{
    enum { MOST_OF_ONE_SLOT = 6 };
    int earlier = 0;

    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other == write || (other->entry == write->entry && ++earlier == MOST_OF_ONE_SLOT))
            break;
    return earlier == MOST_OF_ONE_SLOT;
}

void rule_unguarded_assignment(struct audit *audit, const struct entry *entry)
{
    struct grounds best = {0};

    if (!entry_is_callable(entry) || audit_has_reported(audit))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (is_repetition(write) || !outsider_can_reach(write) || !may_be_setting(write))
            continue;

        struct grounds grounds = grounds_against(write);
        if (weight_of(&grounds) > weight_of(&best))
            best = grounds;
    }
    if (!best.write)
        return;

    cJSON *finding = report(audit, &best);
    audit_evidence(finding, best.write, "`%s` runs with no check of the caller",
                   step_text(best.write));
    audit_evidence(finding, best.harm,
                   "this transfer of funds depends on the value that the attacker set");
    audit_evidence(finding, best.precedent,
                   "here the same state is written only after a check of the caller");
    audit_evidence(finding, best.gate, "other functions have this check of the caller");
    audit_evidence_at(finding, best.idle,
                      "the contract declares this, but never checks its caller by it");
}
