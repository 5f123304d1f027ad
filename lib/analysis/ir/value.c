#include "analysis/ir/value.h"

bool value_is_member(const struct value *value, const char *name)
{
    return value_is(value, OP_MEMBER) && g_str_equal(value->name + 1, name);
}

bool value_is_string(const struct value *value)
{
    return value && value->kind == VALUE_CONSTANT && !value->integer;
}

bool value_is_number(const struct value *value, double number)
{
    return value && value->integer && integer_compare_to(*value->integer, number) == 0;
}

bool value_is_at_least(const struct value *value, double least)
{
    return value && value->integer && integer_compare_to(*value->integer, least) >= 0;
}

bool value_is_at_most(const struct value *value, double most)
{
    return value && value->integer && integer_compare_to(*value->integer, most) <= 0;
}

bool value_is_hash(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value && op_is_hash(value->op);
}

bool value_is_payment(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_MSG_VALUE);
}

bool value_is_clock(const struct value *value)
{
    return value_is(value, OP_TIMESTAMP) || value_is(value, OP_BLOCK_NUMBER);
}

static bool is_sender(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is(value_plain(value), OP_SENDER);
}

static bool is_not_sender(const struct value *value, const void *unused)
{
    bool is_relayed = value->taint == FROM_ARGUMENT && value_source(value, FROM_ARGUMENT) &&
                      value_is(value_source(value, FROM_ARGUMENT), OP_MSG_DATA);

    return value->kind != VALUE_PHI && !is_sender(value, unused) && !is_relayed;
}

/* Under ERC-2771 the caller is msg.sender or the last bytes of a trusted forwarder's data. */
bool value_is_caller(const struct value *value)
{
    return value && value->taint & FROM_CALLER && value_may_be(value, is_sender, NULL) &&
           !value_may_be(value, is_not_sender, NULL);
}

bool value_same(const struct value *one, const struct value *other)
{
    return one && other && one->value_number == other->value_number;
}

bool value_alike(const struct value *one, const struct value *other)
{
    return one && other && (one->loose_number == other->loose_number || value_same(one, other));
}

bool values_share_keys(const struct value *one, const struct value *other)
{
    for (unsigned i = 0; one && other && i < MIN(one->count, other->count); i++)
        if (!value_alike(one->operands[i], other->operands[i]))
            return false;
    return one && other;
}

const struct value *value_plain(const struct value *value)
{
    while (value && (value->stored || value_is(value, OP_CAST)))
        value = value->stored ? value->stored : value->operands[0];
    return value;
}

enum depth { THROUGH_PHIS, THROUGH_OPERATIONS, THROUGH_ALL };

static bool descends(const struct value *value, enum depth depth)
{
    return value->kind == VALUE_PHI || depth == THROUGH_ALL ||
           (depth == THROUGH_OPERATIONS && value->kind == VALUE_OPERATION);
}

/* Values form a graph with shared parts and cycles, deep enough to overflow a stack. */
static const struct value *search(const struct value *value, enum depth depth, value_test *test,
                                  const void *context)
{
    if (!value || test(value, context))
        return value;
    if (!value->stored && !(value->count && descends(value, depth)))
        return NULL;

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)value);
    for (unsigned next = 0; next < pending->len; next++) {
        value = pending->pdata[next];
        if (next && test(value, context))
            return value;
        if (value->stored && depth != THROUGH_PHIS && g_hash_table_add(seen, (void *)value->stored))
            g_ptr_array_add(pending, (void *)value->stored);
        for (unsigned i = 0; i < value->count && descends(value, depth); i++)
            if (g_hash_table_add(seen, (void *)value->operands[i]))
                g_ptr_array_add(pending, (void *)value->operands[i]);
    }
    return NULL;
}

const struct value *value_find(const struct value *value, value_test *test, const void *context)
{
    return search(value, THROUGH_OPERATIONS, test, context);
}

const struct value *value_trace(const struct value *value, value_test *test, const void *context)
{
    return search(value, THROUGH_ALL, test, context);
}

const struct value *value_may_be(const struct value *value, value_test *test, const void *context)
{
    return search(value, THROUGH_PHIS, test, context);
}

bool value_is_same(const struct value *value, const void *other)
{
    return value_same(value, other);
}

bool value_contains(const struct value *value, const struct value *part)
{
    return value_find(value, value_is_same, part) != NULL;
}

bool value_is_read_of(const struct value *value, const void *slot)
{
    return value && value->kind == VALUE_STATE && !value->slot->is_unknown &&
           slots_overlap(value->slot, slot);
}

const struct value *value_reading(const struct value *value, const struct slot *slot)
{
    return value && value->taint & FROM_STATE ? value_find(value, value_is_read_of, slot) : NULL;
}

static bool introduces(const struct value *value, const void *wanted)
{
    unsigned own = value->taint & ~(value->stored ? value->stored->taint & ~FROM_STATE : 0);

    for (unsigned i = 0; i < value->count && descends(value, THROUGH_OPERATIONS); i++)
        own &= ~value->operands[i]->taint;
    return own & *(const unsigned *)wanted;
}

const struct value *value_source(const struct value *value, unsigned taint)
{
    return value && value->taint & taint ? value_find(value, introduces, &taint) : NULL;
}

static bool is_identical(const struct value *value, const void *other)
{
    return value == other;
}

static bool flows_into(const struct value *value, const struct value *user)
{
    return user && (user->transitive_taint & value->taint) == value->taint &&
           value_trace(user, is_identical, value);
}

static bool flows_into_any(const struct value *value, const GPtrArray *users)
{
    FOR_EACH (const struct value, user, users)
        if (flows_into(value, user))
            return true;
    return false;
}

static bool step_uses(const struct step *step, const struct value *value)
{
    const struct call *call = step->call;

    switch (step->kind) {
    case STEP_CHECK:
    case STEP_EMIT:
    case STEP_DESTROY:
    case STEP_WRITE:
        return flows_into(value, step->value) || flows_into(value, step->place);
    case STEP_CALL:
        return flows_into(value, call->receiver) || flows_into(value, call->ether) ||
               flows_into(value, call->data) || flows_into_any(value, call->arguments);
    case STEP_END:
        return flows_into_any(value, step->entry->results);
    default:
        return false;
    }
}

const struct step *value_use(const struct value *value)
{
    if (!value || !value->step)
        return NULL;
    FOR_EACH (const struct step, step, value->step->entry->steps)
        if ((step->index > value->step->index || step->loop) && step_uses(step, value))
            return step;
    return NULL;
}
