/* Votes or rewards for a stake that can be put in and taken out again within one transaction, so
 * that it can be borrowed. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

static bool is_callers_account(const struct value *place)
{
    return place->count == 1 && value_is_caller(place->operands[0]);
}

static bool is_other_record(const struct value *value, const void *stake)
{
    return value->kind == VALUE_STATE && value->slot != stake && keyed_by(value, FROM_CALLER) &&
           (type_bits(value->type) || value->slot->writers <= ACCESS_MEMBER);
}

static bool is_stamp(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && (value->count || value->slot->writers <= ACCESS_MEMBER);
}

/* A lock shows as a test of the clock against what users have done, or of another record of the
 * caller's. */
static bool may_lock(const struct predicate *predicate, const void *stake)
{
    const struct value *condition = predicate->check->value;

    return (condition->taint & (FROM_TIME | FROM_HEIGHT) &&
            value_find(condition, is_stamp, NULL)) ||
           value_find(condition, is_other_record, stake);
}

static bool moves_tokens(const struct entry *entry, const struct value *amount, bool inward)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_pays(step, &payment) && payment.asset == ASSET_TOKEN &&
            (payment.from != NULL) == inward && value_same(payment.amount, amount))
            return true;
    return false;
}

static bool writes_other_record(const struct entry *entry, const struct slot *stake)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->slot != stake && keyed_by(write->place, FROM_CALLER))
            return true;
    return false;
}

static bool moves_stake(const struct step *write, bool inward)
{
    struct tally tally;

    if (write_tallies(write, &tally))
        return tally.adds == inward && moves_tokens(write->entry, tally.amount, inward);
    FOR_EACH_STEP (read, STEP_READ, write->entry)
        if (!inward && value_is_number(write->value, 0) && value_alike(read->place, write->place) &&
            moves_tokens(write->entry, read->value, inward))
            return true;
    return false;
}

/* A deposit or withdrawal that changes the stake, and that keeps no other account of the caller. */
static const struct step *free_move(const struct slot *stake, bool inward)
{
    FOR_EACH (const struct step, write, stake->writes)
        if (outsider_can_reach(write) && is_callers_account(write->place) &&
            moves_stake(write, inward) && !writes_other_record(write->entry, stake) &&
            !check_beside(write, may_lock, stake) && !step_ends_phase(write))
            return write;
    return NULL;
}

static const char *grant_at(const struct step *step, const struct value *stake)
{
    struct payment payment;
    struct tally tally;

    if (step->kind == STEP_WRITE && write_tallies(step, &tally) && tally.adds &&
        !keyed_by(step->place, FROM_CALLER) && value_same(value_plain(tally.amount), stake))
        return "the stake is counted as votes";
    if (step_pays_out(step, &payment) && value_is_quotient(payment.amount, NULL) &&
        value_contains(payment.amount, stake) && !(payment.amount->transitive_taint & FROM_TIME))
        return "the stake decides the share that is paid";
    return NULL;
}

void rule_instant_stake(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (read, STEP_READ, entry) {
        const struct slot *stake = read->place->slot;
        if (!outsider_can_reach(read) || !is_callers_account(read->place) ||
            !type_bits(stake->type) || entry_writing(entry, stake))
            continue;

        const struct step *deposit = free_move(stake, true);
        const struct step *withdrawal = deposit ? free_move(stake, false) : NULL;
        for (unsigned i = read->index; withdrawal && i < entry->steps->len; i++) {
            const char *grant = grant_at(entry->steps->pdata[i], read->value);
            if (!grant)
                continue;

            cJSON *finding = audit_report(
                audit, "instant-stake", read, NULL,
                "%s counts a stake that is not locked. An attacker can borrow tokens, and call "
                "%s, %s and %s in one transaction.",
                entry->name, deposit->entry->name, entry->name, withdrawal->entry->name);
            audit_evidence(finding, deposit, "the attacker stakes borrowed tokens");
            audit_evidence(finding, entry->steps->pdata[i], "%s", grant);
            audit_evidence(finding, withdrawal,
                           "the attacker withdraws the stake, and repays the loan");
        }
    }
}
