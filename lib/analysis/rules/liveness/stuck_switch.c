/* A pause that nothing can set, or that nothing can lift. */
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"

static bool finds_clear(const struct predicate *predicate, const void *slot)
{
    return predicate->relation == EQUAL && predicate->left->kind == VALUE_STATE &&
           predicate->left->slot == slot && value_is_number(predicate->right, 0);
}

/* A check that the flag would make fail, in a function that does not itself turn it. */
static const struct step *obeying(const struct slot *flag)
{
    FOR_EACH (const struct step, read, flag->reads) {
        const struct entry *entry = read->entry;
        const struct step *check = entry_transacts(entry) && !entry_writing(entry, flag)
                                       ? entry_requiring(entry, finds_clear, flag)
                                       : NULL;

        if (check && step_site(check)->source->audited)
            return check;
    }
    return NULL;
}

static const struct step *raising(const struct slot *flag)
{
    FOR_EACH (const struct step, write, flag->writes)
        if (write->entry->kind != ENTRY_INTERNAL && write_fills(write))
            return write;
    return NULL;
}

static bool can_be_lowered(const struct slot *flag)
{
    FOR_EACH (const struct step, write, flag->writes)
        if (write->entry->kind == ENTRY_EXTERNAL && !write->once &&
            !value_is_number(write->value, 1))
            return true;
    return false;
}

struct search {
    const struct node *target, *found;
};

static bool find_lowering(const struct node *node, void *context)
{
    struct search *search = context;

    if (node->kind == NODE_ASSIGN && node->left->declaration == search->target &&
        node->right->kind == NODE_LITERAL && g_str_equal(node->right->name, "false"))
        search->found = node;
    return !(node->traits & IS_CONSTRUCTOR);
}

/* A flag that is meant to be final has no code that lowers it, not even unused code. */
static const struct node *unused_lowering(const struct contract *contract, const struct step *raise)
{
    struct search search = {raise->node->left->declaration};

    FOR_EACH (const struct node, base, contract->node->parameters)
        if (search.target)
            node_walk(base, find_lowering, &search);
    return search.found;
}

static void check_raising(struct audit *audit, const struct slot *flag)
{
    const struct step *check = obeying(flag);

    if (!check || !contract_is_whole(check->entry->contract))
        return;

    cJSON *finding = audit_report(audit, "dead-switch", check, NULL,
                                  "%s stops when `%s` is set, but no function of %s can set it.",
                                  check->entry->name, flag->name, check->entry->contract->name);
    audit_evidence(finding, check, "`%s` always passes", step_text(check));
}

static void check_lowering(struct audit *audit, const struct slot *flag, const struct step *raise)
{
    const struct contract *contract = raise->entry->contract;

    if (raise->entry->kind != ENTRY_EXTERNAL || outsider_can_reach(raise) || can_be_lowered(flag))
        return;

    const struct step *check = obeying(flag);
    const struct node *lowering = check ? unused_lowering(contract, raise) : NULL;
    if (!lowering || !contract_is_whole(contract))
        return;

    cJSON *finding =
        audit_report(audit, "one-way-switch", raise, step_entry_site(raise),
                     "%s sets `%s`, which stops %s, and no function can clear it again.",
                     raise->entry->name, flag->name, check->entry->name);
    audit_evidence_at(finding, lowering, "this would clear it, but cannot be run afterwards");
    audit_evidence(finding, check, "`%s` then fails for good", step_text(check));
}

void rule_stuck_switch(struct audit *audit, const struct entry *entry)
{
    if (entry->kind != ENTRY_CONSTRUCTOR)
        return;
    FOR_EACH (const struct slot, flag, entry->contract->slots) {
        if (!slot_is_switch(flag) || !slot_is_exclusive(entry->contract, flag))
            continue;

        const struct step *raise = raising(flag);
        if (raise)
            check_lowering(audit, flag, raise);
        else
            check_raising(audit, flag);
    }
}
