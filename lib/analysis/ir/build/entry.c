#include "analysis/ir/build/entry.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/finish.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "sys/arena.h"

static const struct node *constructor_of(const struct node *contract)
{
    FOR_EACH (const struct node, item, contract->items)
        if (item->traits & IS_CONSTRUCTOR)
            return item;
    return NULL;
}

static GPtrArray *symbolic_arguments(struct tracer *tracer, const struct node *function)
{
    GPtrArray *arguments = pool_list(tracer->pool);

    FOR_EACH (const struct node, parameter, function->parameters) {
        struct value *value =
            value_new(tracer, VALUE_ARGUMENT, parameter, parameter->name, 0, NULL);

        value->number = arguments->len;
        value_seal(value);
        g_ptr_array_add(arguments, parameter->traits & IS_POINTER
                                       ? (void *)place_of_variable(tracer, parameter, parameter)
                                       : value);
    }
    return arguments;
}

static const struct node *invocation_of(const struct node *base, const GPtrArray *invocations)
{
    FOR_EACH (const struct node, invocation, invocations)
        if (invocation->left->declaration == base && invocation->items->len)
            return invocation;
    return NULL;
}

/* A base gets its arguments from a more derived contract or constructor, already active. */
static void activate_constructor(struct tracer *tracer, struct activation *activations, unsigned i)
{
    const GPtrArray *bases = tracer->contract->node->parameters;
    const struct node *base = bases->pdata[i], *constructor = constructor_of(base);
    const struct node *invocation = NULL;

    for (unsigned derived = 0; derived < i && !invocation; derived++) {
        tracer->active = &activations[derived];
        invocation = invocation_of(base, tracer->active->frame->function->modifiers);
        if (!invocation)
            invocation = invocation_of(base, ((struct node *)bases->pdata[derived])->modifiers);
    }

    GPtrArray *arguments = invocation    ? evaluate_arguments(tracer, invocation, NULL, NULL)
                           : constructor ? symbolic_arguments(tracer, constructor)
                                         : pool_list(tracer->pool);
    tracer->active = activations;
    activate(tracer, &activations[i], constructor ? constructor : base,
             invocation ? invocation : tracer->entry->function, arguments);
}

static void construct(struct tracer *tracer, struct activation *activations)
{
    const GPtrArray *bases = tracer->contract->node->parameters;

    for (unsigned i = 1; i < bases->len; i++)
        activate_constructor(tracer, activations, i);
    for (unsigned i = bases->len; i-- > 0;) {
        tracer->active = &activations[i];
        FOR_EACH (const struct node, item, ((struct node *)bases->pdata[i])->items)
            if (item->kind == NODE_VARIABLE && !(item->traits & IS_CONSTANT) &&
                item->right->kind != NODE_EMPTY) {
                const struct value *value = copy(tracer, item->right);
                store(tracer, item, place_of_variable(tracer, item, item), value);
            }
        if (activations[i].frame->function->kind == NODE_FUNCTION)
            run_function(tracer, &activations[i], 0);
    }
}

static struct entry *entry_new(struct contract *contract, enum entry_kind kind,
                               const struct node *function)
{
    struct entry *entry = pool_alloc(contract->pool, sizeof *entry);

    entry->kind = kind;
    entry->name = function->kind == NODE_CONTRACT ? "constructor" : function->name;
    entry->contract = contract;
    entry->function = function;
    entry->steps = pool_list(contract->pool);
    entry->values = pool_list(contract->pool);
    entry->frames = pool_list(contract->pool);
    return entry;
}

/* For the constructor, `function` is the contract. */
struct entry *trace_entry(struct contract *contract, enum entry_kind kind,
                          const struct node *function)
{
    if (kind == ENTRY_CONSTRUCTOR && constructor_of(function))
        function = constructor_of(function);

    struct entry *entry = entry_new(contract, kind, function);
    struct tracer tracer = {
        contract, entry, contract->pool, {NULL, g_ptr_array_new(), g_ptr_array_new()}};
    g_autofree struct activation *activations =
        g_new0(struct activation, contract->node->parameters->len);
    struct activation outside = {pool_alloc(contract->pool, sizeof(struct frame))};

    tracer.objects = pool_list(contract->pool);
    tracer.pointers = pool_list(contract->pool);
    tracer.budget = analysis_budget();
    tracer.active = &outside;
    struct step *start = add_step(&tracer, STEP_START, function, NULL);
    tracer.active = NULL;
    tracer.reply = tracer.zero = constant(&tracer, function, 0);
    activate(&tracer, activations, function, NULL,
             function->kind == NODE_CONTRACT ? pool_list(contract->pool)
                                             : symbolic_arguments(&tracer, function));
    start->frame = activations->frame;

    if (kind == ENTRY_CONSTRUCTOR)
        construct(&tracer, activations);
    else
        run_function(&tracer, activations, 0);
    deactivate(&tracer, activations);
    entry->results = tracer.path.last ? activations->frame->results : pool_list(contract->pool);
    rejoin(&tracer, function, &tracer.halted);
    add_step(&tracer, STEP_END, function, NULL);
    entry->end = tracer.path.last;
    path_clear(&tracer.path);
    finish_cfg(entry);
    return entry;
}
