/* The proof that no external call of a function lets its callee do harm by calling back. */
#include "analysis/proofs/overlap.h"
#include "analysis/proofs/proof.h"

/* Prices that a pool gives wrongly while it is paying someone out. */
#define MIDWAY_PRICES "get_virtual_price getPoolTokens getRate"

/* The contract that an address surely runs, because this one created it; or NULL. */
static const struct node *created_at(const struct value *address, const struct contract *contract)
{
    const struct node *created = NULL;

    if (address->kind != VALUE_STATE || address->slot->is_unknown)
        return NULL;
    FOR_EACH (const struct step, write, address->slot->writes) {
        const struct call *call =
            write->value->kind == VALUE_REPLY ? write->value->step->call : NULL;

        if (!call || call->kind != CALL_CREATE || !call->function ||
            (created && created != call->function))
            return NULL;
        created = call->function;
    }
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step_writes_anywhere(step))
                return NULL;
    return created && created->kind == NODE_CONTRACT ? created : NULL;
}

/* The function that a call surely runs, if that calls nothing in turn; or NULL. */
static const struct node *quiet_callee(const struct step *step)
{
    const struct call *call = step->call;
    const struct contract *caller = step->entry->contract;
    const struct node *created =
        call->kind == CALL_FUNCTION && call->function ? created_at(call->receiver, caller) : NULL;
    const struct node *quiet = NULL;

    if (!created)
        return NULL;

    struct contract *callee = contract_model(caller->ast, created);
    FOR_EACH (const struct entry, entry, callee->entries) {
        if (entry->kind != ENTRY_EXTERNAL ||
            !g_str_equal(entry->function->signature, call->function->signature))
            continue;
        quiet = entry->is_opaque || entry_hides_code(entry, IS_PURE) ? NULL : entry->function;
        FOR_EACH_STEP (inner, STEP_CALL, entry)
            if (step_runner(inner) != RUNS_NOTHING)
                quiet = NULL;
    }
    contract_free(callee);
    return quiet;
}

/* Why no code that could change state runs during the call, or NULL. */
static const char *why_inert(const struct step *step)
{
    if (step_runner(step) != RUNS_NOTHING)
        return quiet_callee(step) ? "calls a contract created by this one, which calls no other"
                                  : NULL;
    if (step->call->is_static)
        return "is a static call, in which no state can change";
    if (step->call->kind == CALL_CREATE)
        return "creates a contract whose constructor calls no other";
    return "gives no code the gas to change state";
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
    if (others_see_stale_state(interruption))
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

static bool cite_harmless(const struct trial *trial, const struct step *call)
{
    const char *reason = why_inert(call);

    if (reason) {
        cite(trial, step_site(call), "%s", reason);
        return !call_is(call->call, MIDWAY_PRICES);
    }

    g_auto(Interruption) interruption = interruption_at(call);
    return cite_harmless_after(trial, &interruption) || cite_harmless_before(trial, &interruption);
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

static bool cite_entry(const struct trial *trial, const struct entry *entry)
{
    bool has_call = false;

    if (!entry_is_callable(entry) || entry->is_opaque || entry_hides_code(entry, IS_PURE) ||
        (!charge_is_exact(trial->charge) && !is_never_victim(entry)))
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
    FOR_EACH (const struct entry, entry, trial->entries) {
        if (entry->kind == ENTRY_CONSTRUCTOR)
            cite(trial, entry->function, "runs before the contract has code to call back into");
        else if (!cite_entry(trial, entry))
            return false;
    }
    return trial->entries->len;
}
