/* A pause, a limit or a deadline that can be set, and that nothing obeys. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callers.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"

/* A number that is given at the start and fits in a byte is most often a count of decimals. */
enum { BYTE_BITS = 8 };

static bool does_nothing_else(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE ? step->place->slot->root != slot->root
                                     : step->call && !step->call->is_view)
            return false;
    return true;
}

/* A setter may look at the old value, to emit it or to refuse a change that changes nothing. */
static bool is_setter(const struct entry *entry, const struct slot *slot)
{
    const struct step *own = entry_writing(entry, slot);

    return own && !outsider_can_reach(own) && !slot_is_keyed(slot) &&
           does_nothing_else(entry, slot);
}

static bool is_getter(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH (const struct value, result, entry->results)
        if (value_is_read_of(result, slot))
            return entry->kind == ENTRY_EXTERNAL && entry->function->traits & IS_VIEW;
    return false;
}

static bool is_obeyed(const struct slot *slot)
{
    const struct entry *seen = NULL;

    FOR_EACH (const struct step, read, slot->reads) {
        if (read->entry == seen)
            continue;
        seen = read->entry;
        if (entry_relies_on_slot(seen, slot) && !is_setter(seen, slot) && !is_getter(seen, slot))
            return true;
    }
    return false;
}

/* Another contract asks for it, or an interface offers it to those that are out of sight. */
static bool serves_others(const struct contract *contract, const struct node *getter)
{
    FOR_EACH (const struct node, base, contract->node->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (base->traits & IS_INTERFACE && g_str_equal(item->name, getter->name))
                return true;
    return asker_of(contract, getter) != NULL;
}

/* This searches the whole project, so it is asked last. */
static bool is_obeyed_elsewhere(const struct contract *contract, const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads)
        if (is_getter(read->entry, slot) && serves_others(contract, read->entry->function))
            return true;
    return slot->variable && slot->variable->traits & IS_EXPOSED &&
           serves_others(contract, slot->variable);
}

/* One that no user can call is a registry, and keeps its settings for others. */
static bool serves_users(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_transacts(entry) && outsider_can_reach(entry->end) && !entry->end->once &&
            entry->function->source->audited && entry_effect(entry))
            return true;
    return false;
}

static bool lies_ahead(const struct predicate *predicate, const void *time)
{
    return predicate->relation >= BELOW && value_is(value_plain(predicate->left), OP_TIMESTAMP) &&
           value_same(value_plain(predicate->right), time);
}

/* Whether the write stores a time to come. */
static bool is_deadline(const struct step *write)
{
    const struct value *time = value_plain(write->value);

    if (value_is_binary(time, OP_ADD))
        return value_is(value_plain(time->operands[0]), OP_TIMESTAMP) ||
               value_is(value_plain(time->operands[1]), OP_TIMESTAMP);
    return write_is_setting(write) && guard_of(write, lies_ahead, time);
}

static bool sets_rule(const struct step *write)
{
    const struct slot *slot = write->place->slot;

    if (g_str_equal(slot->type, "bool"))
        return write->access != ACCESS_DEPLOYER && !outsider_can_reach(write) &&
               (write_is_setting(write) || value_is(write->value, OP_NOT) ||
                (value_is_number(write->value, 1) && does_nothing_else(write->entry, slot)));
    if (type_bits(slot->type) <= (write_sets_up(write) ? BYTE_BITS : 0))
        return false;
    return is_deadline(write) ||
           (write_is_setting(write) && slot->writers >= ACCESS_APPOINTED && !slot_is_amount(slot));
}

void rule_unread_setting(struct audit *audit, const struct entry *entry)
{
    const struct contract *contract = entry->contract;

    if (!entry_transacts(entry) && entry->kind != ENTRY_CONSTRUCTOR)
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *slot = write->place->slot;

        if (!sets_rule(write) || is_obeyed(slot) || !slot_is_exclusive(contract, slot) ||
            !contract_is_whole(contract) || !serves_users(contract) ||
            is_obeyed_elsewhere(contract, slot))
            continue;

        cJSON *finding = audit_report(audit, "unread-setting", write, NULL,
                                      "%s sets `%s`, but nothing that %s does depends on it.",
                                      entry->name, slot->name, contract->name);
        audit_evidence(finding, write, "`%s` has no effect on any other function",
                       step_text(write));
        return;
    }
}
