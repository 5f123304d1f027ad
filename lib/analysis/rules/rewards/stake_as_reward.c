/* Rewards are measured by the contract's balance of each listed token, and nothing keeps the staked
 * token off that list. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_balance_of_item(const struct value *value, const void *list)
{
    return value->kind == VALUE_REPLY && value_is_own_balance(value, NULL) &&
           value_plain(value->operands[0])->slot == list;
}

/* A balance that is compared with one taken earlier in the same call is a mere measurement. */
static const struct step *sharing_out(const struct slot *list)
{
    FOR_EACH (const struct step, read, list->reads)
        FOR_EACH_STEP (step, STEP_ARITHMETIC, read->entry) {
            const struct value *const *sides = step->value->operands;

            if (step_computes(step, OP_SUB) && is_balance_of_item(value_plain(sides[0]), list) &&
                value_plain(sides[1])->kind == VALUE_STATE)
                return step;
        }
    return NULL;
}

/* A user's deposit of one fixed token, which stays in the contract. */
static const struct step *deposit_in(const struct contract *contract, const struct slot **token)
{
    struct payment payment;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (outsider_can_reach(step) && step_collects(step, &payment) &&
                value_is(value_plain(payment.to), OP_THIS) &&
                !entry_calling(entry, ROLE_APPROVAL) &&
                value_plain(payment.token)->kind == VALUE_STATE &&
                !value_plain(payment.token)->count) {
                *token = value_plain(payment.token)->slot;
                return step;
            }
    return NULL;
}

static bool is_compared(const struct contract *contract, const struct slot *token)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (check, STEP_CHECK, entry)
            if (step_site(check) == check->node && value_reading(check->value, token))
                return true;
    return false;
}

void rule_stake_as_reward(struct audit *audit, const struct entry *entry)
{
    const struct slot *token = NULL;

    if (!entry_transacts(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *list = write->place->slot;
        const struct step *sharing =
            write->place->count && write_is_setting(write) && !write_sets_up(write)
                ? sharing_out(list)
                : NULL;
        const struct step *deposit = sharing ? deposit_in(entry->contract, &token) : NULL;
        if (!deposit || is_compared(entry->contract, token))
            continue;

        cJSON *finding = audit_report(audit, "stake-as-reward", write, NULL,
                                      "%s accepts `%s` as a reward. Users' deposits would then be "
                                      "taken for rewards, and be shared out.",
                                      entry->name, token->name);
        audit_evidence(finding, deposit, "deposits raise the contract's balance");
        audit_evidence(finding, sharing, "any rise of a listed token's balance is a reward");
    }
}
