/* An entry decides on some state, hands control to an outsider, and only then updates that state.
 * Meanwhile the outsider calls back in, through this entry or another that no lock shuts, and has
 * the old state honoured again. */
#include "analysis/effects.h"
#include "analysis/reentry.h"
#include "analysis/rule.h"

struct attack {
    const struct step *call, *write;
    const struct value *before; /* the entry's own read of the state, or NULL */
    const struct value *again;  /* the read on the way back in */
    enum runner runner;
    struct window *window;
};

static bool is_read_before(const struct value *value, const void *context)
{
    const struct attack *attack = context;

    return value->kind == VALUE_STATE && !value->slot->is_unknown && !value->stored &&
           slots_overlap(value->slot, attack->write->place->slot) &&
           value->step->index < attack->call->index && step_reaches(value->step, attack->call);
}

static bool is_read_again(const struct value *value, const void *context)
{
    const struct attack *attack = context;
    const struct step *step = value->step;

    if (value->kind != VALUE_STATE || value->slot->is_unknown ||
        !slots_overlap(value->slot, attack->write->place->slot))
        return false;
    /* The recipient of a token may reach a restricted entry by way of the contract that it admits.
     */
    bool is_relayed =
        step->entry == attack->call->entry && call_is_receiver_hook(attack->call->call);
    return (outsider_can_reach(step) || is_relayed) && !window_shuts(attack->window, step) &&
           !window_shuts_key(attack->window, value);
}

static const struct value *way_back_in(const struct attack *attack)
{
    const struct entry *entry = attack->call->entry;
    const struct value *again =
        attack->before ? entry_relies_on(entry, is_read_again, attack) : NULL;

    FOR_EACH (const struct entry, door, entry->contract->entries)
        if (!again && door != entry && entry_is_callable(door) &&
            !(door->function->traits & IS_VIEW))
            again = entry_relies_on(door, is_read_again, attack);
    return again;
}

static bool decides_on(const struct claim *claim, const void *state)
{
    return value_contains(claim->left, state) || value_contains(claim->right, state);
}

/* With only a possible hook, the old state must have allowed the call or set its amount. */
static bool is_grave(const struct attack *attack)
{
    struct payment payment;

    if (attack->runner == RUNS_OUTSIDER)
        return true;
    if (!attack->before || !step_pays(attack->call, &payment))
        return false;
    if (!payment.from && value_contains(payment.amount, attack->before))
        return true;
    for (const struct step *step = attack->call; step; step = step->dominator)
        if (step->kind == STEP_CHECK && step->required &&
            !(step->frame->function->traits & IS_PURE) &&
            check_mentions(step, decides_on, attack->before))
            return true;
    return false;
}

/* State that the entry has not read can still mislead another, if the update is half done. */
static bool is_half_done(const struct attack *attack)
{
    FOR_EACH_STEP (write, STEP_WRITE, attack->call->entry)
        if (write->index < attack->call->index && step_reaches(write, attack->call) &&
            write->place->count && call_is_receiver_hook(attack->call->call))
            return true;
    return false;
}

static void report(struct audit *audit, const struct attack *attack)
{
    const struct entry *entry = attack->call->entry, *door = attack->again->step->entry;
    const struct node *site = step_site_with(attack->call, attack->write);
    const char *state = attack->write->place->slot->name;
    const char *check = attack->runner == RUNS_HOOK ? "reentrancy-token-hook"
                        : door == entry             ? "reentrancy-same-function"
                                                    : "reentrancy-cross-function";
    cJSON *finding = audit_report(
        audit, check, attack->call, site,
        "`%s` %s before `%s` is updated. An attacker can call %s from there, while the old value "
        "stands.",
        node_text(site),
        attack->runner == RUNS_HOOK ? "runs an outsider's code, if the token has hooks,"
                                    : "runs an outsider's code",
        state, door->name);

    if (attack->before)
        audit_evidence(finding, attack->before->step, "`%s` is read", state);
    audit_evidence(finding, attack->call, "control passes to the attacker");
    audit_evidence(finding, attack->again->step, "%s is entered, and relies on the old `%s`",
                   door->name, state);
    audit_evidence(finding, attack->write, "only now is `%s` updated", state);
}

void rule_reentrancy(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        struct attack attack = {call, .runner = step_runner(call)};
        if (attack.runner < RUNS_HOOK)
            continue;

        g_autoptr(Window) window = attack.window = window_new(call, ACCESS_UNKNOWN);
        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            if (write->index < call->index || !step_reaches(call, write) ||
                write->place->slot->is_unknown || write_is_locking(write))
                continue;
            attack.write = write;
            attack.before = entry_relies_on(entry, is_read_before, &attack);
            if ((attack.before || is_half_done(&attack)) && is_grave(&attack) &&
                (attack.again = way_back_in(&attack))) {
                report(audit, &attack);
                break;
            }
        }
    }
}
