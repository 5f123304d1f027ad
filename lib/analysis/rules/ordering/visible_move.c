/* A game that stores a player's move in the clear, where the next player can read it and win. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

static bool opens_commitment(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && value_find(predicate->left, value_is_hash, NULL);
}

/* Where a paying outsider stores a number of their choice in the slot. */
static const struct step *move_in(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (outsider_can_reach(write) && write->entry->function->traits & IS_PAYABLE &&
            value_plain(write->value)->kind == VALUE_ARGUMENT &&
            !check_beside(write, opens_commitment, NULL))
            return write;
    return NULL;
}

static bool is_move(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && type_bits(value->type) && move_in(value->slot);
}

static bool is_remainder_of_move(const struct value *value, const void *context)
{
    return value_is(value, OP_MOD) &&
           !(value->transitive_taint & (FROM_BLOCK | FROM_TIME | FROM_REPLY)) &&
           value_find(value->operands[0], is_move, context);
}

void rule_visible_move(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        const struct value *outcome = value_find(check->value, is_remainder_of_move, NULL);
        const struct step *payout = outcome && !check->required ? payout_after(check) : NULL;
        if (!payout || check_beside(check, opens_commitment, NULL))
            continue;

        const struct step *move = move_in(value_find(outcome, is_move, NULL)->slot);
        cJSON *finding = audit_report(audit, "visible-move", move, NULL,
                                      "A player's move is stored in the clear and decides who is "
                                      "paid, so whoever moves last can see it and always win.");
        audit_evidence(finding, move, "the move is stored where the other player can read it");
        audit_evidence(finding, check, "this check decides the winner by that move");
        audit_evidence(finding, payout, "the player who moved last wins, and is paid");
    }
}
