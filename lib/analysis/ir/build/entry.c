#include "analysis/ir/build/entry.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/finish.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/state/constant.h"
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

static GPtrArray *symbolic_arguments(struct builder *builder, const struct node *function)
{
    GPtrArray *arguments = arena_list(builder->arena);

    FOR_EACH (const struct node, parameter, function->parameters) {
        struct value *value =
            value_new(builder, VALUE_ARGUMENT, parameter, parameter->name, 0, NULL);

        value->position = arguments->len;
        value_seal(value);
        g_ptr_array_add(arguments, parameter->traits & IS_POINTER
                                       ? (void *)place_of_variable(builder, parameter, parameter)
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
static void activate_constructor(struct builder *builder, struct activation *activations,
                                 unsigned i)
{
    const GPtrArray *bases = builder->contract->node->parameters;
    const struct node *base = bases->pdata[i], *constructor = constructor_of(base);
    const struct node *invocation = NULL;

    for (unsigned derived = 0; derived < i && !invocation; derived++) {
        builder->active = &activations[derived];
        invocation = invocation_of(base, builder->active->frame->function->modifiers);
        if (!invocation)
            invocation = invocation_of(base, ((struct node *)bases->pdata[derived])->modifiers);
    }

    GPtrArray *arguments = invocation    ? evaluate_arguments(builder, invocation, NULL, NULL)
                           : constructor ? symbolic_arguments(builder, constructor)
                                         : arena_list(builder->arena);
    builder->active = activations;
    activate(builder, &activations[i], constructor ? constructor : base,
             invocation ? invocation : builder->entry->function, arguments);
}

static void construct(struct builder *builder, struct activation *activations)
{
    const GPtrArray *bases = builder->contract->node->parameters;

    for (unsigned i = 1; i < bases->len; i++)
        activate_constructor(builder, activations, i);
    for (unsigned i = bases->len; i-- > 0;) {
        builder->active = &activations[i];
        FOR_EACH (const struct node, item, ((struct node *)bases->pdata[i])->items)
            if (item->kind == NODE_VARIABLE && !(item->traits & IS_CONSTANT) &&
                item->right->kind != NODE_EMPTY) {
                const struct value *value = copy(builder, item->right);
                store(builder, item, place_of_variable(builder, item, item), value);
            }
        if (activations[i].frame->function->kind == NODE_FUNCTION)
            run_function(builder, &activations[i], 0);
    }
}

static struct entry *entry_new(struct contract *contract, enum entry_kind kind,
                               const struct node *function)
{
    struct entry *entry = arena_alloc(contract->arena, sizeof *entry);

    entry->kind = kind;
    entry->name = function->kind == NODE_CONTRACT ? "constructor" : function->name;
    entry->contract = contract;
    entry->function = function;
    entry->steps = arena_list(contract->arena);
    entry->values = arena_list(contract->arena);
    entry->frames = arena_list(contract->arena);
    return entry;
}

/* For the constructor, `function` is the contract. */
struct entry *build_entry(struct contract *contract, enum entry_kind kind,
                          const struct node *function, GHashTable *selectors)
{
    if (kind == ENTRY_CONSTRUCTOR && constructor_of(function))
        function = constructor_of(function);

    struct entry *entry = entry_new(contract, kind, function);
    struct builder builder = {
        contract, entry, contract->arena, {NULL, g_ptr_array_new(), g_ptr_array_new()}};
    g_autofree struct activation *activations =
        g_new0(struct activation, contract->node->parameters->len);
    struct activation outside = {arena_alloc(contract->arena, sizeof(struct frame))};

    builder.objects = arena_list(contract->arena);
    builder.pointers = arena_list(contract->arena);
    builder.budget = analysis_budget();
    builder.selectors = selectors;
    builder.active = &outside;
    struct step *start = add_step(&builder, STEP_START, function, NULL);
    builder.active = NULL;
    builder.reply = builder.zero = constant(&builder, function, 0);
    activate(&builder, activations, function, NULL,
             function->kind == NODE_CONTRACT ? arena_list(contract->arena)
                                             : symbolic_arguments(&builder, function));
    start->frame = activations->frame;

    if (kind == ENTRY_CONSTRUCTOR)
        construct(&builder, activations);
    else
        run_function(&builder, activations, 0);
    deactivate(&builder, activations);
    entry->results = builder.path.last ? activations->frame->results : arena_list(contract->arena);
    rejoin(&builder, function, &builder.halted);
    add_step(&builder, STEP_END, function, NULL);
    entry->end = builder.path.last;
    path_clear(&builder.path);
    finish_cfg(entry);
    return entry;
}
