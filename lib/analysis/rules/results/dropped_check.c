/* A statement that only looks as if it did something: a comparison, or a call that answers with a
 * bool, stands where a require was meant; or a call is set up and never made. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"

static bool stands_alone(const struct node *node)
{
    return node && node->parent && node->parent->kind == NODE_EVALUATE &&
           g_str_equal(node->type, "bool");
}

/* As for a function that tries a transfer, and leaves it to its caller to revert. A result that
 * nothing looks at is for the rule unchecked_call. */
static bool may_be_failure(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_SUCCESS && value_use(value) && !call_must_succeed(value->step);
}

static bool is_caller(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is_caller(value);
}

static void report(struct audit *audit, const struct value *answer, const struct node *site)
{
    const struct step *effect = entry_effect(answer->step->entry);
    bool is_of_caller = value_trace(answer, is_caller, NULL) &&
                        !value_find(answer, may_be_failure, NULL) && effect &&
                        outsider_can_reach(effect);

    if (!effect)
        return;

    cJSON *finding = audit_report(
        audit, is_of_caller ? "dropped-caller-check" : "dropped-check", effect, site,
        "`%s` only returns true or false, and %s ignores the result, so it goes on in either case.",
        node_text(site), effect->entry->name);
    if (is_of_caller && site->source->audited)
        audit_blame(audit);
    audit_evidence_at(finding, site, "the condition is false, but nothing reverts");
    audit_evidence(finding, effect, "this step takes effect all the same");
}

/* A question with a made-up argument only probes whether the other contract can answer. */
static bool is_query(const struct value *value)
{
    if (value->kind == VALUE_REPLY)
        return value->step->call->is_view && (value->count == 1 || value->operands[1]->taint);
    return value->node->kind == NODE_BINARY || value->node->kind == NODE_INDEX;
}

/* As in `to.call{value: amount};` */
static void check_unmade_call(struct audit *audit, const struct step *step)
{
    const struct node *node = step->node;

    if (node->parent && node->parent->kind == NODE_EVALUATE &&
        g_str_has_prefix(node->type, "function "))
        audit_evidence(
            audit_report(audit, "unmade-call", step, NULL,
                         "`%s` lacks its list of arguments, so it calls nothing and pays nothing.",
                         node_text(node)),
            step, "the call is prepared, but never made");
}

void rule_dropped_check(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_UNKNOWN, entry)
        check_unmade_call(audit, step);
    FOR_EACH (const struct value, value, entry->values)
        if (stands_alone(value->node) && is_query(value) && value->taint)
            report(audit, value, value->node);
    FOR_EACH (const struct frame, frame, entry->frames) {
        const struct value *answer = frame->results->len == 1 ? frame->results->pdata[0] : NULL;

        if (answer && answer->taint && stands_alone(frame->site) &&
            (frame->function->traits & IS_VIEW ? !answer->matters
                                               : value_find(answer, may_be_failure, NULL) != NULL))
            report(audit, answer, frame->site);
    }
}
