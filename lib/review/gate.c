#include "review/gate.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

#include <string.h>

#define FROM_IDENTITY (FROM_CALLER | FROM_TX_ORIGIN | FROM_SIGNATURE)

struct parts {
    GHashTable *seen, *names;
    bool has_role_zero;
};

static char *name_of(const struct value *value)
{
    if (value->kind == VALUE_STATE)
        return g_strdup(value->slot->name);
    if (value->integer)
        return value_is_at_least(value, 2) ? integer_text(*value->integer) : NULL;
    if (value->kind == VALUE_CONSTANT || value->kind == VALUE_REPLY || value->kind == VALUE_GLOBAL)
        return g_strdup(value->name);
    return NULL;
}

static void collect(struct parts *parts, const struct value *value)
{
    if (value_is_caller(value) || !g_hash_table_add(parts->seen, (void *)value))
        return;

    char *name = name_of(value);
    if (name)
        g_hash_table_add(parts->names, name);
    for (unsigned i = 0; i < value->count; i++) {
        parts->has_role_zero |= (value->kind == VALUE_STATE || value->kind == VALUE_REPLY) &&
                                value_is_number(value_plain(value->operands[i]), 0);
        collect(parts, value->operands[i]);
    }
}

static void name_gate(struct gate *gate, const char *prefix, const GPtrArray *values)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct parts parts = {seen, names};
    GString *key = g_string_new(prefix);

    FOR_EACH (const struct value, value, values)
        collect(&parts, value);

    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names), (GCompareFunc)strcmp);
    for (const GList *name = sorted; name; name = name->next)
        g_string_append_printf(key, " %s", (const char *)name->data);
    gate->key = g_string_free(key, false);
    gate->admits_admins = parts.has_role_zero;
}

static bool is_identity(const struct value *value)
{
    value = value_plain(value);
    return value_is_caller(value) || value_is(value, OP_TX_ORIGIN) ||
           (value->taint & FROM_SIGNATURE && type_is_address(value->type));
}

/* `list[msg.sender]` or `registry.knows(msg.sender)`. A balance says what a caller may take, and
 * not who may call. */
static bool is_membership(const struct value *value)
{
    struct payment payment;
    bool is_lookup = value->kind == VALUE_STATE
                         ? !value->stored && !slot_is_amount(value->slot)
                         : value->kind == VALUE_REPLY && !(value->taint & FROM_BALANCE) &&
                               !step_pays(value->step, &payment);

    for (unsigned i = 0; is_lookup && i < value->count; i++)
        if (is_identity(value->operands[i]))
            return true;
    return false;
}

static bool gate_of_predicate(const struct predicate *predicate, struct gate *gate)
{
    const struct value *left = predicate->left, *right = predicate->right;
    if (!((left->transitive_taint | right->transitive_taint) & FROM_IDENTITY))
        return false;

    enum access access = predicate_access(predicate);
    bool is_equal = predicate->relation == EQUAL, is_zero = value_is_number(right, 0);
    bool is_listed = is_membership(value_plain(left)) && (is_zero || is_equal);
    *gate = (struct gate){
        .step = predicate->check,
        .access = access > ACCESS_MEMBER ? ACCESS_APPOINTED : ACCESS_MEMBER,
        .admits_one = is_equal && !is_zero && (is_identity(left) || is_identity(right)),
        .bars = is_listed && is_equal && is_zero,
    };
    /* Where nothing reverts, the two sides of a branch together admit everyone. */
    if (gate->bars ? !predicate->check->required || !g_str_equal(left->type, "bool")
                   : access <= ACCESS_MEMBER && !gate->admits_one && !is_listed)
        return false;

    const struct value *record = predicate_authority(predicate);
    g_autoptr(GPtrArray) sides = g_ptr_array_new();
    g_ptr_array_add(sides, (void *)left);
    g_ptr_array_add(sides, (void *)right);
    name_gate(gate, gate->bars ? "not" : "is", sides);
    gate->record = record ? record->slot : NULL;
    return true;
}

static bool lies_in_modifier(const struct step *step)
{
    for (const struct frame *frame = step->frame; frame && frame->caller; frame = frame->caller)
        if (frame->function->kind == NODE_MODIFIER)
            return true;
    return false;
}

/* `acl.checkRole(msg.sender)` reverts on a stranger, and so may a modifier that we cannot read. */
static bool gate_of_step(const struct step *step, struct gate *gate)
{
    const struct call *call = step->call;
    bool is_asked = false;

    *gate = (struct gate){.step = step, .access = ACCESS_APPOINTED};
    if (step->kind == STEP_UNKNOWN && lies_in_modifier(step)) {
        gate->key = g_strconcat("runs ", step->frame->function->name, NULL);
        return true;
    }
    if (!call || call->kind != CALL_FUNCTION || call->receiver->taint & FROM_SENDER ||
        !(call->is_view || name_has_word(call->name, "check only require assert verify validate")))
        return false;
    FOR_EACH (const struct value, reply, call->replies)
        if (value_use(reply))
            return false;
    FOR_EACH (const struct value, argument, call->arguments)
        is_asked |= is_identity(argument);
    if (is_asked)
        name_gate(gate, call->name, call->arguments);
    return is_asked;
}

static void gate_free(void *gate)
{
    g_free(((struct gate *)gate)->key);
    g_free(gate);
}

const struct gate *gate_among(const struct gate *gate, const GPtrArray *gates)
{
    FOR_EACH (const struct gate, other, gates)
        if (g_str_equal(other->key, gate->key))
            return other;
    return NULL;
}

/* An equality is seen both ways round, and only one of them may tell whom it admits. */
static void keep(GPtrArray *gates, struct gate gate)
{
    struct gate *known = (struct gate *)gate_among(&gate, gates);

    if (!known) {
        g_ptr_array_add(gates, g_memdup2(&gate, sizeof gate));
        return;
    }
    known->access = MAX(known->access, gate.access);
    known->record = known->record ? known->record : gate.record;
    g_free(gate.key);
}

static bool note_predicate(const struct predicate *predicate, const void *gates)
{
    struct gate gate;

    if (gate_of_predicate(predicate, &gate))
        keep((GPtrArray *)gates, gate);
    return false;
}

GPtrArray *entry_gates(const struct entry *entry)
{
    GPtrArray *gates = g_ptr_array_new_with_free_func(gate_free);
    struct gate gate;

    FOR_EACH (const struct step, step, entry->steps) {
        if (step->kind == STEP_CHECK)
            check_mentions(step, note_predicate, gates);
        else if (gate_of_step(step, &gate))
            keep(gates, gate);
    }
    return gates;
}

static bool is_among(struct gate gate, const GPtrArray *gates)
{
    bool found = gate_among(&gate, gates);

    g_free(gate.key);
    return found;
}

static bool predicate_is_among(const struct predicate *predicate, const void *gates)
{
    struct gate gate;

    return gate_of_predicate(predicate, &gate) && is_among(gate, gates);
}

static bool step_is_among(const struct step *step, const void *gates)
{
    struct gate gate;

    return gate_of_step(step, &gate) && is_among(gate, gates);
}

bool gates_guard(const GPtrArray *gates, const struct step *step)
{
    return gates->len && barrier_of(step, step_is_among, predicate_is_among, gates);
}

const struct node *gate_site(const struct gate *gate)
{
    const struct node *site = gate->step->node;

    for (const struct frame *frame = gate->step->frame; frame->caller; frame = frame->caller) {
        if (frame->function->kind == NODE_MODIFIER && node_callable(site) == frame->function)
            return frame->site;
        if (!site->source->audited || frame->caller->function->kind == NODE_MODIFIER)
            site = frame->site;
    }
    return site;
}
