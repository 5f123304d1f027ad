/* A test whose answer is thrown away: a comparison, or a call of a view that returns a bool, stands
 * as a statement where a require was meant. */
#include "analysis/rule.h"
#include "analysis/search.h"

static bool stands_alone(const struct node *node)
{
    return node && node->parent && node->parent->kind == NODE_EVALUATE && g_str_equal(node->type, "bool");
}

static void report(struct audit *audit, const struct value *answer, const struct node *site)
{
    const struct step *effect = entry_effect(answer->step->entry);
    bool is_of_caller = answer->influences & FROM_CALLER && effect && outsider_can_reach(effect);

    if (!effect)
        return;

    cJSON *finding = audit_report(audit, is_of_caller ? "dropped-caller-check" : "dropped-check", effect, site,
                                  "`%s` only gives an answer, which %s throws away. It goes on "
                                  "whether that is true or false.",
                                  node_text(site), effect->entry->name);
    audit_evidence_at(finding, site, "the test fails, and nothing reverts");
    audit_evidence(finding, effect, "this takes effect all the same");
}

/* A question with a made-up argument only probes whether the other contract can answer. */
static bool is_query(const struct value *value)
{
    if (value->kind == VALUE_REPLY)
        return value->step->call->is_view && (value->count == 1 || value->operands[1]->origins);
    return value->node->kind == NODE_BINARY || value->node->kind == NODE_INDEX;
}

void rule_dropped_check(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values)
        if (stands_alone(value->node) && is_query(value) && value->origins)
            report(audit, value, value->node);
    FOR_EACH (const struct frame, frame, entry->frames) {
        const struct value *answer = frame->results->len == 1 ? frame->results->pdata[0] : NULL;

        if (answer && answer->origins && !answer->matters && frame->function->traits & IS_VIEW && stands_alone(frame->site))
            report(audit, answer, frame->site);
    }
}
