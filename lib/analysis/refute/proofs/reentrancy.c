#include "analysis/refute/proofs/reentrancy.h"

#include "analysis/ir/call.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/program/callees.h"
#include "analysis/refute/proofs/overlap.h"
#include "analysis/refute/proofs/privilege.h"
#include "analysis/security/effects.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

#include <string.h>

/* Why no code that could change state runs during the call. */
static const char *why_inert(const struct step *step)
{
    if (step->call->is_static)
        return "is a static call, in which no state can change";
    if (!step_yields_control(step))
        return "gives no code the gas to write to storage";
    return step->call->kind == CALL_CREATE
               ? "creates a contract whose constructor hands control to no other"
               : "calls a contract created by this one, which hands control to no other";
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
static bool ends_elsewhere(const struct proof_context *proof, struct interruption *interruption)
{
    const struct part *rest = &interruption->rest;
    const struct step *call = interruption->call;

    if (rest->writes_anywhere || rest->changes_audited)
        return true;
    if (!window_shuts(interruption->window, call))
        return rest->asks_others || rest->changes_others;
    return rest->changes_others && !claim_is_exact(proof->claim);
}

static void cite_lock(const struct proof_context *proof, const struct interruption *interruption)
{
    const struct step *shut = interruption->shut;

    if (shut->kind == STEP_WRITE) {
        cite(proof, step_site(shut),
             "counts each call, and the function reverts if that count has changed by its end");
        return;
    }
    cite(proof, step_site(window_lock(interruption->window, NULL)), "sets a lock before the call");
    cite(proof, step_site(shut), "keeps the callee out of the code that it guards");
}

/* The writes to the same state that nothing shuts, and that the proof has found harmless. */
static bool cite_sharers(const struct proof_context *proof, struct interruption *interruption,
                         const struct part *part)
{
    bool is_shared = false;

    FOR_EACH (const struct entry, door, proof->contract->entries)
        FOR_EACH_STEP (write, STEP_WRITE, door) {
            const char *name = write->place->slot->name;

            if (!entry_is_callable(door) || !part_touches(part, write->place->slot) ||
                !step_is_open(interruption, write))
                continue;
            is_shared = true;
            if (entry_is_initializer(door))
                cite(proof, step_site(write),
                     "writes `%s` in an initializer, which is taken to have run", name);
            else if (write_deposits(write))
                cite(proof, step_site(write),
                     "can run during the call, but only adds to `%s` for a payment", name);
            else
                cite(proof, step_site(write),
                     "can run during the call, but only updates the running sum `%s`", name);
        }
    return is_shared;
}

static bool cite_harmless_after(const struct proof_context *proof,
                                struct interruption *interruption)
{
    const struct node *site = step_site(interruption->call);

    if (ends_elsewhere(proof, interruption) || !commutes(interruption, &interruption->rest, NULL))
        return false;

    bool is_locked = interruption->shut;
    FOR_EACH (const struct node, request, proof->requests)
        if (shows_stale_state(interruption, request->name))
            return false;
    if (is_locked)
        cite_lock(proof, interruption);
    if (interruption->rest.writes->len)
        cite(proof, site,
             "is followed only by writes to state that no outsider can %schange during the call",
             cite_sharers(proof, interruption, &interruption->rest) ? "otherwise " : "");
    else
        cite(proof, site, "is followed by no write to storage once it has succeeded");
    return true;
}

static bool cite_harmless_before(const struct proof_context *proof,
                                 struct interruption *interruption)
{
    const struct part *done = &interruption->done;
    struct payment payment;

    if (!step_collects(interruption->call, &payment) || done->writes_anywhere ||
        done->asks_others || done->changes_others || !commutes(interruption, done, NULL))
        return false;
    cite(proof, step_site(interruption->call),
         "takes a payment before anything is read that an outsider could %schange during the call",
         cite_sharers(proof, interruption, done) ? "otherwise " : "");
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
static bool cite_harmless_round(const struct proof_context *proof,
                                struct interruption *interruption)
{
    const struct step *call = interruption->call;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();

    if (!call->loop || call->call->kind == CALL_DELEGATE || !ends_its_round(call))
        return false;
    FOR_EACH (struct value, value, call->entry->values) {
        bool is_learnt = value->matters && value->taint & (FROM_STATE | FROM_REPLY | FROM_BALANCE);
        bool is_fresh = step_in_loop(value->step, call->loop) && value->step != call->loop;

        if (!is_learnt || is_fresh)
            continue;
        if (value->taint != FROM_STATE || value->kind == VALUE_PHI)
            return false;
        if (value->kind == VALUE_STATE)
            g_ptr_array_add(earlier, value);
    }
    if (!commutes(interruption, &(struct part){none, earlier}, NULL))
        return false;
    cite(proof, step_site(call),
         "ends a round of a loop, and no round relies on an earlier reading that an outsider could "
         "change");
    return true;
}

/* The gas that comes with a transfer is enough to write transient storage. */
static bool keeps_transient_state(const struct contract *contract)
{
    FOR_EACH (const struct slot, slot, contract->slots)
        for (unsigned i = 0; slot->writes->len > i && (slot_is_transient(slot) || slot->is_unknown);
             i++) {
            const struct step *write = slot->writes->pdata[i];

            if (slot->is_unknown ? g_str_equal(write->node->name, "tstore")
                                 : !write_is_locking(write))
                return true;
        }
    return false;
}

static bool cite_harmless(const struct proof_context *proof, const struct step *call)
{
    if (step_keeps_control(call)) {
        cite(proof, step_site(call), "%s", why_inert(call));
        return !call_is(call->call, ROLE_MIDWAY_PRICE) &&
               (call->call->is_static || !keeps_transient_state(proof->contract));
    }

    g_auto(Interruption) interruption = interruption_at(call);
    return cite_harmless_after(proof, &interruption) ||
           cite_harmless_before(proof, &interruption) || cite_harmless_round(proof, &interruption);
}

/* A finding may name the function that is entered, not the one that lets the attacker in. */
static bool is_never_victim(const struct entry *victim)
{
    FOR_EACH (const struct entry, entry, victim->contract->entries)
        FOR_EACH_STEP (call, STEP_CALL, entry) {
            if (entry == victim || !entry_is_callable(entry) || step_keeps_control(call))
                continue;

            g_auto(Interruption) interruption = interruption_at(call);
            if (!commutes(&interruption, &interruption.rest, victim))
                return false;
        }
    return true;
}

/* Or the function that lets the attacker in, for a caller in sight that has yet to finish. */
static bool yields_for_others(const struct proof_context *proof, const struct entry *entry)
{
    bool is_requested = false;

    FOR_EACH (const struct node, request, proof->requests)
        is_requested |= request->declaration == entry->function;
    FOR_EACH_STEP (call, STEP_CALL, entry)
        if (is_requested && !step_keeps_control(call))
            return true;
    return false;
}

static bool cite_entry(const struct proof_context *proof, const struct entry *entry)
{
    bool has_call = false;

    if (!entry_is_callable(entry) || entry->is_opaque || entry_hides_code(entry, IS_PURE) ||
        (!claim_is_exact(proof->claim) &&
         (!is_never_victim(entry) || yields_for_others(proof, entry))))
        return false;
    /* The calls that yield control are the heart of the proof, so they are cited first. */
    for (int yields = 1; yields >= 0; yields--)
        FOR_EACH_STEP (call, STEP_CALL, entry) {
            has_call = true;
            if (step_yields_control(call) == yields && !cite_harmless(proof, call))
                return false;
        }
    if (!has_call)
        cite(proof, entry->function,
             "begins a function in which no successful path makes an external call");
    return true;
}

bool prove_no_reentrancy(const struct proof_context *proof)
{
    FOR_EACH (const struct entry, entry, proof->entries) {
        if (entry->kind == ENTRY_CONSTRUCTOR)
            cite(proof, entry->function, "runs before the contract has code to call back into");
        else if (!cite_entry(proof, entry))
            return false;
    }
    return proof->entries->len;
}
