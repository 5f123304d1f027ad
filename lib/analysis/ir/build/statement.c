#include "analysis/ir/build/statement.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/external.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/loop.h"
#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"

static void execute_if(struct builder *builder, const struct node *node)
{
    struct path other = branch(builder, node->condition, evaluate(builder, node->condition));

    execute(builder, node->body);
    swap_path(builder, &other);
    execute(builder, node->otherwise);
    swap_path(builder, &other);
    rejoin(builder, node, &other);
}

static void execute_switch(struct builder *builder, const struct node *node)
{
    const struct value *subject = evaluate(builder, node->condition);
    struct path done = {0};

    FOR_EACH (const struct node, clause, node->items) {
        const struct value *matches =
            clause->left->kind == NODE_EMPTY
                ? constant(builder, clause, 1)
                : binary(builder, clause->left, OP_EQ, subject, evaluate(builder, clause->left));
        struct path rest = branch(builder, clause, matches);

        execute(builder, clause->body);
        leave_for(builder, node, &done);
        rejoin(builder, node, &rest);
    }
    rejoin(builder, node, &done);
}

/* The first clause takes the replies; the others catch a failure, each for some reason. */
static void execute_try(struct builder *builder, const struct node *node)
{
    const struct value *replies = evaluate(builder, node->left);
    struct step *call = builder->path.last;
    bool is_call = call && call->kind == STEP_CALL;
    const struct value *condition = is_call ? success_of(builder, call) : unknown(builder, node);
    struct path done = {0};

    FOR_EACH (const struct node, clause, node->items) {
        bool is_last = clause == node->items->pdata[node->items->len - 1];
        struct path rest =
            branch(builder, node->left, is_last ? constant(builder, node, 1) : condition);

        if (clause->parameters->len == 1)
            assign(builder, clause->parameters->pdata[0], replies);
        else
            assign_all(builder, clause->parameters, replies);
        execute(builder, clause->body);
        leave_for(builder, node, &done);
        rejoin(builder, node, &rest);
        replies = condition = operation(builder, clause, OP_MEMORY, 0, NULL);
    }
    rejoin(builder, node, &done);
}

/* Adds the back edge, unless no path gets to the end of the body. */
static void close_loop(struct builder *builder, struct step *head, const GArray *carried)
{
    struct step *last = builder->path.last;

    if (!last || last == head)
        return;
    last->successors[last->successors[0] != NULL] = head;
    head->predecessors[1] = last;
    carry_around(builder, carried);
}

static void test_loop(struct builder *builder, const struct node *node, struct step *head)
{
    if (node->condition->kind == NODE_EMPTY)
        return;
    head->value = evaluate(builder, node->condition);

    struct path finished = branch(builder, node->condition, head->value);
    swap_path(builder, &finished);
    leave_for(builder, node, builder->active->broke);
    rejoin(builder, node, &finished);
}

static void execute_loop(struct builder *builder, const struct node *node)
{
    struct activation *active = builder->active;
    struct path broke = {0}, continued = {0};
    struct path *outer_broke = active->broke, *outer_continued = active->continued;

    execute(builder, node->left);
    struct step *head = add_step(builder, STEP_LOOP, node, NULL);
    g_autoptr(GArray) carried = carry_into_loop(builder, node);

    builder->loop = head;
    active->broke = &broke;
    active->continued = &continued;
    if (node->kind == NODE_LOOP)
        test_loop(builder, node, head);
    execute(builder, node->body);
    rejoin(builder, node, &continued);
    execute(builder, node->right);
    if (node->kind == NODE_DO_WHILE)
        test_loop(builder, node, head);
    close_loop(builder, head, carried);

    builder->path.last = NULL;
    builder->loop = head->loop;
    active->broke = outer_broke;
    active->continued = outer_continued;
    rejoin(builder, node, &continued);
    rejoin(builder, node, &broke);
}

static void declare(struct builder *builder, const struct node *node)
{
    if (node->right->kind == NODE_EMPTY) {
        FOR_EACH (const struct node, variable, node->items)
            reset(builder, variable);
    } else if (node->items->len == 1) {
        assign(builder, node->items->pdata[0], evaluate(builder, node->right));
    } else {
        assign_all(builder, node->items, evaluate(builder, node->right));
    }
}

static void execute_return(struct builder *builder, const struct node *node)
{
    const GPtrArray *returns = builder->active->frame->function->returns;

    if (node->left->kind != NODE_EMPTY) {
        const struct value *value = evaluate(builder, node->left);

        if (returns->len == 1)
            assign(builder, returns->pdata[0], value);
        else
            assign_all(builder, returns, value);
    }
    leave_for(builder, node, &builder->active->returned);
}

/* Code that is not lowered may have changed any variable of its function. */
static void execute_unknown(struct builder *builder, const struct node *node)
{
    add_unknown(builder, node);
    FOR_EACH (const struct node, variable, builder->active->frame->function->items)
        if (local(builder, variable)) {
            blur_object(builder, node, *local(builder, variable), unknown(builder, node));
            assign(builder, variable, unknown(builder, node));
        }
}

void execute(struct builder *builder, const struct node *node)
{
    struct activation *active = builder->active;

    if (!builder->path.last || node->kind == NODE_EMPTY)
        return;
    /* Inlining stops first, which leaves room to finish the functions that have begun. */
    if (!within_limit(builder,
                      ++builder->effort <= builder->budget.steps + builder->budget.steps / 4)) {
        if (builder->path.last->kind != STEP_UNKNOWN)
            execute_unknown(builder, node);
        return;
    }

    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_UNCHECKED:
        FOR_EACH (const struct node, statement, node->items)
            execute(builder, statement);
        break;
    case NODE_ASSEMBLY:
        execute(builder, node->body);
        break;
    case NODE_IF:
        execute_if(builder, node);
        break;
    case NODE_SWITCH:
        execute_switch(builder, node);
        break;
    case NODE_TRY:
        execute_try(builder, node);
        break;
    case NODE_LOOP:
    case NODE_DO_WHILE:
        execute_loop(builder, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        if (active->broke)
            leave_for(builder, node, node->kind == NODE_BREAK ? active->broke : active->continued);
        break;
    case NODE_RETURN:
        execute_return(builder, node);
        break;
    case NODE_REVERT:
        builder->path.last = NULL;
        break;
    case NODE_PLACEHOLDER:
        if (active->modified)
            run_function(builder, active->modified, active->next_modifier);
        break;
    case NODE_DECLARE:
        declare(builder, node);
        break;
    case NODE_EVALUATE:
        evaluate(builder, node->left);
        break;
    case NODE_FUNCTION:
        break;
    default:
        within_limit(builder, !(node->traits & IS_TOO_DEEP));
        execute_unknown(builder, node);
    }
}
