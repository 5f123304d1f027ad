/* A function that never sets its result, although its caller goes on to use it. */
#include "analysis/ast/type.h"
#include "analysis/program/callers.h"
#include "analysis/rules/rule.h"

struct search {
    const struct node *result;
    bool may_set;
};

/* Any mention will do, and so will assembly, which can return on its own. */
static bool look_for_setting(const struct node *node, void *context)
{
    struct search *search = context;

    search->may_set |= node->declaration == search->result || node->kind == NODE_ASSEMBLY ||
                       (node->kind == NODE_RETURN && node->left->kind != NODE_EMPTY);
    return !search->may_set;
}

/* An empty body is a default, and one that ends in a revert has no result. */
static const struct node *unset_result_of(const struct node *function)
{
    const GPtrArray *statements = function->body->items;

    if (function->kind != NODE_FUNCTION || !function->source->audited || !statements->len)
        return NULL;
    FOR_EACH (const struct node, result, function->returns) {
        struct search search = {result, !type_bits(result->type) &&
                                            !type_is_address(result->type) &&
                                            !g_str_equal(result->type, "bool")};

        node_walk(function->body, look_for_setting, &search);
        if (!search.may_set)
            return result;
    }
    return NULL;
}

static const struct node *user_of(const struct entry *entry, const struct frame *frame)
{
    if (!frame->caller)
        return entry->kind == ENTRY_EXTERNAL ? asker_of(entry->contract, frame->function) : NULL;
    if (frame->site->parent->kind == NODE_RETURN && frame->caller->caller)
        return user_of(entry, frame->caller);
    return frame->site->parent->kind == NODE_EVALUATE ? NULL : frame->site;
}

/* Steps that can only revert are left out, so one that is left shows that the function returns. */
static const struct step *step_within(const struct entry *entry, const struct frame *frame)
{
    FOR_EACH (const struct step, step, entry->steps)
        if (step->frame == frame && step->kind != STEP_START)
            return step;
    return NULL;
}

void rule_unset_result(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames) {
        const struct node *result = entry->end ? unset_result_of(frame->function) : NULL;
        const struct node *user = result ? user_of(entry, frame) : NULL;
        const struct step *step = user ? step_within(entry, frame) : NULL;
        if (!step)
            continue;

        cJSON *finding =
            audit_report(audit, "unset-result", step, frame->function,
                         "%s never sets its result `%s`, so its caller always gets zero.",
                         frame->function->name, node_text(result));
        audit_evidence_at(finding, user, "the result is used here");
    }
}
