/* A call that comes back in during an external call is harmless if it might as well have come after
 * the entry had ended: that is, if it touches nothing that the rest of the entry touches. So for each
 * call that yields control, each step that no lock shuts is compared with the entry's remainder. */
#include "analysis/proofs/proof.h"
#include "analysis/reentry.h"

#define ANOTHER_VICTIM "read.?only|cross.?contract|(other|external|third.party) (contract|protocol)s? (that|which|rel|read)"

/* What an entry does on one side of a call. */
struct part {
    GPtrArray *writes; /* of struct step, but for locks */
    GPtrArray *reads;  /* of struct value: the state that matters */
    bool moves_funds, reads_balance;
    bool reaches_out; /* it deals with other contracts, or in ways that we cannot read */
};

static bool is_own_transfer(const struct step *step)
{
    struct payment payment;

    return step_pays(step, &payment) && (payment.token || !*step->call->name);
}

static void note_step(struct part *part, const struct step *step)
{
    const struct call *call = step->call;

    part->reaches_out |= step_writes_anywhere(step);
    if (step->kind == STEP_WRITE && !write_is_locking(step))
        g_ptr_array_add(part->writes, (void *)step);
    if (step->kind == STEP_DESTROY || (call && call->ether))
        part->moves_funds = true;
    if (!call || (call->replies->len && is_own_balance(call->replies->pdata[0])))
        return;
    if (is_own_transfer(step))
        part->moves_funds = true;
    else if (!outsider_chooses(call->receiver) && call->kind != CALL_CREATE)
        part->reaches_out = true;
}

static bool lies_beside(const struct step *step, const struct step *call, bool after)
{
    return after ? step_reaches(call, step) : step_reaches(step, call);
}

static struct part part_of(const struct step *call, bool after)
{
    struct part part = {g_ptr_array_new(), g_ptr_array_new()};
    struct payment payment;

    FOR_EACH (const struct step, step, call->entry->steps)
        if (lies_beside(step, call, after))
            note_step(&part, step);
    FOR_EACH (struct value, value, call->entry->values) {
        /* A balance is no step of its own: its step is the one before it. */
        if (!value->matters || !(lies_beside(value->step, call, after) || (after && value->step == call)))
            continue;
        part.reads_balance |= is_own_balance(value);
        if (value->kind == VALUE_STATE)
            g_ptr_array_add(part.reads, value);
    }
    /* Ether arrives before its recipient runs. A token may run a hook before it moves, or after. */
    if (step_pays(call, &payment))
        part.moves_funds |= !after || (payment.asset == ASSET_TOKEN && payment.from);
    return part;
}

static void part_clear(struct part *part)
{
    g_ptr_array_unref(part->writes);
    g_ptr_array_unref(part->reads);
}

static const struct step *write_to(const struct part *part, const struct slot *slot)
{
    FOR_EACH (const struct step, write, part->writes)
        if (slots_overlap(write->place->slot, slot))
            return write;
    return NULL;
}

/* Sums commute. A deposit to an account that is about to be cleared is only the depositor's loss. */
static bool write_commutes(const struct step *write, const struct part *rest)
{
    struct tally tally, other;
    bool is_sum = write_tallies(write, &tally);

    FOR_EACH (const struct value, read, rest->reads)
        if (slots_overlap(read->slot, write->place->slot) && !(is_sum && tally.adds && read->count))
            return false;
    FOR_EACH (const struct step, later, rest->writes) {
        bool clears_account = later->place->count && value_is_number(later->value, 0);

        if (slots_overlap(later->place->slot, write->place->slot) &&
            !(is_sum && (write_tallies(later, &other) || (tally.adds && clears_account))))
            return false;
    }
    return true;
}

struct hearing {
    const struct step *call;
    struct window *window;
    struct part done, rest;
    const struct step *shut; /* a check that has kept a conflicting step out */
};

/* The privileged are no attackers, unless it is they who are called. */
static bool is_open(struct hearing *hearing, const struct step *step)
{
    if (step->access >= ACCESS_PRIVILEGED && hearing->call->access < ACCESS_APPOINTED)
        return false;

    const struct step *guard = window_shuts(hearing->window, step);
    if (guard && !hearing->shut)
        hearing->shut = guard;
    return !guard;
}

/* A view can mislead only by showing the old and the new together. */
static bool view_conflicts(struct hearing *hearing, const struct entry *view)
{
    bool shows_old = false, shows_new = false;

    FOR_EACH (const struct value, value, view->values) {
        bool is_state = value->kind == VALUE_STATE, is_balance = is_own_balance(value);
        bool is_old = is_state ? write_to(&hearing->rest, value->slot) != NULL
                               : is_balance && hearing->rest.moves_funds;
        bool is_new = is_state ? write_to(&hearing->done, value->slot) != NULL
                               : is_balance && hearing->done.moves_funds;

        if (value->matters && (is_old || is_new) && is_open(hearing, value->step)) {
            shows_old |= is_old;
            shows_new |= !is_old;
        }
    }
    return shows_old && shows_new;
}

static bool step_conflicts(const struct step *step, const struct part *rest)
{
    bool is_idle = !rest->writes->len && !rest->reads->len && !rest->reads_balance;

    if (step_writes_anywhere(step))
        return !is_idle;
    if (step->kind == STEP_WRITE && !write_is_locking(step) && !write_commutes(step, rest))
        return true;
    /* Whoever pays in or out meanwhile changes the balance that the entry is about to trust. */
    return rest->reads_balance &&
           (step->kind == STEP_WRITE ? entry_is_paid(step->entry) : step_is_effect(step));
}

static bool door_conflicts(struct hearing *hearing, const struct entry *door)
{
    if (door->function->traits & IS_VIEW && door->contract->ast->version >= 500)
        return view_conflicts(hearing, door);

    bool has_effect = false;
    FOR_EACH (const struct step, step, door->steps) {
        has_effect |= step_is_effect(step);
        if (step_conflicts(step, &hearing->rest) && is_open(hearing, step))
            return true;
    }
    if (!has_effect)
        return view_conflicts(hearing, door);
    FOR_EACH (const struct value, value, door->values) {
        bool is_stale = value->kind == VALUE_STATE ? write_to(&hearing->rest, value->slot) != NULL
                                                   : hearing->rest.moves_funds && is_own_balance(value);
        if (is_stale && value->matters && is_open(hearing, value->step))
            return true;
    }
    return false;
}

static void cite_hearing(const struct trial *trial, const struct hearing *hearing)
{
    const struct step *lock = window_lock(hearing->window, NULL);
    const struct node *site = step_site(hearing->call);

    if (hearing->shut) {
        cite(trial, step_site(lock ? lock : hearing->shut), "sets a lock before the call");
        cite(trial, step_site(hearing->shut),
             "shuts every function that depends on the state changed after the call");
    } else if (hearing->rest.writes->len) {
        cite(trial, site, "is followed only by writes on which no function open to the callee depends");
    } else {
        cite(trial, site, "comes after every change of state");
    }
}

/* Whether a call is harmless. With `victim`, whether it is harmless to that entry. */
static bool hear(const struct trial *trial, const struct step *call, const struct entry *victim)
{
    g_autoptr(Window) window = window_new(call, ACCESS_PRIVILEGED);
    struct hearing hearing = {call, window, part_of(call, false), part_of(call, true)};
    bool is_delegated = call->call->kind == CALL_DELEGATE;
    bool is_harmless = victim || !(hearing.rest.reaches_out || (is_delegated && hearing.rest.writes->len));

    FOR_EACH (const struct entry, door, call->entry->contract->entries)
        if (is_harmless && entry_is_callable(door) && (!victim || door == victim))
            is_harmless = !door_conflicts(&hearing, door);
    if (is_harmless && !victim)
        cite_hearing(trial, &hearing);
    part_clear(&hearing.done);
    part_clear(&hearing.rest);
    return is_harmless;
}

static void cite_inert(const struct trial *trial, const struct step *step)
{
    const struct call *call = step->call;

    cite(trial, step_site(step), "%s",
         call->is_static             ? "is a static call, in which no state can change"
         : call->kind == CALL_CREATE ? "creates a contract whose constructor calls no other"
                                     : "forwards too little gas to change state");
}

/* A finding may name the function that is entered, not the one that lets the attacker in. */
static bool is_never_victim(const struct trial *trial, const struct entry *victim)
{
    FOR_EACH (const struct entry, entry, trial->contract->entries)
        FOR_EACH_STEP (call, STEP_CALL, entry)
            if (entry != victim && entry_is_callable(entry) && step_runner(call) != RUNS_NOTHING &&
                !hear(trial, call, victim))
                return false;
    return true;
}

bool prove_no_reentrancy(const struct trial *trial)
{
    if (!trial->entries->len || charge_speaks_of(trial->charge, ANOTHER_VICTIM))
        return false;
    FOR_EACH (const struct entry, entry, trial->entries) {
        if (entry->kind == ENTRY_CONSTRUCTOR) {
            cite(trial, entry->function, "runs before the contract has code to call back into");
            continue;
        }
        if (!entry_is_callable(entry) || entry->is_opaque ||
            (!charge_is_exact(trial->charge) && !is_never_victim(trial, entry)))
            return false;

        bool has_call = false;
        FOR_EACH_STEP (call, STEP_CALL, entry) {
            has_call = true;
            if (step_runner(call) == RUNS_NOTHING)
                cite_inert(trial, call);
            else if (!hear(trial, call, NULL))
                return false;
        }
        if (!has_call)
 cite(trial, entry->function, "begins a function in which no path makes an external call");
    }
    return true;
}
