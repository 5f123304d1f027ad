#include "analysis/ir/build/state/path.h"

#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

static const struct step *common_dominator(const struct step *one, const struct step *other)
{
    while (one != other)
        if (one->index > other->index)
            one = one->dominator;
        else
            other = other->dominator;
    return one;
}

static void link_steps(struct step *from, struct step *to)
{
    to->dominator = to->dominator ? common_dominator(to->dominator, from) : from;
    from->successors[from->successors[0] != NULL] = to;
    to->predecessors[to->predecessors[0] != NULL] = from;
}

bool within_limit(struct builder *builder, bool is_kept)
{
    builder->entry->is_cut |= !is_kept;
    return is_kept;
}

struct step *add_step(struct builder *builder, enum step_kind kind, const struct node *node,
                      const struct value *value)
{
    struct step *step = arena_alloc(builder->arena, sizeof *step);

    step->kind = kind;
    step->entry = builder->entry;
    step->frame = builder->active->frame;
    step->node = node;
    step->loop = builder->loop;
    step->value = value;
    step->in_assembly = node_within(node, NODE_ASSEMBLY) != NULL;
    builder->effort++;
    if (!builder->path.last && kind != STEP_START)
        return step;
    if (builder->path.last)
        link_steps(builder->path.last, step);
    step->index = builder->entry->steps->len;
    g_ptr_array_add(builder->entry->steps, step);
    return builder->path.last = step;
}

void add_unknown(struct builder *builder, const struct node *node)
{
    add_step(builder, STEP_UNKNOWN, node, NULL);
}

/* The same argument, constant or caller: no step in between can have changed it. */
static bool stays_same(const struct value *one, const struct value *other)
{
    if (one->kind == VALUE_CONSTANT || value_is(one, OP_SENDER))
        return one->loose_number == other->loose_number;
    return one == other && one->kind == VALUE_ARGUMENT;
}

static bool is_equality(const struct value *value)
{
    return op_is_equality(value->op);
}

/* Whether a check on the way here has found the opposite, as when a token's _mint refuses address
 * zero and the function that it shares with _burn asks again. */
static bool is_ruled_out(const struct step *last, const struct value *condition, bool truth)
{
    for (const struct step *step = last; step && is_equality(condition); step = step->dominator)
        if (step->kind == STEP_CHECK && is_equality(step->value) &&
            stays_same(condition->operands[0], step->value->operands[0]) &&
            stays_same(condition->operands[1], step->value->operands[1]))
            return (step->truth == value_is(step->value, OP_EQ)) !=
                   (truth == value_is(condition, OP_EQ));
    return false;
}

void assume(struct builder *builder, const struct node *node, const struct value *condition,
            bool truth)
{
    bool is_constant = condition->integer != NULL;

    if (is_constant ? value_is_number(condition, 0) == truth
                    : is_ruled_out(builder->path.last, condition, truth))
        builder->path.last = NULL;
    else if (!is_constant)
        add_step(builder, STEP_CHECK, node, condition)->truth = truth;
}

void swap_path(struct builder *builder, struct path *other)
{
    struct path current = builder->path;

    builder->path = *other;
    *other = current;
}

static struct path path_copy(const struct path *path)
{
    return (struct path){path->last, g_ptr_array_copy(path->locals, NULL, NULL),
                         g_ptr_array_copy(path->heap, NULL, NULL)};
}

void path_clear(struct path *path)
{
    path->last = NULL;
    g_clear_pointer(&path->locals, g_ptr_array_unref);
    g_clear_pointer(&path->heap, g_ptr_array_unref);
}

struct path branch(struct builder *builder, const struct node *node, const struct value *condition)
{
    struct path other = path_copy(&builder->path);

    assume(builder, node, condition, true);
    swap_path(builder, &other);
    assume(builder, node, condition, false);
    swap_path(builder, &other);
    return other;
}

const struct value *phi_of(struct builder *builder, const struct value *one,
                           const struct value *other)
{
    if (one == other)
        return one;
    if (is_place(one) != is_place(other) && (one == builder->zero || other == builder->zero))
        return is_place(one) ? one : other; /* the other pointer was never set */

    const struct value *typed = one == builder->zero ? other : one;
    struct value *value = value_new(builder, VALUE_PHI, typed->node, "", OPERANDS(one, other));
    value->type = g_str_has_prefix(typed->type, "int_const") ? other->type : typed->type;
    value->slot = is_place(one) && is_place(other) ? one->slot : NULL;
    return value_seal(value);
}

static const struct value *join_values(struct builder *builder, const struct value *here,
                                       struct path *other, const struct value *there)
{
    if (here == there || (!holds_reference(here) && !holds_reference(there)))
        return phi_of(builder, here, there);
    if (here == builder->zero || there == builder->zero)
        return here == builder->zero ? there : here; /* one path has not declared the variable */
    if (here->object || there->object)
        return phi_of_references(builder, here, other, there);

    const struct value *tuple = holds_reference(here) ? here : there;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (unsigned i = 0; i < tuple->count; i++) {
        const struct value *one = component(builder, tuple->node, here, i);
        g_ptr_array_add(parts, (void *)join_values(builder, one, other,
                                                   component(builder, tuple->node, there, i)));
    }
    return operation_on(builder, tuple->node, OP_TUPLE, parts);
}

static void join_heaps(struct builder *builder, const GPtrArray *other)
{
    GPtrArray *heap = builder->path.heap;

    g_ptr_array_set_size(heap, (int)MAX(heap->len, other->len));
    for (unsigned i = 0; i < other->len; i++)
        if (other->pdata[i])
            heap->pdata[i] = heap->pdata[i]
                                 ? (void *)phi_of(builder, heap->pdata[i], other->pdata[i])
                                 : other->pdata[i];
}

void rejoin(struct builder *builder, const struct node *node, struct path *other)
{
    if (!builder->path.last && other->last)
        swap_path(builder, other);
    if (other->last) {
        GPtrArray *locals = builder->path.locals;

        link_steps(other->last, add_step(builder, STEP_JOIN, node, NULL));
        for (unsigned i = 0; i < MIN(locals->len, other->locals->len); i++)
            locals->pdata[i] =
                (void *)join_values(builder, locals->pdata[i], other, other->locals->pdata[i]);
        join_heaps(builder, other->heap);
    }
    path_clear(other);
}

/* The two values ride on the stack of locals, so that they get their phi as variables do. */
const struct value *either(struct builder *builder, const struct node *node,
                           const struct value *here, struct path *other, const struct value *there)
{
    g_ptr_array_add(builder->path.locals, (void *)here);
    g_ptr_array_add(other->locals, (void *)there);
    rejoin(builder, node, other);
    return g_ptr_array_steal_index(builder->path.locals, builder->path.locals->len - 1);
}

void leave_for(struct builder *builder, const struct node *node, struct path *destination)
{
    if (!builder->path.last)
        return;

    struct path dead_end = path_copy(&builder->path);
    rejoin(builder, node, destination);
    *destination = builder->path;
    builder->path = dead_end;
    builder->path.last = NULL;
}
