#include "analysis/proofs/overlap.h"
#include "analysis/proofs/proof.h"

static bool is_plain_payment(const struct step *step)
{
    struct payment payment;

    return step_pays(step, &payment) && (payment.token || !*step->call->name);
}

static void note_call(struct part *part, const struct step *step)
{
    const struct call *call = step->call;

    part->moves_funds |= call->ether || is_plain_payment(step);
    if (is_plain_payment(step) || value_is_caller(call->receiver) || call_is_receiver_hook(call) ||
        (call->replies->len && is_own_balance(call->replies->pdata[0])))
        return;
    if (call->is_static || call->is_view) {
        part->asks_others = true;
    } else if (step_runner(step) != RUNS_NOTHING) {
        part->changes_others = true;
        part->changes_audited |= call->function && call->function->source->audited &&
                                 call->function->body->kind != NODE_EMPTY;
    }
}

static bool lies_beside(const struct step *step, const struct step *call, bool after)
{
    return after ? step_reaches(call, step) : step_reaches(step, call);
}

static struct part part_of(const struct step *call, bool after)
{
    struct part part = {g_ptr_array_new(), g_ptr_array_new()};
    struct payment payment;

    FOR_EACH (struct step, step, call->entry->steps) {
        if (!lies_beside(step, call, after))
            continue;
        part.writes_anywhere |= step_writes_anywhere(step);
        part.moves_funds |= step->kind == STEP_DESTROY;
        if (step->kind == STEP_WRITE)
            g_ptr_array_add(part.writes, step);
        if (step->call)
            note_call(&part, step);
    }
    FOR_EACH (struct value, value, call->entry->values) {
        /* A balance is no step of its own: its step is the one before it. */
        if (!value->matters ||
            !(lies_beside(value->step, call, after) || (after && value->step == call)))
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

struct interruption interruption_at(const struct step *call)
{
    return (struct interruption){call, window_new(call, ACCESS_PRIVILEGED), part_of(call, false),
                                 part_of(call, true)};
}

void interruption_clear(struct interruption *interruption)
{
    window_free(interruption->window);
    g_ptr_array_unref(interruption->done.writes);
    g_ptr_array_unref(interruption->done.reads);
    g_ptr_array_unref(interruption->rest.writes);
    g_ptr_array_unref(interruption->rest.reads);
}

static bool writes_to(const struct part *part, const struct slot *slot)
{
    FOR_EACH (const struct step, write, part->writes)
        if (slots_overlap(write->place->slot, slot))
            return true;
    return false;
}

static bool changes(const struct part *part, const struct value *value)
{
    return value->kind == VALUE_STATE ? writes_to(part, value->slot)
                                      : part->moves_funds && is_own_balance(value);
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

static bool write_commutes(const struct step *write, const struct part *part)
{
    struct tally tally, other;
    bool is_sum = write_tallies(write, &tally), is_deposit = is_sum && tally.adds;

    FOR_EACH (const struct value, read, part->reads)
        if (slots_overlap(read->slot, write->place->slot) &&
            !(is_deposit && draws_down(part, read)))
            return false;
    FOR_EACH (const struct step, own, part->writes)
        if (slots_overlap(own->place->slot, write->place->slot) &&
            !(is_sum && write_tallies(own, &other)) &&
            !(is_deposit && draws_down(part, own->place)))
            return false;
    return true;
}

/* The privileged are no attackers. But one who is paid, or picks the callee, may take too much. */
static bool may_be_privileged(const struct step *call)
{
    return call->access >= ACCESS_APPOINTED &&
           (call->call->kind != CALL_FUNCTION || call->call->ether ||
            call->call->receiver->origins & FROM_SENDER);
}

static bool is_open(struct interruption *interruption, const struct step *step)
{
    const struct step *guard = window_shuts(interruption->window, step);

    if (guard && !interruption->shut)
        interruption->shut = guard;
    return !guard && (may_be_privileged(interruption->call) || !step_is_reserved(step));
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
        if ((is_old || is_new) && is_open(interruption, value->step)) {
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

    FOR_EACH (const struct step, step, door->steps) {
        has_effect |= step_is_effect(step);
        if ((step_conflicts(step, part) || (hides_reads && step == door->end)) &&
            is_open(interruption, step))
            return true;
    }
    if (!has_effect)
        return view_conflicts(interruption, door);
    FOR_EACH (const struct value, value, door->values)
        if (value->matters && changes(part, value) && is_open(interruption, value->step))
            return true;
    return false;
}

static bool shows_stale_state(struct interruption *interruption, const char *name)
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
                changes(&interruption->rest, value) && is_open(interruption, value->step))
                return true;
        }
    return false;
}

struct survey {
    struct interruption *interruption;
    bool is_seen;
};

static bool look_for_question(const struct node *node, void *context)
{
    struct survey *survey = context;

    survey->is_seen |= node->kind == NODE_MEMBER &&
                       g_str_has_prefix(node->left->type, "contract ") &&
                       !g_str_has_prefix(node->left->type, "contract super ") &&
                       shows_stale_state(survey->interruption, node->name);
    return !survey->is_seen;
}

bool others_see_stale_state(struct interruption *interruption)
{
    const struct contract *contract = interruption->call->entry->contract;
    struct survey survey = {interruption};

    FOR_EACH (const struct node, other, contract->ast->contracts)
        if (interruption->rest.writes->len && other->source->audited &&
            !(other->traits & IS_LIBRARY) &&
            !g_ptr_array_find(contract->node->parameters, other, NULL))
            node_walk(other, look_for_question, &survey);
    return survey.is_seen;
}
