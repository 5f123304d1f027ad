#include "analysis/program/callers.h"

#include "analysis/program/unit.h"
#include "analysis/standards/interfaces.h"

#include <string.h>

struct question {
    const struct contract *contract;
    const struct node *asked, *site;
};

/* An interface that no contract in sight implements may stand for ours, unless it is any token's.
 */
static bool may_stand_for(const struct node *type, const struct question *question)
{
    if (type->traits & IS_INTERFACE && name_has_role(question->asked->name, ROLE_COMMON))
        return false;
    return g_ptr_array_find(question->contract->node->parameters, type, NULL) ||
           (type->traits & IS_INTERFACE && contract_is_most_derived(question->contract->ast, type));
}

static bool find_question(const struct node *node, void *context)
{
    struct question *question = context;

    if (node->kind == NODE_MEMBER && g_str_has_prefix(node->left->type, "contract ") &&
        g_str_equal(node->name, question->asked->name))
        FOR_EACH (const struct node, type, question->contract->ast->contracts)
            if (g_str_equal(type->name, node->left->type + strlen("contract ")) &&
                may_stand_for(type, question))
                question->site = node;
    return !question->site;
}

const struct node *asker_of(const struct contract *contract, const struct node *asked)
{
    struct question question = {contract, asked};

    FOR_EACH (const struct node, other, contract->ast->contracts)
        if (other->source->audited && !g_ptr_array_find(contract->node->parameters, other, NULL))
            node_walk(other, find_question, &question);
    return question.site;
}
