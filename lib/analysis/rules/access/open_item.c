/* An item, such as a token, an order or a position, has a holder. An entry that never asks who
 * calls lets anyone change it, or take what it is worth. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_by_id(const struct value *place)
{
    return place->count && !type_is_address(place->operands[0]->type) &&
           caller_picks(place->operands[0]);
}

/* A check of the caller against the id that is then written, as by asking an NFT for its owner. */
static const struct step *gate_by_id(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write->access == ACCESS_MEMBER && is_by_id(write->place) &&
            !keyed_by(write->place, FROM_CALLER) &&
            value_trace(write->gate->value, value_is_same, write->place->operands[0]))
            return write->gate;
    return NULL;
}

/* The step that shows a slot to name holders: it puts the caller there, or compares them with it.
 */
static const struct step *holding_in(const struct slot *slot)
{
    if (!type_is_address(slot->type))
        return gate_by_id(slot);
    FOR_EACH (const struct step, write, slot->writes)
        if (write->place->slot == slot && write->place->count == 1 && outsider_can_reach(write) &&
            !keyed_by(write->place, FROM_CALLER) && value_is_caller(write->value))
            return write;
    FOR_EACH (const struct step, read, slot->reads)
        FOR_EACH_STEP (check, STEP_CHECK, read->entry)
            if (is_by_id(read->place) && check->value->taint & FROM_CALLER &&
                value_contains(check->value, read->value))
                return check;
    return NULL;
}

static bool is_part_of_item(const struct value *value, const void *place)
{
    return value->kind == VALUE_STATE && value->count && values_share_keys(value, place);
}

/* A caller who has work done, or another account paid, may be earning a reward. */
static bool only_pays(const struct entry *entry, const struct value *payee)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays_out(step, &payment) ? !value_same(payment.to, payee)
                                          : step_deals_elsewhere(step))
            return false;
    return true;
}

/* The write goes with a payment, to whom the caller likes, of what the item is worth. */
static bool cashes_in(const struct step *write)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, write->entry)
        if (steps_share_path(step, write) && step_pays_out(step, &payment) &&
            payment.to->taint & FROM_SENDER &&
            !value_trace(write->place, value_is_same, payment.to) &&
            !value_is_vetted(payment.to, step) &&
            (value_find(payment.amount, is_part_of_item, write->place) ||
             (write_debits(write) && value_contains(write->value, payment.amount))))
            return only_pays(write->entry, payment.to);
    return false;
}

static const struct step *holder_of(const struct step *write)
{
    const struct step *holding = NULL;

    FOR_EACH (const struct slot, slot, write->entry->contract->slots)
        if (!holding && (slot->root == write->place->slot->root ||
                         (write_debits(write) && payout_after(write)) || cashes_in(write)))
            holding = holding_in(slot);
    return holding;
}

/* The item is new, or the one who asks is shown to have no claim left. */
static bool finds_vacant(const struct predicate *predicate, const void *place)
{
    return predicate->left->kind == VALUE_STATE && predicate->left->count &&
           values_share_keys(predicate->left, place) && predicate->relation == EQUAL &&
           value_is_number(predicate->right, 0) && !g_str_equal(predicate->left->type, "bool");
}

/* Whether the entry pays out, but only to those whom storage names. */
static bool serves_holder(const struct entry *entry)
{
    struct payment payment;
    bool pays = false;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (step_pays_out(step, &payment) && payment.to->taint & FROM_SENDER)
            return false;
        pays |= step_deals_elsewhere(step) && !call_is(step->call, ROLE_RECEIVER_HOOK);
    }
    return pays;
}

static bool takes_or_alters(const struct step *write)
{
    const struct slot *slot = write->place->slot;
    bool names_holder = type_is_address(slot->type) || g_str_has_prefix(slot->type, "struct ");

    if (value_is_number(write->value, 0))
        return names_holder || write_debits(write);
    FOR_EACH_STEP (other, STEP_WRITE, write->entry)
        if (other->place->slot->root == slot->root && value_is_caller(other->value))
            return false;
    return caller_picks(write->value);
}

void rule_open_item(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || serves_holder(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!is_by_id(write->place) || keyed_by(write->place, FROM_CALLER) ||
            !(takes_or_alters(write) || cashes_in(write)) || !step_is_free(write) ||
            guard_of(write, finds_vacant, write->place) ||
            step_weighs(write, write->place->operands[0]) || step_depends_on_caller(write))
            continue;

        const struct step *holding = holder_of(write);
        if (!holding)
            continue;

        cJSON *finding = audit_report(
            audit, "open-item", write, step_entry_site(write),
            "%s changes `%s` for any id, and never checks that the caller is its holder.",
            entry->name, write->place->slot->name);
        audit_evidence(finding, holding, "%s shows that each id has a holder",
                       holding->entry->name);
        audit_evidence(finding, write, "the attacker changes an item that someone else holds");
        return;
    }
}
