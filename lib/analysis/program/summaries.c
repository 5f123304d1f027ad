#include "analysis/program/summaries.h"

#include "analysis/ast/type.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/program/program.h"
#include "analysis/program/resolve.h"
#include "analysis/program/trust/allow_list.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"
#include "sys/arena.h"

#define PARTY(party) (1U << (party))
#define ARGUMENTS (PARTY(PARTY_CALLER) - 1)

static bool note_party(const struct value *value, const void *context)
{
    unsigned *parties = (unsigned *)context;

    if (value->kind == VALUE_ARGUMENT)
        *parties |= PARTY(MIN(value->position, PARTY_LAST_ARGUMENT));
    else if (value_is(value, OP_SENDER))
        *parties |= PARTY(PARTY_CALLER);
    else if (value_is(value, OP_THIS))
        *parties |= PARTY(PARTY_THIS);
    else if (value_is(value, OP_TX_ORIGIN) ||
             (value->kind == VALUE_STATE && !value->stored && outsider_chooses(value)))
        *parties |= PARTY(PARTY_OUTSIDER);
    return false;
}

/* A set of enum party. */
static unsigned parties_in(const struct value *address)
{
    unsigned parties = 0;

    value_find(address, note_party, &parties);
    return parties ? parties : PARTY(PARTY_TRUSTED);
}

/* Whether anything was new. */
static bool add_flow(struct summary *summary, enum flow flow, unsigned parties,
                     const struct step *step)
{
    bool changed = false;

    for (enum party party = 0; party < PARTY_COUNT; party++)
        if (parties & PARTY(party) && !summary->flows[flow][party]) {
            summary->flows[flow][party] = step;
            changed = true;
        }
    return changed;
}

/* Each unit has its own model of a contract, so slots are compared by name. */
static bool touch_same_slot(const struct step *one, const struct step *other)
{
    const struct node *here = one->entry->contract->node, *there = other->entry->contract->node;

    return g_str_equal(one->place->slot->name, other->place->slot->name) &&
           g_str_equal(one->place->slot->root->key, other->place->slot->root->key) &&
           g_str_equal(here->name, there->name) &&
           g_str_equal(here->source->name, there->source->name);
}

static bool add_touch(struct footprint *footprint, const struct step *step)
{
    if (footprint->count == SUMMARY_SLOTS)
        return false;
    for (unsigned i = 0; i < footprint->count; i++)
        if (touch_same_slot(footprint->steps[i], step))
            return false;
    footprint->steps[footprint->count++] = step;
    return true;
}

const struct step *footprint_touching(const struct footprint *footprint, const struct slot *slot)
{
    for (unsigned i = 0; i < footprint->count; i++)
        if (slots_overlap(footprint->steps[i]->place->slot, slot))
            return footprint->steps[i];
    return NULL;
}

static void add_own_call(struct summary *summary, const struct step *step)
{
    const struct call *call = step->call;
    unsigned receiver =
        call_runs_listed_code(step) ? PARTY(PARTY_TRUSTED) : parties_in(call->receiver);
    bool stays = call_contracts(step)->len > 0;
    struct payment payment;

    if (step_pays(step, &payment)) {
        add_flow(summary, payment.asset == ASSET_ETHER ? FLOW_ETHER : FLOW_TOKENS,
                 parties_in(payment.to), step);
        if (payment.from)
            add_flow(summary, FLOW_CHARGED, parties_in(payment.from), step);
    }
    if (!step_yields_control(step))
        return;
    if (!stays && !summary->escape && receiver == PARTY(PARTY_TRUSTED) &&
        (call->kind == CALL_DELEGATE ||
         (call_pays_party(call) && !value_is_unchangeable(call->receiver))))
        summary->escape = step;
    add_flow(summary, FLOW_CONTROL,
             stays ? receiver & ~(PARTY(PARTY_TRUSTED) | PARTY(PARTY_THIS)) : receiver, step);
    if (call_marked(call, ROLE_NOTIFIES, MARK_TO))
        add_flow(summary, FLOW_CONTROL, parties_in(call_marked(call, ROLE_NOTIFIES, MARK_TO)),
                 step);
    FOR_EACH (const struct value, argument, call->arguments)
        if (!stays && !call->is_view && type_is_address(argument->type))
            add_flow(summary, FLOW_HANDED, parties_in(argument), step);
}

static void add_own_step(struct summary *summary, const struct step *step)
{
    if (step->kind == STEP_UNKNOWN)
        summary->escape = step;
    if (step->kind == STEP_CALL)
        add_own_call(summary, step);
    if (step->kind == STEP_READ || step->kind == STEP_WRITE)
        add_touch(step->kind == STEP_READ ? &summary->reads : &summary->writes, step);
    if (step->kind == STEP_WRITE && write_debits(step))
        for (unsigned i = 0; i < step->place->count; i++)
            add_flow(summary, FLOW_DEBITED, parties_in(step->place->operands[i]), step);
}

/* What a party of the callee is in the frame of the caller. Delegated code shares that frame. */
static unsigned parties_across(const struct call *call, enum party party)
{
    bool delegates = call->kind == CALL_DELEGATE;
    unsigned parties = 0;

    if (party == PARTY_CALLER)
        return PARTY(delegates ? PARTY_CALLER : PARTY_THIS);
    if (party == PARTY_THIS)
        return delegates ? PARTY(PARTY_THIS) : parties_in(call->receiver);
    if (party > PARTY_LAST_ARGUMENT)
        return PARTY(party);
    for (unsigned i = party; i < call->arguments->len; i++)
        if (i == party || party == PARTY_LAST_ARGUMENT)
            parties |= parties_in(call->arguments->pdata[i]);
    return parties;
}

/* Whether anything was new. */
static bool add_callee(struct summary *summary, const struct step *step,
                       const struct summary *callee)
{
    bool changed = callee->escape && !summary->escape;

    if (changed)
        summary->escape = callee->escape;
    for (enum flow flow = 0; flow < FLOW_COUNT; flow++)
        for (enum party party = 0; party < PARTY_COUNT; party++)
            if (callee->flows[flow][party])
                changed |= add_flow(summary, flow, parties_across(step->call, party),
                                    callee->flows[flow][party]);
    for (unsigned i = 0; i < callee->reads.count; i++)
        changed |= add_touch(&summary->reads, callee->reads.steps[i]);
    for (unsigned i = 0; i < callee->writes.count; i++)
        changed |= add_touch(&summary->writes, callee->writes.steps[i]);
    return changed;
}

/* `owner` is an entry or a step of the contract. */
static struct summary *kept(const struct contract *contract, const void *owner)
{
    return g_hash_table_lookup(contract->program->summaries, owner);
}

static struct summary *keep_new(const struct contract *contract, const void *owner)
{
    struct summary *summary = arena_alloc(contract->arena, sizeof *summary);

    g_hash_table_insert(contract->program->summaries, (void *)owner, summary);
    return summary;
}

/* Starts the summary of each entry that `root` leads to and that has none, with its own steps.
 * `callers` gets the calls that those make, by callee, and `work` the callees. */
static void explore(const struct entry *root, GHashTable *callers, GQueue *work)
{
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();

    keep_new(root->contract, root);
    g_ptr_array_add(fresh, (void *)root);
    FOR_EACH (const struct entry, entry, fresh) {
        FOR_EACH (const struct step, step, entry->steps)
            add_own_step(kept(entry->contract, entry), step);
        FOR_EACH_STEP (call, STEP_CALL, entry)
            FOR_EACH (struct entry, callee, call_entries(call)) {
                if (!kept(callee->contract, callee)) {
                    keep_new(callee->contract, callee);
                    g_ptr_array_add(fresh, callee);
                }
                if (!g_hash_table_contains(callers, callee)) {
                    g_hash_table_insert(callers, callee, g_ptr_array_new());
                    g_queue_push_head(work, callee);
                }
                g_ptr_array_add(g_hash_table_lookup(callers, callee), (void *)call);
            }
    }
}

/* A summary only grows, and has a fixed size, so each is passed on a bounded number of times. */
const struct summary *entry_summary(const struct entry *entry)
{
    if (kept(entry->contract, entry))
        return kept(entry->contract, entry);

    g_autoptr(GHashTable) callers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GQueue work = G_QUEUE_INIT;

    explore(entry, callers, &work);
    for (const struct entry *callee; (callee = g_queue_pop_head(&work));) {
        const GPtrArray *calls = g_hash_table_lookup(callers, callee);

        FOR_EACH (const struct step, call, calls)
            if (add_callee(kept(call->entry->contract, call->entry), call,
                           kept(callee->contract, callee)) &&
                g_hash_table_contains(callers, call->entry))
                g_queue_push_tail(&work, (void *)call->entry);
    }
    return kept(entry->contract, entry);
}

const struct summary *call_summary(const struct step *step)
{
    struct summary *summary = kept(step->entry->contract, step);

    if (summary || !call_entries(step)->len)
        return summary;
    summary = keep_new(step->entry->contract, step);
    FOR_EACH (const struct entry, callee, call_entries(step))
        add_callee(summary, step, entry_summary(callee));
    return summary;
}

const struct step *call_flows_to_outsider(const struct step *step, enum flow flow)
{
    const struct summary *summary = call_summary(step);
    const struct step *end = step->entry->end;
    unsigned outsiders = PARTY(PARTY_OUTSIDER);

    if (end && end->access <= ACCESS_UNKNOWN)
        outsiders |= ARGUMENTS | PARTY(PARTY_CALLER);
    for (enum party party = 0; summary && party < PARTY_COUNT; party++)
        if (outsiders & PARTY(party) && summary->flows[flow][party])
            return summary->flows[flow][party];
    return NULL;
}

static bool returns_spot_price(const struct entry *view, unsigned position)
{
    FOR_EACH (const struct value, value, view->values)
        if (value->taint & FROM_ORACLE)
            return false;
    return position < view->results->len &&
           ((const struct value *)view->results->pdata[position])->taint & FROM_RESERVES;
}

/* A call by a dependency's type is not resolved, since anyone may implement that. But where the
 * dependency brings the implementations with it, they tell what the view is for. */
static const struct node *dependency_relays(const struct value *reply)
{
    const struct step *step = reply->step;
    struct program *program = step->entry->contract->program;
    const struct node *type = call_interface(step), *found = NULL;

    if (!type || type->source->audited)
        return NULL;
    FOR_EACH (const struct node, contract, program->ast->contracts) {
        if (contract->traits & (IS_INTERFACE | IS_ABSTRACT) ||
            !g_ptr_array_find(contract->parameters, type, NULL))
            continue;
        found = step->call->function ? contract_member_for(contract, step->call->function) : NULL;
        if (!found || found->kind != NODE_FUNCTION ||
            !returns_spot_price(program_function(program, contract, found), reply->position))
            return NULL;
    }
    return found;
}

const struct node *reply_relays_spot_price(const struct value *reply)
{
    if (reply->kind != VALUE_REPLY || reply->taint != FROM_REPLY || !type_bits(reply->type) ||
        !reply->step->call->is_view || call_is(reply->step->call, ROLE_SUPPLY))
        return NULL;

    const GPtrArray *views = call_entries(reply->step);
    const struct node *found = NULL;

    if (!views->len)
        return dependency_relays(reply);
    FOR_EACH (const struct entry, view, views) {
        if (!returns_spot_price(view, reply->position))
            return NULL;
        found = view->function;
    }
    return views->len == call_contracts(reply->step)->len ? found : NULL;
}
