#include "analysis/ir/build/inline.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/loop.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/build/statement.h"
#include "sys/arena.h"

#include <string.h>

static void resize_stack(struct builder *builder, unsigned height)
{
    g_ptr_array_set_size(builder->path.locals, (int)MIN(height, builder->path.locals->len));
    while (builder->path.locals->len < height)
        g_ptr_array_add(builder->path.locals, (void *)builder->zero);
}

GPtrArray *contents_of_all(struct builder *builder, const GPtrArray *values)
{
    GPtrArray *all = arena_list(builder->arena);

    FOR_EACH (const struct value, value, values)
        g_ptr_array_add(all, (void *)contents(builder, value));
    return all;
}

void activate(struct builder *builder, struct activation *activation, const struct node *function,
              const struct node *site, GPtrArray *arguments)
{
    struct frame *frame = arena_alloc(builder->arena, sizeof *frame);
    const struct frame *caller = builder->active ? builder->active->frame : NULL;

    *frame = (struct frame){function,
                            caller,
                            site,
                            contents_of_all(builder, arguments),
                            arena_list(builder->arena),
                            caller ? caller->depth + 1 : 0};
    *activation = (struct activation){frame, builder->path.locals->len};
    g_ptr_array_add(builder->entry->frames, frame);
    builder->effort++;
    builder->active = activation;
    if (function->kind == NODE_CONTRACT)
        return;
    resize_stack(builder, activation->base + function->items->len);
    for (unsigned i = 0; i < MIN(arguments->len, function->parameters->len); i++)
        assign(builder, function->parameters->pdata[i], arguments->pdata[i]);
    FOR_EACH (const struct node, result, function->returns)
        reset(builder, result);
}

void deactivate(struct builder *builder, struct activation *activation)
{
    builder->active = activation;
    activation->results = arena_list(builder->arena);
    FOR_EACH (const struct node, result, activation->frame->function->returns)
        if (local(builder, result))
            g_ptr_array_add(activation->results, (void *)*local(builder, result));
    activation->frame->results = contents_of_all(builder, activation->results);
    resize_stack(builder, activation->base);
}

static void run_body(struct builder *builder, struct activation *activation)
{
    const struct node *body = activation->frame->function->body;

    if (body->kind == NODE_EMPTY)
        add_unknown(builder, activation->frame->site ? activation->frame->site : body);
    execute(builder, body);
    rejoin(builder, body, &activation->returned);
}

void run_function(struct builder *builder, struct activation *function, unsigned first_modifier)
{
    const GPtrArray *invocations = function->frame->function->modifiers;
    struct activation *outer = builder->active;

    builder->active = function;
    for (unsigned i = first_modifier; i < invocations->len; i++) {
        const struct node *invocation = invocations->pdata[i];
        const struct node *declared = invocation->left->declaration;
        struct activation modifier;

        if (!declared)
            add_unknown(builder, invocation);
        if (!declared || declared->kind != NODE_MODIFIER)
            continue;
        if (!strchr(invocation->left->name, '.'))
            declared = node_override(builder->contract->node, declared, NULL);
        activate(builder, &modifier, declared, invocation,
                 evaluate_arguments(builder, invocation, declared->parameters, NULL));
        modifier.modified = function;
        modifier.next_modifier = i + 1;
        if (declared->body->kind == NODE_EMPTY) {
            add_unknown(builder, invocation);
            run_function(builder, function, i + 1);
        } else {
            run_body(builder, &modifier);
        }
        deactivate(builder, &modifier);
        builder->active = outer;
        return;
    }
    run_body(builder, function);
    builder->active = outer;
}

static const struct node *argument_named(const struct node *call, const char *name)
{
    for (unsigned i = 0; i < MIN(call->labels->len, call->items->len); i++)
        if (g_str_equal(call->labels->pdata[i], name))
            return call->items->pdata[i];
    return NULL;
}

GPtrArray *evaluate_arguments(struct builder *builder, const struct node *call,
                              const GPtrArray *parameters, const struct node *attached)
{
    GPtrArray *arguments = arena_list(builder->arena);

    if (attached)
        g_ptr_array_add(arguments, (void *)evaluate(builder, attached));
    if (call->labels->len && parameters && parameters->len) {
        FOR_EACH (const struct node, parameter, parameters)
            if (argument_named(call, parameter->name))
                g_ptr_array_add(arguments,
                                (void *)evaluate(builder, argument_named(call, parameter->name)));
    } else {
        FOR_EACH (const struct node, argument, call->items)
            g_ptr_array_add(arguments, (void *)evaluate(builder, argument));
    }
    return arguments;
}

static bool can_inline(struct builder *builder, const struct node *function)
{
    unsigned runs = 0, depth = builder->active->frame->depth;

    for (const struct frame *frame = builder->active->frame; frame; frame = frame->caller)
        runs += frame->function == function;
    return function->body->kind != NODE_EMPTY && !runs &&
           within_limit(builder,
                        depth < builder->budget.depth && builder->effort < builder->budget.steps);
}

const struct value *skip_call(struct builder *builder, const struct node *site,
                              const GPtrArray *arguments, bool writes_memory)
{
    GPtrArray *operands = contents_of_all(builder, arguments);

    g_ptr_array_add(operands, (void *)unknown(builder, site));

    const struct value *result = operation_on(builder, site, OP_SKIPPED, operands);
    FOR_EACH (const struct value, argument, arguments)
        if (writes_memory)
            blur_object(builder, site, argument, result);
    return result;
}

/* A skipped call leaves an unknown step, unless the function only computes a result. */
static const struct value *call_unseen(struct builder *builder, const struct node *site,
                                       const struct node *function, const GPtrArray *arguments)
{
    if (!(function->traits & IS_PURE) && !(function->traits & IS_VIEW && function->returns->len))
        add_unknown(builder, site);
    return skip_call(builder, site, arguments,
                     builder->path.last &&
                         (function->body->kind == NODE_EMPTY || builder->entry->is_cut ||
                          may_write_memory(builder, function)));
}

const struct value *call_internal(struct builder *builder, const struct node *site,
                                  const struct node *function, GPtrArray *arguments)
{
    struct activation *caller = builder->active, callee;

    if (!builder->path.last || function->kind != NODE_FUNCTION || !can_inline(builder, function))
        return call_unseen(builder, site, function, arguments);
    activate(builder, &callee, function, site, arguments);
    run_function(builder, &callee, 0);
    deactivate(builder, &callee);
    builder->active = caller;

    const GPtrArray *results = callee.results;
    return results->len == 1 ? results->pdata[0] : operation_on(builder, site, OP_TUPLE, results);
}
