#include "analysis/ir/build/expression.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/call.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/opcode.h"
#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/pointer.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <string.h>

const struct value **local(struct builder *builder, const struct node *variable)
{
    const GPtrArray *variables = builder->active->frame->function->items;

    if (!variable || variable->kind != NODE_VARIABLE ||
        builder->active->frame->function->kind == NODE_CONTRACT ||
        variable->local >= variables->len || variables->pdata[variable->local] != variable)
        return NULL;
    return (const struct value **)&builder->path.locals
        ->pdata[builder->active->base + variable->local];
}

/* Only a variable in memory gives its reference. One in calldata is copied when it is assigned. */
static const struct value *variable_value(struct builder *builder, const struct node *use)
{
    const struct value *value = *local(builder, use->declaration);

    if (value->object && node_within(use, NODE_ASSEMBLY))
        return address_of(builder, use, value);
    return type_is_in_memory(use->type) ? value : contents(builder, value);
}

/* A type, or anything else that is the same in every call and is known by its name alone. */
static const struct value *symbol(struct builder *builder, const struct node *node, enum op op,
                                  const char *name)
{
    return named_value(builder, VALUE_GLOBAL, node, op, name, 0, NULL);
}

static const struct value *declared(struct builder *builder, const struct node *node)
{
    const struct node *declaration = node->declaration;

    if (local(builder, declaration))
        return variable_value(builder, node);
    if (declaration->kind == NODE_VARIABLE && declaration->traits & IS_CONSTANT) {
        if (!within_limit(builder, builder->depth < builder->budget.depth &&
                                       ++builder->effort <= builder->budget.steps))
            return unknown(builder, node);
        builder->depth++;
        const struct value *value = evaluate(builder, declaration->right);
        builder->depth--;
        return value;
    }
    if (declaration->kind == NODE_VARIABLE)
        return declaration->parent && declaration->parent->kind == NODE_CONTRACT
                   ? place_of_variable(builder, node, declaration)
                   : unknown(builder, node);
    if (declaration->kind == NODE_FUNCTION)
        return operation(builder, node, OP_FUNCTION, 0, NULL);
    return symbol(builder, node, OP_NONE,
                  arena_printf(builder->arena, "type %s", declaration->name));
}

/* Assembly sees a whole word, in which bytes stand at the left and a negative number is huge. So a
 * constant may be another number once it is read from a variable (OP_SHL) or put there (OP_SHR). */
static const struct value *across_assembly(struct builder *builder, const struct node *use,
                                           enum op shift, const struct value *value)
{
    const char *type = use->declaration->type;
    unsigned bytes = type_fixed_bytes(type);

    if (!value->integer || value_is_number(value, 0))
        return value;
    if (bytes && bytes < 32)
        return operation(builder, use, shift,
                         OPERANDS(value, constant(builder, use, 256 - 8 * bytes)));
    if (type_bits(type) && !(value_is_at_least(value, 0) && fits_type(*value->integer, type)))
        return operation(builder, use, OP_CAST, OPERANDS(value));
    return value;
}

static const struct value *identifier(struct builder *builder, const struct node *node)
{
    if (node_within(node, NODE_ASSEMBLY))
        return node->declaration ? across_assembly(builder, node, OP_SHL, declared(builder, node))
                                 : evaluate_opcode(builder, node);
    if (node->declaration)
        return declared(builder, node);
    if (node->op == OP_TIMESTAMP)
        return global(builder, node, OP_TIMESTAMP);
    if (node->op == OP_THIS || g_str_equal(node->name, "super"))
        return global(builder, node, OP_THIS);
    return unknown(builder, node);
}

/* type(T).max, Enum.Value, Library.CONSTANT, Base.variable. */
static const struct value *member_of_type(struct builder *builder, const struct node *node)
{
    const struct node *owner = node->left->declaration;
    int bits = type_bits(node->type);

    for (unsigned i = 0; owner && owner->kind == NODE_ENUM && i < owner->items->len; i++)
        if (g_str_equal(((struct node *)owner->items->pdata[i])->name, node->name))
            return constant(builder, node, i);
    if (node->declaration)
        return declared(builder, node);
    if (bits && g_str_equal(node->name, "max"))
        return integer_constant(builder, node, integer_greatest(node->type));
    if (bits && g_str_equal(node->name, "min"))
        return integer_constant(builder, node, integer_least(node->type));
    return symbol(builder, node, OP_NONE,
                  arena_printf(builder->arena, "%s.%s", node->left->type, node->name));
}

static const struct value *member(struct builder *builder, const struct node *node)
{
    const char *owner = node->left->type;

    if (word_among(owner, "msg block tx"))
        return symbol(builder, node, node->op,
                      arena_printf(builder->arena, "%s.%s", owner, node->name));
    if (g_str_has_prefix(owner, "type(") || g_str_has_prefix(owner, "module "))
        return member_of_type(builder, node);
    if (g_str_has_prefix(owner, "function ") && g_str_equal(node->name, "selector"))
        return symbol(builder, node, OP_SELECTOR,
                      arena_printf(builder->arena, "selector %s", node->left->name));
    if (node_within(node, NODE_ASSEMBLY)) {
        const struct value *whole = refer(builder, node->left);
        return g_str_equal(node->name, "slot")
                   ? whole
                   : select_part(builder, node, load(builder, node, whole), node->name, NULL);
    }

    const struct value *whole = evaluate(builder, node->left);
    if (whole->object)
        return read_part(builder, node, whole, string_constant(builder, node, node->name));
    if (type_is_address(owner))
        return operation(builder, node, node->declaration ? OP_FUNCTION : node->op,
                         OPERANDS(whole));
    if (!is_place(whole) && strstr(owner, " storage pointer"))
        whole = place_at(builder, node, unknown(builder, node), "");
    return select_part(builder, node, whole, node->name, NULL);
}

static const struct value *element(struct builder *builder, const struct node *node)
{
    const char *owner = node->left->type;
    const struct value *whole = evaluate(builder, node->left);

    if (!is_place(whole) &&
        (strstr(owner, " storage pointer") || g_str_has_prefix(owner, "mapping")))
        whole = place_at(builder, node, unknown(builder, node), "");

    const struct value *key = copy(builder, node->right);
    return whole->object ? read_part(builder, node, whole, key)
                         : select_part(builder, node, whole, NULL, key);
}

static const struct value *alternative(struct builder *builder, const struct node *side)
{
    const struct value *value = evaluate(builder, side);

    return type_is_in_memory(side->parent->type) ? reference_to(builder, side->parent, value)
                                                 : value;
}

static const struct value *conditional(struct builder *builder, const struct node *node)
{
    struct path other = branch(builder, node->condition, evaluate(builder, node->condition));
    const struct value *when_true = alternative(builder, node->left);

    swap_path(builder, &other);
    const struct value *when_false = alternative(builder, node->right);
    swap_path(builder, &other);
    return either(builder, node, when_true, &other, when_false);
}

static const struct value *short_circuit(struct builder *builder, const struct node *node)
{
    bool is_or = node->op == OP_OR;
    const struct value *left = evaluate(builder, node->left);
    struct path decided = branch(builder, node->left, left);

    if (is_or)
        swap_path(builder, &decided);

    const struct value *right = evaluate(builder, node->right);
    bool needs_right = builder->path.last, needs_left = decided.last;
    rejoin(builder, node, &decided);
    if (needs_left && needs_right && !value_is_number(right, is_or))
        return operation(builder, node, node->op, OPERANDS(left, right));
    return needs_right ? right : constant(builder, node, is_or);
}

static const struct value *user_operator(struct builder *builder, const struct node *node)
{
    GPtrArray *operands = arena_list(builder->arena);

    g_ptr_array_add(operands, (void *)evaluate(builder, node->left));
    if (node->kind == NODE_BINARY)
        g_ptr_array_add(operands, (void *)evaluate(builder, node->right));
    return call_internal(builder, node, node->declaration, operands);
}

static const struct value *infix(struct builder *builder, const struct node *node)
{
    if (node->op == OP_AND || node->op == OP_OR)
        return short_circuit(builder, node);

    const struct value *left = evaluate(builder, node->left);
    const struct value *right = evaluate(builder, node->right);

    /* Bytes are widened on the right, so two such constants do not compare as their numbers do. */
    if ((type_fixed_bytes(node->left->type) || type_fixed_bytes(node->right->type)) &&
        value_is_at_least(left, 1) && value_is_at_least(right, 1))
        return operation(builder, node, node->op, OPERANDS(left, right));
    return binary(builder, node, node->op, left, right);
}

/* What an assignment changes, lowered once. */
struct target {
    const struct node *node;
    const struct value *whole; /* a place in storage, an object, or what a variable holds */
    const struct value *key;   /* of the part, in an object */
};

static struct target build_target(struct builder *builder, const struct node *node)
{
    if ((node->kind != NODE_MEMBER && node->kind != NODE_INDEX) ||
        !type_is_in_memory(node->left->type))
        return (struct target){node, refer(builder, node)};

    const struct value *whole = reference_to(builder, node->left, evaluate(builder, node->left));
    return (struct target){node, whole,
                           node->kind == NODE_MEMBER ? string_constant(builder, node, node->name)
                                                     : copy(builder, node->right)};
}

static const struct value *read_target(struct builder *builder, struct target target)
{
    return target.key ? read_part(builder, target.node, target.whole, target.key)
                      : load(builder, target.node, target.whole);
}

static void assign_to(struct builder *builder, const struct node *node, struct target target,
                      const struct value *value)
{
    bool is_local =
        target.node->kind == NODE_IDENTIFIER && local(builder, target.node->declaration);

    if (target.key)
        write_part(builder, target.node, target.whole, target.key, value);
    else if (!is_local && is_place(target.whole) && !node_within(target.node, NODE_ASSEMBLY))
        store(builder, node, target.whole, load(builder, node, value));
    else
        assign(builder, target.node, value);
}

void assign(struct builder *builder, const struct node *target, const struct value *value)
{
    const struct node *variable = target->kind == NODE_VARIABLE ? target : target->declaration;
    bool in_assembly = node_within(target, NODE_ASSEMBLY);

    if (target->kind == NODE_TUPLE) {
        assign_all(builder, target->items, value);
    } else if (target->kind != NODE_MEMBER && local(builder, variable)) {
        if (variable->traits & IS_POINTER)
            value = in_assembly ? place_as(builder, target, value, variable->type)
                                : place_at(builder, target, value, "");
        else if (variable_holds_object(variable))
            value = in_assembly ? object_at(builder, variable, value)
                                : reference_to(builder, variable, value);
        else if (value->object || (!in_assembly && !type_bits(variable->type) &&
                                   !g_str_equal(variable->type, "bytes32")))
            value = load(builder, target, value);
        *local(builder, variable) = in_assembly && target->declaration
                                        ? across_assembly(builder, target, OP_SHR, value)
                                        : value;
    } else if (in_assembly && g_str_equal(target->name, "slot")) {
        assign(builder, target->left, value);
    } else if (in_assembly && local(builder, target->left->declaration)) {
        /* The offset or the length of calldata. */
        assign(builder, target->left,
               operation(builder, target->left, OP_WITH,
                         OPERANDS(evaluate(builder, target->left),
                                  string_constant(builder, target, target->name), value)));
    }
}

void reset(struct builder *builder, const struct node *variable)
{
    if (local(builder, variable))
        *local(builder, variable) = variable_holds_object(variable)
                                        ? reference_to(builder, variable, builder->zero)
                                        : builder->zero;
}

/* The compiler finds all the targets first, and then assigns to them from right to left. Before 0.5
 * the counts may differ, and a gap at one end stands for all that is missing. */
void assign_all(struct builder *builder, const GPtrArray *targets, const struct value *tuple)
{
    g_autofree struct target *found = g_new0(struct target, targets->len);
    unsigned skipped = 0;

    if (value_is(tuple, OP_TUPLE) && targets->len && tuple->count > targets->len &&
        ((struct node *)targets->pdata[0])->kind == NODE_EMPTY)
        skipped = tuple->count - targets->len;
    for (unsigned i = 0; i < targets->len; i++) {
        const struct node *target = targets->pdata[i];

        if (target->kind == NODE_VARIABLE || target->kind == NODE_TUPLE)
            assign(builder, target, component(builder, target, tuple, skipped + i));
        else if (target->kind != NODE_EMPTY)
            found[i] = build_target(builder, target);
    }
    for (unsigned i = targets->len; i-- > 0;)
        if (found[i].node)
            assign_to(builder, found[i].node, found[i],
                      component(builder, found[i].node, tuple, skipped + i));
}

static const struct value *assignment(struct builder *builder, const struct node *node)
{
    const struct value *value = evaluate(builder, node->right);

    if (node->left->kind == NODE_TUPLE) {
        assign(builder, node->left, value);
        return value;
    }

    struct target target = build_target(builder, node->left);
    if (node->op)
        value = binary(builder, node, node->op, read_target(builder, target), value);
    if (type_is_in_memory(node->left->type))
        value = reference_to(builder, node->left, value);
    assign_to(builder, node, target, value);
    return value;
}

static const struct value *prefix_or_postfix(struct builder *builder, const struct node *node)
{
    if (node->op == OP_SUB)
        return binary(builder, node, OP_SUB, builder->zero, evaluate(builder, node->left));
    if (!op_assigns(node->op))
        return operation(builder, node, node->op, OPERANDS(evaluate(builder, node->left)));

    struct target target = build_target(builder, node->left);
    const struct value *before = builder->zero, *after = builder->zero;
    if (node->op != OP_DELETE) {
        before = read_target(builder, target);
        after = binary(builder, node, node->op == OP_INCREMENT ? OP_ADD : OP_SUB, before,
                       constant(builder, node, 1));
    }
    assign_to(builder, node, target, after);
    return node->traits & IS_PREFIX ? after : before;
}

const struct value *compose(struct builder *builder, const struct node *node,
                            const GPtrArray *parts)
{
    g_autoptr(GPtrArray) copies = g_ptr_array_new();

    FOR_EACH (const struct value, part, parts)
        g_ptr_array_add(copies, (void *)load(builder, node, part));

    const struct value *whole = operation_on(builder, node, OP_TUPLE, copies);
    for (unsigned i = 0; i < parts->len; i++) {
        const struct value *part = parts->pdata[i];
        const struct node *field =
            node->kind == NODE_CALL ? field_at(node->left->declaration, i) : NULL;

        if (!part->object)
            continue;
        whole = reference_to(builder, node, whole);
        adopt_part(builder, whole,
                   field ? string_constant(builder, field, field->name)
                         : constant(builder, node, i),
                   part);
    }
    return whole;
}

static const struct value *tuple(struct builder *builder, const struct node *node)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    FOR_EACH (const struct node, item, node->items)
        g_ptr_array_add(parts, (void *)evaluate(builder, item));
    return node->traits & IS_ARRAY ? compose(builder, node, parts)
                                   : operation_on(builder, node, OP_TUPLE, parts);
}

static const struct value *slice(struct builder *builder, const struct node *node)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    const struct node *children[] = {node->left, node->right, node->otherwise};

    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        g_ptr_array_add(parts, (void *)evaluate(builder, children[i]));
    return operation_on(builder, node, OP_SLICE, parts);
}

const struct value *refer(struct builder *builder, const struct node *node)
{
    struct integer integer;

    /* The type of a constant expression holds its value, unless the compiler has shortened that to
     * "1157...(70 digits omitted)...9935". */
    if (g_str_has_prefix(node->type, "int_const ") && !strchr(node->type, '.') &&
        integer_parse(node->type + strlen("int_const "), 1, &integer))
        return integer_constant(builder, node, integer);
    if ((node->kind == NODE_UNARY || node->kind == NODE_BINARY) && node->declaration)
        return user_operator(builder, node);

    switch (node->kind) {
    case NODE_EMPTY:
        return builder->zero;
    case NODE_LITERAL:
        return literal(builder, node);
    case NODE_IDENTIFIER:
        return identifier(builder, node);
    case NODE_TYPE_NAME:
        return symbol(builder, node, OP_NONE, node->type);
    case NODE_MEMBER:
        return member(builder, node);
    case NODE_INDEX:
        return element(builder, node);
    case NODE_SLICE:
        return slice(builder, node);
    case NODE_UNARY:
        return prefix_or_postfix(builder, node);
    case NODE_BINARY:
        return infix(builder, node);
    case NODE_ASSIGN:
        return assignment(builder, node);
    case NODE_CONDITIONAL:
        return conditional(builder, node);
    case NODE_TUPLE:
        return tuple(builder, node);
    case NODE_CALL:
        return evaluate_call(builder, node);
    case NODE_OPCODE:
        return evaluate_opcode(builder, node);
    default:
        add_unknown(builder, node);
        return unknown(builder, node);
    }
}

const struct value *evaluate(struct builder *builder, const struct node *node)
{
    const struct value *value = refer(builder, node);
    bool is_reference = strstr(node->type, " storage") || g_str_has_prefix(node->type, "mapping");
    bool names_storage = node->kind == NODE_MEMBER || node->kind == NODE_INDEX ||
                         (node->kind == NODE_IDENTIFIER && !local(builder, node->declaration));

    if (is_place(value) && names_storage && !is_reference && !node_within(node, NODE_ASSEMBLY))
        return load(builder, node, value);
    return value;
}

const struct value *copy(struct builder *builder, const struct node *node)
{
    return load(builder, node, evaluate(builder, node));
}
