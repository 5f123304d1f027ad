#include "analysis/ir/build/statement.h"

#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/external.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/loop.h"
#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"

static void execute_if(struct tracer *tracer, const struct node *node)
{
    struct path other = branch(tracer, node->condition, evaluate(tracer, node->condition));

    execute(tracer, node->body);
    swap_path(tracer, &other);
    execute(tracer, node->otherwise);
    swap_path(tracer, &other);
    rejoin(tracer, node, &other);
}

static void execute_switch(struct tracer *tracer, const struct node *node)
{
    const struct value *subject = evaluate(tracer, node->condition);
    struct path done = {0};

    FOR_EACH (const struct node, clause, node->items) {
        const struct value *matches =
            clause->left->kind == NODE_EMPTY
                ? constant(tracer, clause, 1)
                : binary(tracer, clause->left, "==", subject, evaluate(tracer, clause->left));
        struct path rest = branch(tracer, clause, matches);

        execute(tracer, clause->body);
        leave_for(tracer, node, &done);
        rejoin(tracer, node, &rest);
    }
    rejoin(tracer, node, &done);
}

/* The first clause takes the replies; the others catch a failure, each for some reason. */
static void execute_try(struct tracer *tracer, const struct node *node)
{
    const struct value *replies = evaluate(tracer, node->left);
    struct step *call = tracer->path.last;
    bool is_call = call && call->kind == STEP_CALL;
    const struct value *condition = is_call ? success_of(tracer, call) : unknown(tracer, node);
    struct path done = {0};

    FOR_EACH (const struct node, clause, node->items) {
        bool is_last = clause == node->items->pdata[node->items->len - 1];
        struct path rest =
            branch(tracer, node->left, is_last ? constant(tracer, node, 1) : condition);

        if (clause->parameters->len == 1)
            assign(tracer, clause->parameters->pdata[0], replies);
        else
            assign_all(tracer, clause->parameters, replies);
        execute(tracer, clause->body);
        leave_for(tracer, node, &done);
        rejoin(tracer, node, &rest);
        replies = condition = operation(tracer, clause, "memory", 0, NULL);
    }
    rejoin(tracer, node, &done);
}

static void close_loop(struct tracer *tracer, struct step *head, const GArray *carried)
{
    struct step *last = tracer->path.last;

    if (!last || last == head)
        return;
    last->after[last->after[0] != NULL] = head;
    head->before[1] = last;
    carry_around(tracer, carried);
}

static void test_loop(struct tracer *tracer, const struct node *node, struct step *head)
{
    if (node->condition->kind == NODE_EMPTY)
        return;
    head->value = evaluate(tracer, node->condition);

    struct path finished = branch(tracer, node->condition, head->value);
    swap_path(tracer, &finished);
    leave_for(tracer, node, tracer->active->broke);
    rejoin(tracer, node, &finished);
}

static void execute_loop(struct tracer *tracer, const struct node *node)
{
    struct activation *active = tracer->active;
    struct path broke = {0}, continued = {0};
    struct path *outer_broke = active->broke, *outer_continued = active->continued;

    execute(tracer, node->left);
    struct step *head = add_step(tracer, STEP_LOOP, node, NULL);
    g_autoptr(GArray) carried = carry_into_loop(tracer, node);

    tracer->loop = head;
    active->broke = &broke;
    active->continued = &continued;
    if (node->kind == NODE_LOOP)
        test_loop(tracer, node, head);
    execute(tracer, node->body);
    rejoin(tracer, node, &continued);
    execute(tracer, node->right);
    if (node->kind == NODE_DO_WHILE)
        test_loop(tracer, node, head);
    close_loop(tracer, head, carried);

    tracer->path.last = NULL;
    tracer->loop = head->loop;
    active->broke = outer_broke;
    active->continued = outer_continued;
    rejoin(tracer, node, &continued);
    rejoin(tracer, node, &broke);
}

static void declare(struct tracer *tracer, const struct node *node)
{
    if (node->right->kind == NODE_EMPTY) {
        FOR_EACH (const struct node, variable, node->items)
            reset(tracer, variable);
    } else if (node->items->len == 1) {
        assign(tracer, node->items->pdata[0], evaluate(tracer, node->right));
    } else {
        assign_all(tracer, node->items, evaluate(tracer, node->right));
    }
}

static void execute_return(struct tracer *tracer, const struct node *node)
{
    const GPtrArray *returns = tracer->active->frame->function->returns;

    if (node->left->kind != NODE_EMPTY) {
        const struct value *value = evaluate(tracer, node->left);

        if (returns->len == 1)
            assign(tracer, returns->pdata[0], value);
        else
            assign_all(tracer, returns, value);
    }
    leave_for(tracer, node, &tracer->active->returned);
}

static void execute_unknown(struct tracer *tracer, const struct node *node)
{
    add_unknown(tracer, node);
    FOR_EACH (const struct node, variable, tracer->active->frame->function->items)
        if (local(tracer, variable)) {
            blur_object(tracer, node, *local(tracer, variable), unknown(tracer, node));
            assign(tracer, variable, unknown(tracer, node));
        }
}

void execute(struct tracer *tracer, const struct node *node)
{
    struct activation *active = tracer->active;

    if (!tracer->path.last || node->kind == NODE_EMPTY)
        return;
    /* Inlining stops first, which leaves room to finish the functions that have begun. */
    if (!within_limit(tracer,
                      ++tracer->effort <= tracer->budget.steps + tracer->budget.steps / 4)) {
        if (tracer->path.last->kind != STEP_UNKNOWN)
            execute_unknown(tracer, node);
        return;
    }

    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_UNCHECKED:
        FOR_EACH (const struct node, statement, node->items)
            execute(tracer, statement);
        break;
    case NODE_ASSEMBLY:
        execute(tracer, node->body);
        break;
    case NODE_IF:
        execute_if(tracer, node);
        break;
    case NODE_SWITCH:
        execute_switch(tracer, node);
        break;
    case NODE_TRY:
        execute_try(tracer, node);
        break;
    case NODE_LOOP:
    case NODE_DO_WHILE:
        execute_loop(tracer, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        if (active->broke)
            leave_for(tracer, node, node->kind == NODE_BREAK ? active->broke : active->continued);
        break;
    case NODE_RETURN:
        execute_return(tracer, node);
        break;
    case NODE_REVERT:
        tracer->path.last = NULL;
        break;
    case NODE_PLACEHOLDER:
        if (active->modified)
            run_function(tracer, active->modified, active->next_modifier);
        break;
    case NODE_DECLARE:
        declare(tracer, node);
        break;
    case NODE_EVALUATE:
        evaluate(tracer, node->left);
        break;
    case NODE_FUNCTION:
        break;
    default:
        execute_unknown(tracer, node);
    }
}
