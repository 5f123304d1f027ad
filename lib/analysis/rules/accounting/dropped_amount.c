/* A function that changes state works out an amount, or looks up an account, and never uses it. The
 * IR has no variables, so this rule reads the tree. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/rules/rule.h"

struct uses {
    const struct node *variable;
    const struct node *assignment; /* the last one, of something other than a literal */
    bool is_read;
};

static bool note_use(const struct node *node, void *context)
{
    struct uses *uses = context;

    if (node != uses->variable && node->declaration != uses->variable)
        return !uses->is_read;

    const struct node *target = node->parent->kind == NODE_TUPLE ? node->parent : node;
    const struct node *statement = target->parent;
    bool is_set = statement->kind == NODE_DECLARE
                      ? node == uses->variable
                      : statement->kind == NODE_ASSIGN && statement->left == target;

    uses->is_read |= !is_set;
    if (is_set && statement->right->kind != NODE_EMPTY && statement->right->kind != NODE_LITERAL)
        uses->assignment = statement;
    return false;
}

/* Another contract's reply is often named only to say what it is. */
static bool names_a_reply(const struct node *assignment)
{
    const struct node *callee = assignment->right->left;

    return !op_is_symbol(assignment->op) && assignment->right->kind == NODE_CALL &&
           (g_str_has_prefix(callee->left->type, "contract ") ||
            g_str_has_prefix(callee->left->type, "address") || callee->kind == NODE_OPTIONS);
}

static void check_function(struct audit *audit, const struct step *step)
{
    const struct node *function = step->frame->function;

    FOR_EACH (const struct node, variable, function->items) {
        struct uses uses = {variable, NULL, false};
        bool is_amount = type_bits(variable->type);

        if (variable->parent->kind != NODE_DECLARE || node_within(variable, NODE_ASSEMBLY) ||
            (!is_amount && !g_str_has_prefix(variable->type, "address")))
            continue;
        node_walk(function->body, note_use, &uses);
        if (uses.is_read || !uses.assignment || names_a_reply(uses.assignment))
            continue;

        cJSON *finding = audit_report(
            audit, "dropped-amount", step, uses.assignment, "%s %s `%s`, and never uses it.",
            function->name, is_amount ? "works out" : "looks up the account", variable->name);
        audit_evidence_at(finding, uses.assignment,
                          is_amount ? "this amount is neither booked, paid nor checked"
                                    : "this account is neither credited, paid nor checked");
    }
}

void rule_dropped_amount(struct audit *audit, const struct entry *entry)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    if (!entry_effect(entry))
        return;
    FOR_EACH (const struct step, step, entry->steps) {
        const struct node *function = step->frame->function;

        if (function->kind == NODE_FUNCTION && !(function->traits & IS_VIEW) &&
            function->source->audited && g_hash_table_add(seen, (void *)function))
            check_function(audit, step);
    }
}
