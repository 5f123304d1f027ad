/* A loop that means to skip one item, and either skips all the rest or never gets past it. These
 * are slips of spelling, so the rule reads the syntax tree. */
#include "analysis/ir/cfg.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"

static const struct node *last_of(const struct node *statement)
{
    while ((statement->kind == NODE_BLOCK || statement->kind == NODE_UNCHECKED) &&
           statement->items->len)
        statement = statement->items->pdata[statement->items->len - 1];
    return statement;
}

/* The variable that `i++` or `i += 1` steps on; or NULL. */
static const struct node *counter_in(const struct node *expression)
{
    bool counts = (expression->kind == NODE_UNARY && expression->op == OP_INCREMENT) ||
                  (expression->kind == NODE_ASSIGN && expression->op == OP_ADD);

    return counts && expression->left->kind == NODE_IDENTIFIER ? expression->left->declaration
                                                               : NULL;
}

struct search {
    const struct node *variable;
    bool is_found;
};

static bool look_for_mention(const struct node *node, void *context)
{
    struct search *search = context;

    search->is_found |= node->declaration == search->variable;
    return !search->is_found;
}

static bool mentions(const struct node *node, const struct node *variable)
{
    struct search search = {variable};

    node_walk(node, look_for_mention, &search);
    return search.is_found;
}

/* The jump in `if (...) continue;` or `if (...) return;`, where nothing else is done. */
static const struct node *bare_jump(const struct node *statement, enum node_kind kind)
{
    const struct node *body = statement->body;

    if (statement->kind != NODE_IF || (body->kind == NODE_BLOCK && body->items->len != 1))
        return NULL;
    return last_of(body)->kind == kind && last_of(body)->left->kind == NODE_EMPTY ? last_of(body)
                                                                                  : NULL;
}

struct progress {
    const struct node *jump;
    bool is_made;
};

static bool look_for_progress(const struct node *node, void *context)
{
    struct progress *progress = context;

    if (node->start < progress->jump->start)
        progress->is_made |=
            node->kind == NODE_ASSIGN ||
            (node->kind == NODE_UNARY && (node->op == OP_INCREMENT || node->op == OP_DECREMENT));
    return !progress->is_made;
}

/* The step's own node, or the call that leads to it from the function of that frame. */
static const struct node *site_in(const struct step *step, const struct frame *outer)
{
    const struct node *site = step->node;

    for (const struct frame *frame = step->frame; frame != outer && frame->caller;
         frame = frame->caller)
        site = frame->site;
    return site;
}

/* A round that changes anything before it jumps may meet another item the next time. */
static bool makes_progress(const struct step *head, const struct node *jump)
{
    struct progress progress = {jump};

    FOR_EACH (const struct step, step, head->entry->steps)
        if (step_in_loop(step, head) && step_is_effect(step) &&
            site_in(step, head->frame)->start < jump->start)
            return true;
    node_walk(head->node->condition, look_for_progress, &progress);
    node_walk(head->node->body, look_for_progress, &progress);
    return progress.is_made;
}

static void check_continue(struct audit *audit, const struct step *head)
{
    const struct node *loop = head->node, *last = last_of(loop->body);
    const struct node *counter = last->kind == NODE_EVALUATE ? counter_in(last->left) : NULL;

    if (!counter || loop->right->kind != NODE_EMPTY || !mentions(loop->condition, counter))
        return;
    FOR_EACH (const struct node, statement, loop->body->items) {
        const struct node *jump = bare_jump(statement, NODE_CONTINUE);
        if (!jump || makes_progress(head, jump))
            continue;

        cJSON *finding = audit_report(audit, "endless-loop", head, jump,
                                      "`continue` jumps over the step of `%s`, so the loop meets "
                                      "the same item again until the gas runs out.",
                                      counter->name);
        audit_evidence_at(finding, last, "this step is skipped");
    }
}

static const struct step *effect_within(const struct step *head)
{
    FOR_EACH (const struct step, step, head->entry->steps)
        if (step_in_loop(step, head) && step_is_effect(step))
            return step;
    return NULL;
}

/* A flag, or a comparison with a literal. A test of order, a search for a match, a helper's verdict
 * and the zero address that ends a list are all meant to stop the loop. */
static bool asks_if_empty(const struct node *test)
{
    while (test->kind == NODE_UNARY)
        test = test->left;
    if (test->op == OP_EQ || test->op == OP_NE)
        return test->left->kind == NODE_LITERAL || test->right->kind == NODE_LITERAL;
    return test->kind == NODE_IDENTIFIER || test->kind == NODE_MEMBER || test->kind == NODE_INDEX;
}

static bool tests_item(const struct node *test, const struct node *loop, const struct node *counter)
{
    bool is_about_item = mentions(test, counter);

    FOR_EACH (const struct node, statement, loop->body->items)
        if (statement->kind == NODE_DECLARE && mentions(statement->right, counter))
            FOR_EACH (const struct node, variable, statement->items)
                is_about_item |= mentions(test, variable);
    return is_about_item && asks_if_empty(test);
}

static void check_return(struct audit *audit, const struct step *head)
{
    const struct node *loop = head->node, *function = node_callable(loop);
    const struct node *counter =
        counter_in(loop->right->kind == NODE_EVALUATE ? loop->right->left : loop->right);
    const struct step *effect = counter ? effect_within(head) : NULL;

    if (!effect || !function || function->returns->len)
        return;
    FOR_EACH (const struct node, statement, loop->body->items) {
        const struct node *jump = bare_jump(statement, NODE_RETURN);
        if (!jump || !tests_item(statement->condition, loop, counter))
            continue;

        cJSON *finding = audit_report(audit, "abandoned-loop", head, jump,
                                      "%s returns at the first item that needs nothing done, so "
                                      "all the items after it are left out too.",
                                      function->name);
        audit_evidence(finding, effect, "this is never done for the later items");
    }
}

void rule_loop_exit(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (head, STEP_LOOP, entry)
        if (head->node->kind == NODE_LOOP && head->node->source->audited && !head->in_assembly) {
            check_continue(audit, head);
            check_return(audit, head);
        }
}
