#include "analysis/ir/build/call.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/external.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"

#include <string.h>

static GPtrArray *copy_arguments(struct builder *builder, const struct node *node,
                                 const GPtrArray *parameters)
{
    GPtrArray *arguments = evaluate_arguments(builder, node, parameters, NULL);

    for (unsigned i = 0; i < arguments->len; i++)
        arguments->pdata[i] = (void *)load(builder, node, arguments->pdata[i]);
    return arguments;
}

static const struct value *first_argument(struct builder *builder, const struct node *node)
{
    return node->items->len ? copy(builder, node->items->pdata[0]) : builder->zero;
}

static const struct value *call_builtin(struct builder *builder, const struct node *node,
                                        const struct node *callee)
{
    enum op op = callee->op;

    if (op == OP_REQUIRE || op == OP_ASSERT) {
        assume(builder, node, first_argument(builder, node), true);
    } else if (op == OP_REVERT) {
        builder->path.last = NULL;
    } else if (op == OP_SELFDESTRUCT) {
        add_step(builder, STEP_DESTROY, node, first_argument(builder, node));
        leave_for(builder, node, &builder->halted);
    } else if (op_is_hash(op) || op == OP_ECRECOVER || op == OP_BLOCKHASH) {
        const GPtrArray *arguments = copy_arguments(builder, node, NULL);
        struct step *step = add_step(builder, STEP_BUILTIN, node, NULL);
        return step->value = operation_on(builder, node, op, arguments);
    } else {
        return operation_on(builder, node, op, copy_arguments(builder, node, NULL));
    }
    return builder->zero;
}

static const struct value *push_or_pop(struct builder *builder, const struct node *node,
                                       const struct node *callee)
{
    const struct value *array = place_at(builder, node, evaluate(builder, callee->left), "");
    const struct value *item = first_argument(builder, node);
    const struct value *length = select_part(builder, node, array, "length", NULL);
    struct value *before = (struct value *)load(builder, node, length);
    bool pushes = callee->op == OP_PUSH;
    struct value *after = operation_new(builder, node, pushes ? OP_ADD : OP_SUB,
                                        OPERANDS(before, constant(builder, node, 1)));

    before->type = after->type = "uint256";
    store(builder, node, length, value_seal(after));

    const struct value *last = select_part(builder, node->items->len ? node->items->pdata[0] : node,
                                           array, NULL, pushes ? before : after);
    store(builder, node, last, item);
    return pushes && !node->items->len ? last : after;
}

/* Takes {value: x} and the older .value(x) off a callee. */
static const struct node *take_options(struct builder *builder, const struct node *callee,
                                       struct call *call)
{
    for (;;) {
        if (callee->kind == NODE_OPTIONS) {
            for (unsigned i = 0; i < MIN(callee->labels->len, callee->items->len); i++) {
                const struct value *value = evaluate(builder, callee->items->pdata[i]);
                if (g_str_equal(callee->labels->pdata[i], "salt"))
                    call->salt = value;
                if (word_among(callee->labels->pdata[i], "value gas"))
                    *(g_str_equal(callee->labels->pdata[i], "gas") ? &call->gas : &call->ether) =
                        value;
            }
            callee = callee->left;
        } else if (callee->kind == NODE_CALL && callee->left->kind == NODE_MEMBER &&
                   g_str_has_prefix(callee->left->left->type, "function ")) {
            *(g_str_equal(callee->left->name, "gas") ? &call->gas : &call->ether) =
                first_argument(builder, callee);
            callee = callee->left->left;
        } else {
            return callee;
        }
    }
}

static const struct value *call_address(struct builder *builder, const struct node *node,
                                        const struct node *callee, struct call *call)
{
    call->receiver = evaluate(builder, callee->left);
    if (callee->op == OP_SEND || callee->op == OP_TRANSFER) {
        call->kind = callee->op == OP_SEND ? CALL_SEND : CALL_TRANSFER;
        call->ether = first_argument(builder, node);
        return call_external(builder, node, call);
    }

    const GPtrArray *data = copy_arguments(builder, node, NULL);
    call->kind =
        callee->op == OP_CALL || callee->op == OP_STATICCALL ? CALL_LOW_LEVEL : CALL_DELEGATE;
    call->is_static = callee->op == OP_STATICCALL;
    if (data->len)
        call->data = data->len == 1 ? data->pdata[0] : operation_on(builder, node, OP_TUPLE, data);
    return call_external(builder, node, call);
}

static bool type_says(const struct node *callee, const char *word)
{
    const char *returns = strstr(callee->type, " returns (");
    g_autofree char *head =
        returns ? g_strndup(callee->type, returns - callee->type) : g_strdup(callee->type);
    const char *attributes = strrchr(head, ')');

    return attributes && word_among(word, attributes + 1);
}

static const struct value *call_function(struct builder *builder, const struct node *node,
                                         const struct node *callee, struct call *call)
{
    call->kind = CALL_FUNCTION;
    call->is_view =
        type_says(callee, "view") || type_says(callee, "pure") || type_says(callee, "constant");
    call->is_static = call->is_view && builder->contract->ast->version >= 500;
    call->arguments =
        copy_arguments(builder, node, call->function ? call->function->parameters : NULL);
    return call_external(builder, node, call);
}

static const struct value *create(struct builder *builder, const struct node *node,
                                  const struct node *callee, struct call *call)
{
    call->arguments = copy_arguments(builder, node, NULL);
    if (!type_is_address(node->type))
        return operation_on(builder, node, OP_NEW, call->arguments);
    call->kind = CALL_CREATE;
    call->function = callee->left->declaration;
    call->receiver = builder->zero;
    return call_external(builder, node, call);
}

/* The function that an internal call runs: f, super.f, Base.f or Library.f. */
static const struct node *dispatch(const struct builder *builder, const struct node *callee)
{
    const struct node *contract = builder->contract->node;

    if (callee->kind == NODE_IDENTIFIER)
        return node_override(contract, callee->declaration, NULL);
    if (strstr(callee->left->type, "contract super "))
        return node_override(contract, callee->declaration, node_within(callee, NODE_CONTRACT));
    return callee->declaration;
}

static const struct value *call_declared(struct builder *builder, const struct node *node,
                                         const struct node *callee, struct call *call)
{
    const struct node *function = callee->declaration, *owner = function->parent;
    const char *base = callee->left->type;
    bool has_operand = callee->kind == NODE_MEMBER && !g_str_has_prefix(base, "type(") &&
                       !g_str_has_prefix(base, "module ") && !strstr(base, "contract super ");

    if (has_operand && owner && owner->kind == NODE_CONTRACT && !(owner->traits & IS_LIBRARY)) {
        call->name = function->name;
        call->function = function;
        call->receiver_type = base;
        call->receiver = evaluate(builder, callee->left);
        return call_function(builder, node, callee, call);
    }

    GPtrArray *arguments =
        evaluate_arguments(builder, node, function->parameters, has_operand ? callee->left : NULL);
    /* A library's public function runs by delegatecall, and gets copies. */
    if (callee->kind == NODE_MEMBER && owner && owner->traits & IS_LIBRARY &&
        function->traits & IS_EXPOSED)
        arguments = contents_of_all(builder, arguments);
    return call_internal(builder, node, dispatch(builder, callee), arguments);
}

/* A pointer that is one function on one path and another on the other runs either. */
static const struct value *call_choice(struct builder *builder, const struct node *node,
                                       const struct value *pointer, GPtrArray *arguments)
{
    if (pointer->kind != VALUE_PHI)
        return call_internal(builder, node, dispatch(builder, pointer->node), arguments);

    struct path other = branch(builder, node, operation(builder, node, OP_MEMORY, 0, NULL));
    const struct value *first = call_choice(builder, node, pointer->operands[0], arguments);
    swap_path(builder, &other);
    const struct value *second = call_choice(builder, node, pointer->operands[1], arguments);
    return either(builder, node, second, &other, first);
}

static bool is_known_function(const struct value *pointer, unsigned choices)
{
    if (pointer->kind == VALUE_PHI)
        return choices && pointer->step && pointer->step->kind == STEP_JOIN &&
               is_known_function(pointer->operands[0], choices - 1) &&
               is_known_function(pointer->operands[1], choices - 1);
    return value_is(pointer, OP_FUNCTION) && pointer->node->declaration;
}

static const struct value *call_pointer(struct builder *builder, const struct node *node,
                                        const struct node *callee, struct call *call)
{
    const struct value *pointer = evaluate(builder, callee);

    if (type_says(callee, "external")) {
        call->receiver = pointer;
        return call_function(builder, node, callee, call);
    }

    GPtrArray *arguments = evaluate_arguments(builder, node, NULL, NULL);
    if (is_known_function(pointer, CHOICE_LIMIT))
        return call_choice(builder, node, pointer, arguments);
    if (!type_says(callee, "pure") && !type_says(callee, "view"))
        add_unknown(builder, node);
    builder->entry->calls_blindly = true;
    return skip_call(builder, node, arguments, true);
}

/* The members of the language's own types. NULL for any other callee. */
static const struct value *call_member(struct builder *builder, const struct node *node,
                                       const struct node *callee, struct call *call)
{
    const char *base = callee->left->type;

    if (type_is_address(base) && op_is_call(callee->op))
        return call_address(builder, node, callee, call);
    if ((callee->op == OP_PUSH || callee->op == OP_POP) && strstr(base, " storage"))
        return push_or_pop(builder, node, callee);

    if (g_str_has_prefix(base, "type(") && word_among(callee->name, "wrap unwrap"))
        return first_argument(builder, node);
    if (g_str_has_prefix(base, "type(") || word_among(base, "abi block"))
        return call_builtin(builder, node, callee);
    return NULL;
}

const struct value *evaluate_call(struct builder *builder, const struct node *node)
{
    if (node->traits & IS_CONVERSION && node->items->len == 1) {
        const struct value *value = evaluate(builder, node->items->pdata[0]);
        if (is_place(value) || (value->object && type_is_in_memory(node->type)))
            return value;
        return convert(builder, node, contents(builder, value));
    }

    struct call call = {.name = ""};
    const struct node *callee = take_options(builder, node->left, &call);
    const struct node *declaration = callee->declaration;

    if (callee->kind == NODE_NEW)
        return create(builder, node, callee, &call);
    if (!declaration && callee->kind == NODE_IDENTIFIER && callee->op)
        return call_builtin(builder, node, callee);
    if (!declaration && callee->kind == NODE_MEMBER) {
        const struct value *result = call_member(builder, node, callee, &call);
        if (result)
            return result;
    }
    switch (declaration ? declaration->kind : NODE_UNKNOWN) {
    case NODE_EVENT:
        add_step(builder, STEP_EMIT, node,
                 operation_on(builder, node, OP_TUPLE, copy_arguments(builder, node, NULL)));
        return builder->zero;
    case NODE_ERROR:
        return builder->zero;
    case NODE_STRUCT:
        return compose(builder, node, evaluate_arguments(builder, node, declaration->items, NULL));
    case NODE_FUNCTION:
        return call_declared(builder, node, callee, &call);
    case NODE_VARIABLE:
        if (type_is_address(callee->left->type))
            return call_declared(builder, node, callee, &call);
        return call_pointer(builder, node, callee, &call);
    default:
        return call_pointer(builder, node, callee, &call);
    }
}
