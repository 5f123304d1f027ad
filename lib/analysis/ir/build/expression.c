#include "analysis/ir/build/expression.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/call.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/opcode.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/pointer.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <math.h>
#include <string.h>

/* Where a variable of the active function is kept; NULL for any other declaration. */
const struct value **local(struct tracer *tracer, const struct node *variable)
{
    const GPtrArray *variables = tracer->active->frame->function->items;

    if (!variable || variable->kind != NODE_VARIABLE ||
        tracer->active->frame->function->kind == NODE_CONTRACT ||
        variable->local >= variables->len || variables->pdata[variable->local] != variable)
        return NULL;
    return (const struct value **)&tracer->path.locals
        ->pdata[tracer->active->base + variable->local];
}

/* What lies in calldata is copied, not shared, when memory is given it. */
static const struct value *variable_value(struct tracer *tracer, const struct node *use)
{
    const struct value *value = *local(tracer, use->declaration);

    if (value->object && node_within(use, NODE_ASSEMBLY))
        return address_of(tracer, use, value);
    return type_is_in_memory(use->type) ? value : contents(tracer, value);
}

static const struct value *declared(struct tracer *tracer, const struct node *node)
{
    const struct node *declaration = node->declaration;

    if (local(tracer, declaration))
        return variable_value(tracer, node);
    if (declaration->kind == NODE_VARIABLE && declaration->traits & IS_CONSTANT) {
        if (!within_limit(tracer, tracer->depth < tracer->budget.depth &&
                                      ++tracer->effort <= tracer->budget.steps))
            return unknown(tracer, node);
        tracer->depth++;
        const struct value *value = evaluate(tracer, declaration->right);
        tracer->depth--;
        return value;
    }
    if (declaration->kind == NODE_VARIABLE)
        return declaration->parent && declaration->parent->kind == NODE_CONTRACT
                   ? place_of_variable(tracer, node, declaration)
                   : unknown(tracer, node);
    if (declaration->kind == NODE_FUNCTION)
        return operation(tracer, node, "function", 0, NULL);
    return global(tracer, node, pool_printf(tracer->pool, "type %s", declaration->name));
}

static const struct value *identifier(struct tracer *tracer, const struct node *node)
{
    if (node->declaration)
        return declared(tracer, node);
    if (node_within(node, NODE_ASSEMBLY))
        return evaluate_opcode(tracer, node);
    if (g_str_equal(node->name, "now"))
        return global(tracer, node, "block.timestamp");
    if (word_among(node->name, "this super"))
        return global(tracer, node, "this");
    return unknown(tracer, node);
}

/* type(T).max, Enum.Value, Library.CONSTANT, Base.variable. */
static const struct value *member_of_type(struct tracer *tracer, const struct node *node)
{
    const struct node *owner = node->left->declaration;
    int bits = type_bits(node->type) - type_is_signed(node->type);

    for (unsigned i = 0; owner && owner->kind == NODE_ENUM && i < owner->items->len; i++)
        if (g_str_equal(((struct node *)owner->items->pdata[i])->name, node->name))
            return constant(tracer, node, i);
    if (node->declaration)
        return declared(tracer, node);
    if (bits && g_str_equal(node->name, "max"))
        return largest(tracer, node);
    if (bits && g_str_equal(node->name, "min"))
        return constant(tracer, node, type_is_signed(node->type) ? -ldexpl(1, bits) : 0);
    return global(tracer, node, pool_printf(tracer->pool, "%s.%s", node->left->type, node->name));
}

static const struct value *member(struct tracer *tracer, const struct node *node)
{
    const char *owner = node->left->type;

    if (word_among(owner, "msg block tx"))
        return global(tracer, node, pool_printf(tracer->pool, "%s.%s", owner, node->name));
    if (g_str_has_prefix(owner, "type(") || g_str_has_prefix(owner, "module "))
        return member_of_type(tracer, node);
    if (g_str_has_prefix(owner, "function ") && g_str_equal(node->name, "selector"))
        return global(tracer, node, pool_printf(tracer->pool, "selector %s", node->left->name));
    if (node_within(node, NODE_ASSEMBLY)) {
        const struct value *whole = refer(tracer, node->left);
        return g_str_equal(node->name, "slot")
                   ? whole
                   : select_part(tracer, node, load(tracer, node, whole), node->name, NULL);
    }

    const struct value *whole = evaluate(tracer, node->left);
    if (whole->object)
        return read_part(tracer, node, whole, member_key(tracer, node, node->name));
    if (type_is_address(owner))
        return operation(tracer, node, node->declaration ? "function" : node->name,
                         OPERANDS(whole));
    if (!is_place(whole) && strstr(owner, " storage pointer"))
        whole = place_at(tracer, node, unknown(tracer, node), "");
    return select_part(tracer, node, whole, node->name, NULL);
}

static const struct value *element(struct tracer *tracer, const struct node *node)
{
    const char *owner = node->left->type;
    const struct value *whole = evaluate(tracer, node->left);

    if (!is_place(whole) &&
        (strstr(owner, " storage pointer") || g_str_has_prefix(owner, "mapping")))
        whole = place_at(tracer, node, unknown(tracer, node), "");

    const struct value *key = copy(tracer, node->right);
    return whole->object ? read_part(tracer, node, whole, key)
                         : select_part(tracer, node, whole, NULL, key);
}

static const struct value *alternative(struct tracer *tracer, const struct node *side)
{
    const struct value *value = evaluate(tracer, side);

    return type_is_in_memory(side->parent->type) ? reference_to(tracer, side->parent, value)
                                                 : value;
}

static const struct value *conditional(struct tracer *tracer, const struct node *node)
{
    struct path other = branch(tracer, node->condition, evaluate(tracer, node->condition));
    const struct value *when_true = alternative(tracer, node->left);

    swap_path(tracer, &other);
    const struct value *when_false = alternative(tracer, node->right);
    swap_path(tracer, &other);
    return either(tracer, node, when_true, &other, when_false);
}

static const struct value *short_circuit(struct tracer *tracer, const struct node *node)
{
    bool is_or = node->name[0] == '|';
    const struct value *left = evaluate(tracer, node->left);
    struct path decided = branch(tracer, node->left, left);

    if (is_or)
        swap_path(tracer, &decided);

    const struct value *right = evaluate(tracer, node->right);
    bool needs_right = tracer->path.last, needs_left = decided.last;
    rejoin(tracer, node, &decided);
    if (needs_left && needs_right)
        return operation(tracer, node, node->name, OPERANDS(left, right));
    return needs_right ? right : constant(tracer, node, is_or);
}

static const struct value *user_operator(struct tracer *tracer, const struct node *node)
{
    GPtrArray *operands = pool_list(tracer->pool);

    g_ptr_array_add(operands, (void *)evaluate(tracer, node->left));
    if (node->kind == NODE_BINARY)
        g_ptr_array_add(operands, (void *)evaluate(tracer, node->right));
    return call_internal(tracer, node, node->declaration, operands);
}

static const struct value *infix(struct tracer *tracer, const struct node *node)
{
    if (word_among(node->name, "&& ||"))
        return short_circuit(tracer, node);

    const struct value *left = evaluate(tracer, node->left);
    return binary(tracer, node, node->name, left, evaluate(tracer, node->right));
}

/* What an assignment changes, traced once. */
struct target {
    const struct node *node;
    const struct value *whole; /* a place in storage, an object, or what a variable holds */
    const struct value *key;   /* of the part, in an object */
};

static struct target trace_target(struct tracer *tracer, const struct node *node)
{
    if ((node->kind != NODE_MEMBER && node->kind != NODE_INDEX) ||
        !type_is_in_memory(node->left->type))
        return (struct target){node, refer(tracer, node)};

    const struct value *whole = reference_to(tracer, node->left, evaluate(tracer, node->left));
    return (struct target){node, whole,
                           node->kind == NODE_MEMBER ? member_key(tracer, node, node->name)
                                                     : copy(tracer, node->right)};
}

static const struct value *read_target(struct tracer *tracer, struct target target)
{
    return target.key ? read_part(tracer, target.node, target.whole, target.key)
                      : load(tracer, target.node, target.whole);
}

static void assign_to(struct tracer *tracer, const struct node *node, struct target target,
                      const struct value *value)
{
    bool is_local = target.node->kind == NODE_IDENTIFIER && local(tracer, target.node->declaration);

    if (target.key)
        write_part(tracer, target.node, target.whole, target.key, value);
    else if (!is_local && is_place(target.whole) && !node_within(target.node, NODE_ASSEMBLY))
        store(tracer, node, target.whole, load(tracer, node, value));
    else
        assign(tracer, target.node, value);
}

/* `target` is a variable, a use of one, or a tuple of expressions. */
void assign(struct tracer *tracer, const struct node *target, const struct value *value)
{
    const struct node *variable = target->kind == NODE_VARIABLE ? target : target->declaration;
    bool in_assembly = node_within(target, NODE_ASSEMBLY);

    if (target->kind == NODE_TUPLE) {
        assign_all(tracer, target->items, value);
    } else if (target->kind != NODE_MEMBER && local(tracer, variable)) {
        if (variable->traits & IS_POINTER)
            value = place_at(tracer, target, value, "");
        else if (variable_holds_object(variable))
            value = in_assembly ? object_at(tracer, variable, value)
                                : reference_to(tracer, variable, value);
        else if (value->object || (!in_assembly && !type_bits(variable->type) &&
                                   !g_str_equal(variable->type, "bytes32")))
            value = load(tracer, target, value);
        *local(tracer, variable) = value;
    } else if (in_assembly && g_str_equal(target->name, "slot")) {
        assign(tracer, target->left, value);
    } else if (in_assembly && local(tracer, target->left->declaration)) {
        /* The offset or the length of calldata. */
        assign(tracer, target->left,
               operation(tracer, target->left, "with",
                         OPERANDS(evaluate(tracer, target->left),
                                  member_key(tracer, target, target->name), value)));
    }
}

/* Gives a variable the value that it has before any assignment. */
void reset(struct tracer *tracer, const struct node *variable)
{
    if (local(tracer, variable))
        *local(tracer, variable) = variable_holds_object(variable)
                                       ? reference_to(tracer, variable, tracer->zero)
                                       : tracer->zero;
}

/* Before 0.5 the counts may differ, and a gap at one end stands for all that is missing. */
void assign_all(struct tracer *tracer, const GPtrArray *targets, const struct value *tuple)
{
    unsigned position = 0;

    if (value_is(tuple, "tuple") && targets->len && tuple->count > targets->len &&
        ((struct node *)targets->pdata[0])->kind == NODE_EMPTY)
        position = tuple->count - targets->len;
    FOR_EACH (const struct node, target, targets) {
        const struct value *part = component(tracer, target, tuple, position++);

        if (target->kind == NODE_VARIABLE || target->kind == NODE_TUPLE)
            assign(tracer, target, part);
        else if (target->kind != NODE_EMPTY)
            assign_to(tracer, target, trace_target(tracer, target), part);
    }
}

static const struct value *assignment(struct tracer *tracer, const struct node *node)
{
    const struct value *value = evaluate(tracer, node->right);

    if (node->left->kind == NODE_TUPLE) {
        assign(tracer, node->left, value);
        return value;
    }

    struct target target = trace_target(tracer, node->left);
    if (strlen(node->name) > 1) {
        const char *name = pool_text(tracer->pool, node->name, strlen(node->name) - 1);
        value = binary(tracer, node, name, read_target(tracer, target), value);
    }
    if (type_is_in_memory(node->left->type))
        value = reference_to(tracer, node->left, value);
    assign_to(tracer, node, target, value);
    return value;
}

static const struct value *prefix_or_postfix(struct tracer *tracer, const struct node *node)
{
    if (g_str_equal(node->name, "-"))
        return binary(tracer, node, "-", tracer->zero, evaluate(tracer, node->left));
    if (!word_among(node->name, "++ -- delete"))
        return operation(tracer, node, node->name, OPERANDS(evaluate(tracer, node->left)));

    struct target target = trace_target(tracer, node->left);
    const struct value *before = tracer->zero, *after = tracer->zero;
    if (node->name[0] != 'd') {
        before = read_target(tracer, target);
        after = binary(tracer, node, node->name + 1, before, constant(tracer, node, 1));
    }
    assign_to(tracer, node, target, after);
    return node->traits & IS_PREFIX ? after : before;
}

/* A new struct or array. It shares the objects among its parts, and copies all else. */
const struct value *compose(struct tracer *tracer, const struct node *node, const GPtrArray *parts)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();

    FOR_EACH (const struct value, part, parts)
        g_ptr_array_add(copies, (void *)load(tracer, node, part));

    const struct value *whole = operation_on(tracer, node, "tuple", copies);
    for (unsigned i = 0; i < parts->len; i++) {
        const struct value *part = parts->pdata[i];
        const struct node *field =
            node->kind == NODE_CALL ? field_at(node->left->declaration, i) : NULL;

        if (!part->object)
            continue;
        whole = reference_to(tracer, node, whole);
        adopt_part(tracer, whole,
                   field ? member_key(tracer, field, field->name) : constant(tracer, node, i),
                   part);
    }
    return whole;
}

static const struct value *tuple(struct tracer *tracer, const struct node *node)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    FOR_EACH (const struct node, item, node->items)
        g_ptr_array_add(parts, (void *)evaluate(tracer, item));
    return node->traits & IS_ARRAY ? compose(tracer, node, parts)
                                   : operation_on(tracer, node, "tuple", parts);
}

static const struct value *slice(struct tracer *tracer, const struct node *node)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const struct node *children[] = {node->left, node->right, node->otherwise};

    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        g_ptr_array_add(parts, (void *)evaluate(tracer, children[i]));
    return operation_on(tracer, node, "slice", parts);
}

const struct value *refer(struct tracer *tracer, const struct node *node)
{
    /* The compiler has done the sum, unless it writes "1157...(70 digits omitted)...9935". */
    if (g_str_has_prefix(node->type, "int_const ") && !strchr(node->type, '.') &&
        !g_str_has_prefix(node->name, "0x"))
        return constant(tracer, node, read_number(node->type + strlen("int_const ")));
    if ((node->kind == NODE_UNARY || node->kind == NODE_BINARY) && node->declaration)
        return user_operator(tracer, node);

    switch (node->kind) {
    case NODE_EMPTY:
        return tracer->zero;
    case NODE_LITERAL:
        return literal(tracer, node);
    case NODE_IDENTIFIER:
        return identifier(tracer, node);
    case NODE_TYPE_NAME:
        return global(tracer, node, node->type);
    case NODE_MEMBER:
        return member(tracer, node);
    case NODE_INDEX:
        return element(tracer, node);
    case NODE_SLICE:
        return slice(tracer, node);
    case NODE_UNARY:
        return prefix_or_postfix(tracer, node);
    case NODE_BINARY:
        return infix(tracer, node);
    case NODE_ASSIGN:
        return assignment(tracer, node);
    case NODE_CONDITIONAL:
        return conditional(tracer, node);
    case NODE_TUPLE:
        return tuple(tracer, node);
    case NODE_CALL:
        return evaluate_call(tracer, node);
    case NODE_OPCODE:
        return evaluate_opcode(tracer, node);
    default:
        add_unknown(tracer, node);
        return unknown(tracer, node);
    }
}

const struct value *evaluate(struct tracer *tracer, const struct node *node)
{
    const struct value *value = refer(tracer, node);
    bool is_reference = strstr(node->type, " storage") || g_str_has_prefix(node->type, "mapping");
    bool names_storage = node->kind == NODE_MEMBER || node->kind == NODE_INDEX ||
                         (node->kind == NODE_IDENTIFIER && !local(tracer, node->declaration));

    if (is_place(value) && names_storage && !is_reference && !node_within(node, NODE_ASSEMBLY))
        return load(tracer, node, value);
    return value;
}

const struct value *copy(struct tracer *tracer, const struct node *node)
{
    return load(tracer, node, evaluate(tracer, node));
}
