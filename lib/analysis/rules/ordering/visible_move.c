/* A game that stores a player's move in the clear, where the next player can read it and win. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

enum { TERMS = FROM_PAYMENT | FROM_BALANCE | FROM_TIME | FROM_HEIGHT };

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

/* A price, a sum or a time is a term of a deal, which the other side is meant to see. */
static bool is_term(const struct slot *slot)
{
    struct payment payment;

    FOR_EACH (const struct step, read, slot->reads)
        FOR_EACH (const struct step, step, read->entry->steps) {
            const struct value *use = step_pays(step, &payment)                   ? payment.amount
                                      : step->value && step->value->taint & TERMS ? step->value
                                                                                  : NULL;
            if (value_reading(use, slot))
                return true;
        }
    return false;
}

static bool is_move(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && type_bits(value->type) && move_in(value->slot) &&
           !is_term(value->slot);
}

static bool is_countermove(const struct value *value, const void *move)
{
    if (value->kind == VALUE_ARGUMENT)
        return type_bits(value->type) && value->step->entry->function->traits & IS_PAYABLE;
    return !value_alike(value, move) && is_move(value, NULL);
}

/* A payment on one side of the branch alone, or to a party that the branch picks. */
static const struct step *payout_decided_by(const struct step *check)
{
    struct payment payment;

    FOR_EACH_STEP (call, STEP_CALL, check->entry)
        if (step_pays_out(call, &payment) && step_reaches(check, call) &&
            (step_dominates(check, call) ||
             (payment.to->kind == VALUE_PHI && payment.to->step->dominator == check->dominator)))
            return call;
    return NULL;
}

void rule_visible_move(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        const struct step *payout = check->required ? NULL : payout_decided_by(check);
        const struct value *shown = payout ? value_find(check->value, is_move, NULL) : NULL;
        if (!shown || !value_find(check->value, is_countermove, shown) ||
            check->value->transitive_taint & (FROM_BLOCK | FROM_TIME | FROM_REPLY) ||
            check_beside(check, opens_commitment, NULL))
            continue;

        const struct step *move = move_in(shown->slot);
        cJSON *finding = audit_report(audit, "visible-move", move, NULL,
                                      "A player's move is stored in the clear and decides who is "
                                      "paid, so whoever moves last can see it and always win.");
        audit_evidence(finding, move, "the move is stored where the other player can read it");
        audit_evidence(finding, check, "this check decides the winner by that move");
        audit_evidence(finding, payout, "the player who moved last wins, and is paid");
    }
}
