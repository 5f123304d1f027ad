#include "analysis/refute/proofs/overlap.h"

#include "analysis/dataflow/exclusion.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/refute/proofs/privilege.h"
#include "analysis/security/effects.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_plain_payment(const struct step *step)
{
    struct payment payment;

    return step_pays(step, &payment) && (payment.token || !*step->call->name);
}

static void note_call(struct part *part, const struct step *step)
{
    const struct call *call = step->call;

    part->moves_funds |= call->ether || is_plain_payment(step);
    if (is_plain_payment(step) || value_is_caller(call->receiver) ||
        call_is(call, ROLE_RECEIVER_HOOK) ||
        (call->replies->len && is_own_balance(call->replies->pdata[0])))
        return;
    if (call->is_static || call->is_view) {
        part->asks_others = true;
    } else if (step_yields_control(step)) {
        part->changes_others = true;
        part->changes_audited |= call->function && call->function->source->audited &&
                                 call->function->body->kind != NODE_EMPTY;
    }
}

static bool denies(const struct predicate *predicate, const void *success)
{
    return predicate->relation == EQUAL && predicate->left == success &&
           value_is_number(predicate->right, 0);
}

/* By their index. What follows only a failure is left out, as all that the callee did is undone. */
static bool *steps_beside(const struct step *call, bool after)
{
    const GPtrArray *steps = call->entry->steps;
    bool *is_beside = g_new(bool, steps->len);
    g_autofree const struct step **failures =
        after && call->call->success && !call->loop
            ? guards_of(call->entry, denies, call->call->success)
            : NULL;
    g_autofree const struct step **excluded = steps_excluded_by(call);

    FOR_EACH (const struct step, step, steps)
        is_beside[step->index] = (after ? step_reaches(call, step) : step_reaches(step, call)) &&
                                 !(failures && failures[step->index]) && !excluded[step->index];
    return is_beside;
}

static struct part part_of(const struct step *call, bool after)
{
    struct part part = {g_ptr_array_new(), g_ptr_array_new()};
    g_autofree bool *is_beside = steps_beside(call, after);
    struct payment payment;

    FOR_EACH (struct step, step, call->entry->steps) {
        if (!is_beside[step->index])
            continue;
        part.writes_anywhere |= step_writes_anywhere(step) || step->kind == STEP_DESTROY;
        if (step->kind == STEP_WRITE)
            g_ptr_array_add(part.writes, step);
        if (step->call)
            note_call(&part, step);
    }
    FOR_EACH (struct value, value, call->entry->values) {
        /* A balance is no step of its own: its step is the one before it. */
        if (!value->matters || !(is_beside[value->step->index] || (after && value->step == call)))
            continue;
        part.reads_balance |= is_own_balance(value);
        if (value->kind == VALUE_STATE)
            g_ptr_array_add(part.reads, value);
    }
    /* Ether arrives before its recipient runs. A token may run a hook before it moves, or after. */
    if (step_pays(call, &payment))
        part.moves_funds |= !after || (payment.asset == ASSET_TOKEN && payment.from);
    /* Delegated code goes on after the calls that it makes. */
    part.writes_anywhere |= call->call->kind == CALL_DELEGATE;
    return part;
}

static void part_clear(struct part *part)
{
    g_ptr_array_unref(part->writes);
    g_ptr_array_unref(part->reads);
}

struct interruption interruption_at(const struct step *call)
{
    return (struct interruption){call, window_new(call, ACCESS_PRIVILEGED), part_of(call, false),
                                 part_of(call, true)};
}

void interruption_clear(struct interruption *interruption)
{
    window_free(interruption->window);
    part_clear(&interruption->done);
    part_clear(&interruption->rest);
}

static bool writes_to(const struct part *part, const struct slot *slot)
{
    FOR_EACH (const struct step, write, part->writes)
        if (slots_overlap(write->place->slot, slot))
            return true;
    return false;
}

bool part_touches(const struct part *part, const struct slot *slot)
{
    FOR_EACH (const struct value, read, part->reads)
        if (slots_overlap(read->slot, slot))
            return true;
    return writes_to(part, slot);
}

static bool changes(const struct part *part, const struct value *value)
{
    if (value->kind == VALUE_STATE)
        return writes_to(part, value->slot);
    return part->moves_funds &&
           (is_own_balance(value) || value_replies_to(value, ROLE_BALANCE) ||
            value_replies_to(value, ROLE_NFT_OWNER) || value_replies_to(value, ROLE_ALLOWANCE));
}

/* Whether the part pays the account out in full or in part, so that what it read of it is a limit.
 * A deposit meanwhile is then at worst the depositor's loss. */
static bool draws_down(const struct part *part, const struct value *account)
{
    struct tally tally;

    FOR_EACH (const struct step, write, part->writes)
        if (account->count && value_alike(write->place, account) &&
            (value_is_number(write->value, 0) || (write_tallies(write, &tally) && !tally.adds)))
            return true;
    return false;
}

/* What is added for a payment out is a debt, and to wipe that out is the callee's gain. */
bool write_deposits(const struct step *write)
{
    struct tally tally;
    struct payment payment;

    if (!write_tallies(write, &tally) || !tally.adds)
        return false;

    bool is_paid = tally.amount->taint & FROM_PAYMENT;
    FOR_EACH_STEP (call, STEP_CALL, write->entry) {
        if (step_collects(call, &payment))
            is_paid |=
                value_contains(tally.amount, payment.amount) || tally.amount->taint & FROM_BALANCE;
        else if (step_is_effect(call))
            return false;
    }
    return is_paid;
}

/* A sum that was read on the other side of the call wipes out what has been added since. */
static bool keeps_count(const struct step *write, const struct part *part)
{
    struct tally tally;

    return write_tallies(write, &tally) &&
           (!tally.before->matters || g_ptr_array_find(part->reads, tally.before, NULL));
}

static bool write_commutes(const struct step *write, const struct part *part)
{
    struct tally tally;
    bool is_sum = write_tallies(write, &tally), is_deposit = is_sum && write_deposits(write);

    FOR_EACH (const struct value, read, part->reads)
        if (slots_overlap(read->slot, write->place->slot) &&
            !(is_deposit && draws_down(part, read)))
            return false;
    FOR_EACH (const struct step, own, part->writes)
        if (slots_overlap(own->place->slot, write->place->slot) &&
            !(is_sum && keeps_count(own, part)) && !(is_deposit && draws_down(part, own->place)))
            return false;
    return true;
}

/* The privileged are no attackers. But one who is paid, or picks the callee, may take too much. */
static bool may_be_privileged(const struct step *call)
{
    return call->access >= ACCESS_APPOINTED &&
           (call->call->kind != CALL_FUNCTION || call->call->ether ||
            call->call->receiver->taint & FROM_SENDER);
}

bool step_is_open(struct interruption *interruption, const struct step *step)
{
    const struct step *guard = window_shuts(interruption->window, step);

    if (guard && !interruption->shut)
        interruption->shut = guard;
    return !guard && (may_be_privileged(interruption->call) || !step_is_for_administrators(step));
}

/* A view can mislead only by showing the old and the new together. */
static bool view_conflicts(struct interruption *interruption, const struct entry *view)
{
    const struct part *done = &interruption->done, *rest = &interruption->rest;
    bool shows_old = false, shows_new = false;

    FOR_EACH (const struct value, value, view->values) {
        if (!value->matters)
            continue;

        bool is_asked = value->kind == VALUE_REPLY && !is_own_balance(value);
        bool is_old = changes(rest, value);
        bool is_new = !is_old && (changes(done, value) || (is_asked && done->changes_others));
        if ((is_old || is_new) && step_is_open(interruption, value->step)) {
            shows_old |= is_old;
            shows_new |= is_new;
        }
    }
    return shows_old && shows_new;
}

static bool step_conflicts(const struct step *step, const struct part *part)
{
    if (step_writes_anywhere(step))
        return part->writes->len || part->reads->len || part->reads_balance;
    if (step->kind == STEP_WRITE && !write_commutes(step, part))
        return true;
    /* Whoever pays in or out meanwhile changes the balance that the entry trusts. */
    return part->reads_balance &&
           (step->kind == STEP_WRITE ? entry_is_paid(step->entry) : step_is_effect(step));
}

bool door_conflicts(struct interruption *interruption, const struct entry *door,
                    const struct part *part)
{
    bool hides_reads = part->writes->len && entry_hides_code(door, IS_PURE), has_effect = false;

    if (door != interruption->call->entry && entry_is_initializer(door))
        return false;
    FOR_EACH (const struct step, step, door->steps) {
        has_effect = has_effect || (step_is_effect(step) && step_is_open(interruption, step));
        if ((step_conflicts(step, part) || (hides_reads && step == door->end)) &&
            step_is_open(interruption, step))
            return true;
    }
    if (!has_effect)
        return view_conflicts(interruption, door);
    FOR_EACH (const struct value, value, door->values)
        if (value->matters && changes(part, value) && step_is_open(interruption, value->step))
            return true;
    return false;
}

bool shows_stale_state(struct interruption *interruption, const char *name)
{
    FOR_EACH (const struct step, write, interruption->rest.writes) {
        const struct node *variable = write->place->slot->variable;

        if (variable && variable->traits & IS_EXPOSED && g_str_equal(variable->name, name))
            return true;
    }
    FOR_EACH (const struct entry, view, interruption->call->entry->contract->entries)
        for (unsigned i = 0; g_str_equal(view->name, name) && i < view->values->len; i++) {
            const struct value *value = view->values->pdata[i];

            if (value->kind == VALUE_STATE && value->matters && view->results->len &&
                changes(&interruption->rest, value) && step_is_open(interruption, value->step))
                return true;
        }
    return false;
}
