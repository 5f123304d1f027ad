#include "analysis/security/books/unbooked.h"

#include "analysis/ast/type.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"

bool movement_is_alone(const struct books *books, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry))
        if (other != own && steps_share_path(own->step, other->step) &&
            amounts_are_related(own->amount, other->amount))
            return false;
    return true;
}

static void mark(GPtrArray *pending, bool *is_used, const struct value *value)
{
    if (value && !is_used[value->index]) {
        is_used[value->index] = true;
        g_ptr_array_add(pending, (void *)value);
    }
}

/* As liveness, but a check is no use. It gives a flag for each value, by its index. */
static bool *values_put_to_use(const struct entry *entry)
{
    bool *is_used = g_new0(bool, entry->values->len);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE) {
            mark(pending, is_used, step->value);
            mark(pending, is_used, step->place);
        } else if (step->call) {
            mark(pending, is_used, step->call->receiver);
            mark(pending, is_used, step->call->ether);
            mark(pending, is_used, step->call->data);
            FOR_EACH (const struct value, argument, step->call->arguments)
                mark(pending, is_used, argument);
        }
    FOR_EACH (const struct value, result, entry->results)
        mark(pending, is_used, result);
    while (pending->len) {
        const struct value *value = g_ptr_array_steal_index(pending, pending->len - 1);

        mark(pending, is_used, value->stored);
        for (unsigned i = 0; i < value->count; i++)
            mark(pending, is_used, value->operands[i]);
    }
    return is_used;
}

static bool is_idle(const struct value *value, const bool *is_used)
{
    value = value_plain(value);
    return type_bits(value->type) && !value->integer && !is_used[value->index] &&
           value->kind != VALUE_STATE && value->taint & ~(FROM_TIME | FROM_HEIGHT);
}

GPtrArray *steps_with_idle_amount(const struct entry *entry)
{
    g_autofree bool *is_used = values_put_to_use(entry);
    GPtrArray *steps = g_ptr_array_new();

    FOR_EACH (const struct step, step, entry->steps) {
        bool has_one = step->kind == STEP_ARITHMETIC && !step->value->matters &&
                       !step->in_assembly && is_idle(step->value, is_used);

        for (unsigned i = 0; step->kind == STEP_EMIT && i < step->value->count; i++)
            has_one |= is_idle(step->value->operands[i], is_used);
        if (has_one)
            g_ptr_array_add(steps, (void *)step);
    }
    return steps;
}
