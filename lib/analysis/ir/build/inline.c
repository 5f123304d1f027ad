#include "analysis/ir/build/inline.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/loop.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/build/statement.h"
#include "sys/arena.h"

#include <string.h>

static void resize_stack(struct tracer *tracer, unsigned height)
{
    g_ptr_array_set_size(tracer->path.locals, (int)MIN(height, tracer->path.locals->len));
    while (tracer->path.locals->len < height)
        g_ptr_array_add(tracer->path.locals, (void *)tracer->zero);
}

GPtrArray *contents_of_all(struct tracer *tracer, const GPtrArray *values)
{
    GPtrArray *all = pool_list(tracer->pool);

    FOR_EACH (const struct value, value, values)
        g_ptr_array_add(all, (void *)contents(tracer, value));
    return all;
}

void activate(struct tracer *tracer, struct activation *activation, const struct node *function,
              const struct node *site, GPtrArray *arguments)
{
    struct frame *frame = pool_alloc(tracer->pool, sizeof *frame);
    const struct frame *caller = tracer->active ? tracer->active->frame : NULL;

    *frame = (struct frame){function,
                            caller,
                            site,
                            contents_of_all(tracer, arguments),
                            pool_list(tracer->pool),
                            caller ? caller->depth + 1 : 0};
    *activation = (struct activation){frame, tracer->path.locals->len};
    g_ptr_array_add(tracer->entry->frames, frame);
    tracer->effort++;
    tracer->active = activation;
    if (function->kind == NODE_CONTRACT)
        return;
    resize_stack(tracer, activation->base + function->items->len);
    for (unsigned i = 0; i < MIN(arguments->len, function->parameters->len); i++)
        assign(tracer, function->parameters->pdata[i], arguments->pdata[i]);
    FOR_EACH (const struct node, result, function->returns)
        reset(tracer, result);
}

/* Keeps its results in the frame. The caller restores tracer->active. */
void deactivate(struct tracer *tracer, struct activation *activation)
{
    tracer->active = activation;
    activation->results = pool_list(tracer->pool);
    FOR_EACH (const struct node, result, activation->frame->function->returns)
        if (local(tracer, result))
            g_ptr_array_add(activation->results, (void *)*local(tracer, result));
    activation->frame->results = contents_of_all(tracer, activation->results);
    resize_stack(tracer, activation->base);
}

static void run_body(struct tracer *tracer, struct activation *activation)
{
    const struct node *body = activation->frame->function->body;

    if (body->kind == NODE_EMPTY)
        add_unknown(tracer, activation->frame->site ? activation->frame->site : body);
    execute(tracer, body);
    rejoin(tracer, body, &activation->returned);
}

/* Runs a function from one of its modifiers on: each placeholder comes back for the rest. */
void run_function(struct tracer *tracer, struct activation *function, unsigned first_modifier)
{
    const GPtrArray *invocations = function->frame->function->modifiers;
    struct activation *outer = tracer->active;

    tracer->active = function;
    for (unsigned i = first_modifier; i < invocations->len; i++) {
        const struct node *invocation = invocations->pdata[i];
        const struct node *declared = invocation->left->declaration;
        struct activation modifier;

        if (!declared)
            add_unknown(tracer, invocation);
        if (!declared || declared->kind != NODE_MODIFIER)
            continue;
        if (!strchr(invocation->left->name, '.'))
            declared = node_override(tracer->contract->node, declared, NULL);
        activate(tracer, &modifier, declared, invocation,
                 evaluate_arguments(tracer, invocation, declared->parameters, NULL));
        modifier.modified = function;
        modifier.next_modifier = i + 1;
        if (declared->body->kind == NODE_EMPTY) {
            add_unknown(tracer, invocation);
            run_function(tracer, function, i + 1);
        } else {
            run_body(tracer, &modifier);
        }
        deactivate(tracer, &modifier);
        tracer->active = outer;
        return;
    }
    run_body(tracer, function);
    tracer->active = outer;
}

static const struct node *argument_named(const struct node *call, const char *name)
{
    for (unsigned i = 0; i < MIN(call->labels->len, call->items->len); i++)
        if (g_str_equal(call->labels->pdata[i], name))
            return call->items->pdata[i];
    return NULL;
}

/* In the order of the parameters. `attached` is x in x.f(y), where f comes from `using`. */
GPtrArray *evaluate_arguments(struct tracer *tracer, const struct node *call,
                              const GPtrArray *parameters, const struct node *attached)
{
    GPtrArray *arguments = pool_list(tracer->pool);

    if (attached)
        g_ptr_array_add(arguments, (void *)evaluate(tracer, attached));
    if (call->labels->len && parameters && parameters->len) {
        FOR_EACH (const struct node, parameter, parameters)
            if (argument_named(call, parameter->name))
                g_ptr_array_add(arguments,
                                (void *)evaluate(tracer, argument_named(call, parameter->name)));
    } else {
        FOR_EACH (const struct node, argument, call->items)
            g_ptr_array_add(arguments, (void *)evaluate(tracer, argument));
    }
    return arguments;
}

static bool can_inline(struct tracer *tracer, const struct node *function)
{
    unsigned runs = 0, depth = tracer->active->frame->depth;

    for (const struct frame *frame = tracer->active->frame; frame; frame = frame->caller)
        runs += frame->function == function;
    return function->body->kind != NODE_EMPTY && !runs &&
           within_limit(tracer,
                        depth < tracer->budget.depth && tracer->effort < tracer->budget.steps);
}

/* The result of code that is not followed, which may also change the objects that it is given. */
const struct value *skip_call(struct tracer *tracer, const struct node *site,
                              const GPtrArray *arguments, bool writes_memory)
{
    GPtrArray *operands = contents_of_all(tracer, arguments);

    g_ptr_array_add(operands, (void *)unknown(tracer, site));

    const struct value *result = operation_on(tracer, site, "call", operands);
    FOR_EACH (const struct value, argument, arguments)
        if (writes_memory)
            blur_object(tracer, site, argument, result);
    return result;
}

/* A function that only computes is no unknown step. */
static const struct value *call_unseen(struct tracer *tracer, const struct node *site,
                                       const struct node *function, const GPtrArray *arguments)
{
    if (!(function->traits & IS_PURE) && !(function->traits & IS_VIEW && function->returns->len))
        add_unknown(tracer, site);
    return skip_call(tracer, site, arguments,
                     tracer->path.last &&
                         (function->body->kind == NODE_EMPTY || tracer->entry->is_cut ||
                          may_write_memory(tracer, function)));
}

const struct value *call_internal(struct tracer *tracer, const struct node *site,
                                  const struct node *function, GPtrArray *arguments)
{
    struct activation *caller = tracer->active, callee;

    if (!tracer->path.last || function->kind != NODE_FUNCTION || !can_inline(tracer, function))
        return call_unseen(tracer, site, function, arguments);
    activate(tracer, &callee, function, site, arguments);
    run_function(tracer, &callee, 0);
    deactivate(tracer, &callee);
    tracer->active = caller;

    const GPtrArray *results = callee.results;
    return results->len == 1 ? results->pdata[0] : operation_on(tracer, site, "tuple", results);
}
