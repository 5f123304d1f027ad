/* A barrier is a least set of gates of which every caller has to pass one: `onlyOwner`, or both
 * sides of `isAdmin || isKeeper`. An entry has widened if a barrier of the earlier version no
 * longer stands before its end, or before one of its effects. */
#include "review/widening.h"

#include "analysis/security/effects.h"
#include "review/gate.h"

struct side {
    const struct entry *entry;
    GPtrArray *gates;
    GPtrArray *goal; /* the steps that are to be guarded */
};

static bool guards_goal(const GPtrArray *gates, const struct side *side)
{
    FOR_EACH (const struct step, step, side->goal)
        if (!gates_guard(gates, step))
            return false;
    return true;
}

/* A new list of the gates that are, or are not, among the others. */
static GPtrArray *sift(const GPtrArray *gates, const GPtrArray *others, bool wanted)
{
    GPtrArray *kept = g_ptr_array_new();

    FOR_EACH (struct gate, gate, gates)
        if ((gate_among(gate, others) != NULL) == wanted)
            g_ptr_array_add(kept, gate);
    return kept;
}

/* A barrier made of these gates, or NULL. The first in the list are the first to be kept. */
static GPtrArray *barrier_among(const GPtrArray *gates, const struct side *side)
{
    if (!guards_goal(gates, side))
        return NULL;

    GPtrArray *barrier = sift(gates, gates, true);
    for (guint i = barrier->len; i-- > 0;) {
        void *gate = g_ptr_array_steal_index(barrier, i);

        if (!guards_goal(barrier, side))
            g_ptr_array_insert(barrier, (gint)i, gate);
    }
    return barrier;
}

/* The gate of that key in any entry of the contract. */
static bool contract_has_gate(const struct contract *contract, const struct gate *gate)
{
    FOR_EACH (const struct entry, entry, contract->entries) {
        g_autoptr(GPtrArray) gates = entry_gates(entry);

        if (gate_among(gate, gates))
            return true;
    }
    return false;
}

static bool appoints(const struct gate *superior, const struct gate *other)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();

    if (superior->admits_admins || other->admits_admins || !other->record)
        return superior->admits_admins;
    g_ptr_array_add(alone, (void *)superior);
    FOR_EACH (const struct step, write, other->record->writes)
        if (gates_guard(alone, write))
            return true;
    return false;
}

/* A gate that is gone from the whole contract has been renamed, or the scheme of roles replaced.
 * Otherwise the function has passed to others, who are more unless they could appoint themselves
 * before, or are a single account that the former did not choose. */
static bool admits_more(const struct gate *gained, const struct gate *lost)
{
    if (gained->access != lost->access || gained->bars != lost->bars)
        return gained->access < lost->access || (gained->bars && lost->access == gained->access);
    if (!contract_has_gate(gained->step->entry->contract, lost) || appoints(gained, lost))
        return false;
    return !gained->admits_one || appoints(lost, gained);
}

static bool has_fallen(const GPtrArray *barrier, const struct side *earlier,
                       const struct side *later, struct widening *widening)
{
    if (guards_goal(barrier, later))
        return false;

    g_autoptr(GPtrArray) candidates = sift(later->gates, barrier, true);
    g_ptr_array_extend_and_steal(candidates, sift(later->gates, earlier->gates, false));

    g_autoptr(GPtrArray) successor = barrier_among(candidates, later);
    *widening = (struct widening){gate_site(barrier->pdata[0])};
    if (!successor)
        return true;

    g_autoptr(GPtrArray) lost = sift(barrier, successor, false);
    g_autoptr(GPtrArray) gained = sift(successor, barrier, false);
    FOR_EACH (const struct gate, gate, gained) {
        bool is_wider = true;

        FOR_EACH (const struct gate, former, lost)
            is_wider = is_wider && admits_more(gate, former);
        if (is_wider || gained->len > lost->len) {
            widening->gained = gate_site(gate);
            return true;
        }
    }
    return false;
}

static bool loses_barrier(const GPtrArray *gates, const struct side *earlier,
                          const struct side *later, struct widening *widening)
{
    g_autoptr(GPtrArray) barrier = barrier_among(gates, earlier);
    if (!barrier)
        return false;

    g_autoptr(GPtrArray) rest = sift(gates, barrier, false);
    return has_fallen(barrier, earlier, later, widening) ||
           loses_barrier(rest, earlier, later, widening);
}

/* What an effect is called in both versions; NULL for other steps. */
static const char *effect_name(const struct step *step)
{
    if (!step_is_effect(step))
        return NULL;
    return step->place ? step->place->slot->name : step->call ? step->call->name : "selfdestruct";
}

static void aim_at_effect(struct side *side, const char *name)
{
    g_ptr_array_set_size(side->goal, 0);
    FOR_EACH (struct step, step, side->entry->steps)
        if (g_strcmp0(effect_name(step), name) == 0)
            g_ptr_array_add(side->goal, step);
}

/* In `if (msg.sender == owner) fee = x`, anyone gets to the end. A member's branch, such as a
 * discount, is part of what the function does, so only privileged gates count here. */
static bool opens_effect(struct side *earlier, struct side *later, struct widening *widening)
{
    g_autoptr(GPtrArray) privileged = g_ptr_array_new();
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (struct gate, gate, earlier->gates)
        if (gate->access > ACCESS_MEMBER)
            g_ptr_array_add(privileged, gate);
    FOR_EACH (const struct step, step, earlier->entry->steps) {
        const char *name = effect_name(step);

        if (!name || !g_hash_table_add(tried, (void *)name))
            continue;
        aim_at_effect(earlier, name);
        aim_at_effect(later, name);
        if (loses_barrier(privileged, earlier, later, widening))
            return true;
    }
    return false;
}

/* The modifier or the check that let only the first caller by, if it is gone. */
static const struct node *lost_first_call(const struct entry *earlier, const struct entry *later)
{
    if (!earlier->end->once || later->end->once || later->end->access > ACCESS_MEMBER)
        return NULL;
    return gate_site(&(struct gate){.step = earlier->end->once});
}

bool entry_has_widened(const struct entry *earlier, const struct entry *later,
                       struct widening *widening)
{
    *widening = (struct widening){0};
    if (!earlier->end || !later->end)
        return later->end && later->end->access == ACCESS_ANYONE;

    g_autoptr(GPtrArray) old_gates = entry_gates(earlier), new_gates = entry_gates(later);
    g_autoptr(GPtrArray) old_goal = g_ptr_array_new(), new_goal = g_ptr_array_new();
    struct side before = {earlier, old_gates, old_goal}, after = {later, new_gates, new_goal};

    g_ptr_array_add(old_goal, (void *)earlier->end);
    g_ptr_array_add(new_goal, (void *)later->end);
    if (loses_barrier(old_gates, &before, &after, widening) ||
        opens_effect(&before, &after, widening))
        return true;
    *widening = (struct widening){lost_first_call(earlier, later)};
    return widening->lost;
}
