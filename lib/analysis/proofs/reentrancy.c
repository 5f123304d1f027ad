/* The proof that no external call of a function lets its callee do harm by calling back. */
#include "analysis/program.h"
#include "analysis/proofs/overlap.h"
#include "analysis/proofs/proof.h"

/* Prices that a pool gives wrongly while it is paying someone out. */
#define MIDWAY_PRICES "get_virtual_price getPoolTokens getRate"

/* Why no code that could change state runs during the call. */
static const char *why_inert(const struct step *step)
{
    if (step->call->is_static)
        return "is a static call, in which no state can change";
    if (!step_yields_control(step))
        return "gives no code the gas to change state";
    return step->call->kind == CALL_CREATE
               ? "creates a contract whose constructor calls no other"
               : "calls a contract created by this one, which calls no other";
}

/* With `victim`, only that door counts. */
static bool commutes(struct interruption *interruption, const struct part *part,
                     const struct entry *victim)
{
    interruption->shut = NULL;
    FOR_EACH (const struct entry, door, interruption->call->entry->contract->entries)
        if (entry_is_callable(door) && (!victim || door == victim) &&
            door_conflicts(interruption, door, part))
            return false;
    return true;
}

/* Other contracts may hold state that the entry has yet to read or update. Under a lock, only
 * their own doors lead to it, and a tool's check does not speak of those. */
static bool ends_elsewhere(const struct trial *trial, struct interruption *interruption)
{
    const struct part *rest = &interruption->rest;
    const struct step *call = interruption->call;

    if (rest->writes_anywhere || rest->changes_audited)
        return true;
    if (!window_shuts(interruption->window, call))
        return rest->asks_others || rest->changes_others;
    return rest->changes_others && !charge_is_exact(trial->charge);
}

static bool cite_harmless_after(const struct trial *trial, struct interruption *interruption)
{
    const struct node *site = step_site(interruption->call);

    if (ends_elsewhere(trial, interruption) || !commutes(interruption, &interruption->rest, NULL))
        return false;

    const struct step *shut = interruption->shut;
    FOR_EACH (const struct node, request, trial->requests)
        if (shows_stale_state(interruption, request->name))
            return false;
    if (shut) {
        const struct step *lock = window_lock(interruption->window, NULL);

        cite(trial, step_site(lock ? lock : shut), "sets a lock before the call");
        cite(trial, step_site(shut),
             "keeps the callee out of every function that shares the state still to be written");
    } else if (interruption->rest.writes->len) {
        cite(trial, site, "is followed only by writes that no function open to the callee needs");
    } else {
        cite(trial, site, "comes after every change of state");
    }
    return true;
}

static bool cite_harmless_before(const struct trial *trial, struct interruption *interruption)
{
    const struct part *done = &interruption->done;
    struct payment payment;

    if (!step_collects(interruption->call, &payment) || done->writes_anywhere ||
        done->asks_others || done->changes_others || !commutes(interruption, done, NULL))
        return false;
    cite(trial, step_site(interruption->call),
         "takes a payment before anything is read that the callee could change");
    return true;
}

/* Whether all that the entry does, it does in the loop around the call and before the call. */
static bool ends_its_round(const struct step *call)
{
    FOR_EACH (const struct step, step, call->entry->steps)
        if (step != call && step_is_effect(step) &&
            (!step_in_loop(step, call->loop) || step->index > call->index))
            return false;
    return true;
}

/* Such rounds are like so many calls of their own, if no round relies on an earlier reading. */
static bool cite_harmless_round(const struct trial *trial, struct interruption *interruption)
{
    const struct step *call = interruption->call;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();

    if (!call->loop || call->call->kind == CALL_DELEGATE || !ends_its_round(call))
        return false;
    FOR_EACH (struct value, value, call->entry->values) {
        bool is_learnt =
            value->matters && value->origins & (FROM_STATE | FROM_REPLY | FROM_BALANCE);
        bool is_fresh = step_in_loop(value->step, call->loop) && value->step != call->loop;

        if (!is_learnt || is_fresh)
            continue;
        if (value->origins != FROM_STATE || value->kind == VALUE_MERGE)
            return false;
        if (value->kind == VALUE_STATE)
            g_ptr_array_add(earlier, value);
    }
    if (!commutes(interruption, &(struct part){none, earlier}, NULL))
        return false;
    cite(trial, step_site(call), "ends a round of a loop whose rounds each read their state anew");
    return true;
}

static bool cite_harmless(const struct trial *trial, const struct step *call)
{
    if (step_runner(call) == RUNS_NOTHING) {
        cite(trial, step_site(call), "%s", why_inert(call));
        return !call_is(call->call, MIDWAY_PRICES);
    }

    g_auto(Interruption) interruption = interruption_at(call);
    return cite_harmless_after(trial, &interruption) ||
           cite_harmless_before(trial, &interruption) || cite_harmless_round(trial, &interruption);
}

/* A finding may name the function that is entered, not the one that lets the attacker in. */
static bool is_never_victim(const struct entry *victim)
{
    FOR_EACH (const struct entry, entry, victim->contract->entries)
        FOR_EACH_STEP (call, STEP_CALL, entry) {
            if (entry == victim || !entry_is_callable(entry) || step_runner(call) == RUNS_NOTHING)
                continue;

            g_auto(Interruption) interruption = interruption_at(call);
            if (!commutes(&interruption, &interruption.rest, victim))
                return false;
        }
    return true;
}

/* Or the function that lets the attacker in, for a caller in sight that has yet to finish. */
static bool yields_for_others(const struct trial *trial, const struct entry *entry)
{
    bool is_requested = false;

    FOR_EACH (const struct node, request, trial->requests)
        is_requested |= request->declaration == entry->function;
    FOR_EACH_STEP (call, STEP_CALL, entry)
        if (is_requested && step_runner(call) != RUNS_NOTHING)
            return true;
    return false;
}

static bool cite_entry(const struct trial *trial, const struct entry *entry)
{
    bool has_call = false;

    if (!entry_is_callable(entry) || entry->is_opaque || entry_hides_code(entry, IS_PURE) ||
        (!charge_is_exact(trial->charge) &&
         (!is_never_victim(entry) || yields_for_others(trial, entry))))
        return false;
    /* The calls that yield control are the heart of the proof, so they are cited first. */
    for (int yields = 1; yields >= 0; yields--)
        FOR_EACH_STEP (call, STEP_CALL, entry) {
            has_call = true;
            if (step_yields_control(call) == yields && !cite_harmless(trial, call))
                return false;
        }
    if (!has_call)
        cite(trial, entry->function, "begins a function in which no path makes an external call");
    return true;
}

bool prove_no_reentrancy(const struct trial *trial)
{
    FOR_EACH (const struct entry, door, trial->contract->entries)
        if (entry_is_overgrown(door))
            return false;
    FOR_EACH (const struct entry, entry, trial->entries) {
        if (entry->kind == ENTRY_CONSTRUCTOR)
            cite(trial, entry->function, "runs before the contract has code to call back into");
        else if (!cite_entry(trial, entry))
            return false;
    }
    return trial->entries->len;
}
