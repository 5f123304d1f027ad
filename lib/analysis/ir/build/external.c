#include "analysis/ir/build/external.h"

#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <string.h>

static const char *name_of_number(const struct builder *builder, const struct value *value)
{
    const char *written = value->node->name;

    if (!g_str_has_prefix(written, "0x"))
        return NULL;

    g_autofree char *digits = g_ascii_strdown(written + 2, (gssize)strnlen(written + 2, 8));
    return g_hash_table_lookup(builder->selectors, digits);
}

/* The function that a selector, a signature or a reference names, or NULL. */
static const char *name_of_selector(struct builder *builder, const struct value *value)
{
    while (value->count &&
           (value->op == OP_CAST || value->op == OP_KECCAK256 || value->op == OP_SHL))
        value = value->operands[0];
    if (value_is(value, OP_FUNCTION))
        return value->node->name;
    if (value_is(value, OP_SELECTOR))
        return value->name + strlen("selector ");
    if (value->kind != VALUE_CONSTANT)
        return NULL;
    if (value_is_string(value) && strchr(value->name, '('))
        return arena_text(builder->arena, value->name, strcspn(value->name, "("));
    return name_of_number(builder, value);
}

static bool is_encoding(const struct value *value, const void *unused)
{
    (void)unused;
    return value->count && (value->op == OP_ENCODE_WITH_SELECTOR ||
                            value->op == OP_ENCODE_WITH_SIGNATURE || value->op == OP_ENCODE_CALL);
}

/* In assembly, the selector may be stored before the arguments or after them. */
static void decode(struct builder *builder, struct call *call)
{
    const struct value *data = call->data;

    if (value_is(data, OP_MEMORY) && value_find(data, is_encoding, NULL))
        data = value_find(data, is_encoding, NULL);

    bool is_list = is_encoding(data, NULL) || value_is(data, OP_TUPLE) || value_is(data, OP_MEMORY);
    const struct value *const *parts = is_list ? data->operands : &call->data;
    unsigned count = is_list ? data->count : 1;
    for (unsigned i = 0; i < count; i++) {
        const char *name = *call->name ? NULL : name_of_selector(builder, parts[i]);
        const struct value *part = parts[i];

        if (value_is(part, OP_SHL) && value_is_number(part->operands[1], 96))
            part = part->operands[0]; /* an address, stored from its first byte */

        if (name)
            call->name = name;
        else if (value_is(data, OP_ENCODE_CALL) && value_is(part, OP_TUPLE))
            for (unsigned j = 0; j < part->count; j++)
                g_ptr_array_add(call->arguments, (void *)part->operands[j]);
        else
            g_ptr_array_add(call->arguments, (void *)part);
    }
    if (!*call->name)
        g_ptr_array_set_size(call->arguments, 0);
}

static struct value *outcome(struct builder *builder, const struct step *step, enum value_kind kind)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_copy(step->call->arguments, NULL, NULL);

    g_ptr_array_insert(operands, 0, (void *)step->call->receiver);
    return value_new(builder, kind, step->node, step->call->name, operands->len,
                     (const struct value *const *)operands->pdata);
}

const struct value *success_of(struct builder *builder, struct step *call)
{
    struct value *success = outcome(builder, call, VALUE_SUCCESS);

    success->type = "bool";
    return ((struct call *)call->call)->success = value_seal(success);
}

static void add_reply(struct builder *builder, const struct step *step, const char *type)
{
    struct value *reply = outcome(builder, step, VALUE_REPLY);

    reply->type = type;
    reply->position = step->call->replies->len;
    g_ptr_array_add(step->call->replies, (void *)value_seal(reply));
}

/* One for each type in "tuple(uint112,uint112,uint32)", or else one in all. */
static void add_replies(struct builder *builder, const struct step *step, const char *type)
{
    if (!g_str_has_prefix(type, "tuple(")) {
        add_reply(builder, step, type);
        return;
    }

    const char *start = type + strlen("tuple(");
    int depth = 0;
    for (const char *at = start; *at && depth >= 0; at++) {
        depth += (*at == '(') - (*at == ')');
        if ((depth < 0 || (depth == 0 && *at == ',')) && at > start) {
            add_reply(builder, step, arena_text(builder->arena, start, at - start));
            start = at + 1;
        }
    }
}

/* Gives what the call evaluates to. */
const struct value *call_external(struct builder *builder, const struct node *node,
                                  const struct call *sketch)
{
    struct call *call = arena_alloc(builder->arena, sizeof *call);
    struct step *step = add_step(builder, STEP_CALL, node, NULL);

    *call = *sketch;
    call->replies = arena_list(builder->arena);
    if (!call->arguments)
        call->arguments = arena_list(builder->arena);
    if (value_is_number(call->ether, 0))
        call->ether = NULL;
    if (call->data && call->kind != CALL_CREATE)
        decode(builder, call);
    step->call = call;

    if (call->kind == CALL_TRANSFER)
        return builder->zero;
    if (call->kind == CALL_SEND)
        return success_of(builder, step);
    if (call->kind == CALL_FUNCTION || call->kind == CALL_CREATE) {
        add_replies(builder, step, node->type);
        return call->replies->len == 1 ? call->replies->pdata[0]
                                       : operation_on(builder, node, OP_TUPLE, call->replies);
    }
    add_reply(builder, step, "bytes memory");
    builder->reply = call->replies->pdata[0];
    if (!g_str_has_prefix(node->type, "tuple("))
        return success_of(builder, step);
    return operation(builder, node, OP_TUPLE,
                     OPERANDS(success_of(builder, step), call->replies->pdata[0]));
}
