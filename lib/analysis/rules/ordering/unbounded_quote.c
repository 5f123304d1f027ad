/* A user buys or sells at a feed's price, and cannot state the worst result that they accept. */
#include "analysis/ast/words.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

#define OFFER (FROM_ARGUMENT | FROM_PAYMENT)

static bool is_price(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    const struct call *call = value->kind == VALUE_REPLY ? value->step->call : NULL;

    return call && (value->taint & FROM_ORACLE || (call->is_view && call_is_to_interface(call) &&
                                                   name_has_word(call->name, "price")));
}

static bool is_offer(const struct value *value, const void *unused)
{
    return is_number_argument(value, unused) || value_is(value, OP_MSG_VALUE);
}

/* Another number of the caller's, or a deadline, bounds the trade. */
static bool is_limited(const struct predicate *predicate, const void *context)
{
    const struct value *amount = context, *sides[] = {predicate->left, predicate->right};

    for (int i = 0; i < 2; i++)
        if (predicate->relation >= BELOW && sides[i]->taint && !(sides[i]->taint & ~OFFER) &&
            !value_contains(amount, value_source(sides[i], OFFER)))
            return true;
    return false;
}

/* The caller gives up something of their own. A liquidator's terms are another matter. */
static bool is_own_trade(const struct entry *entry)
{
    bool gives = entry_is_paid(entry) || entry_calling(entry, ROLE_BURN);

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!keyed_by_address(write->place) || !write_debits(write))
            continue;
        if (!keyed_by(write->place, FROM_CALLER))
            return false;
        gives = true;
    }
    return gives;
}

void rule_unbounded_quote(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_transacts(entry) || !outsider_can_reach(entry->end) ||
        entry_is(entry, ROLE_VAULT_TRADE) || !entry->function->parameters->len)
        return;
    FOR_EACH (const struct step, step, entry->steps) {
        if (!step_settles(step, &payment) || !payment.amount ||
            !((payment.from ? payment.from : payment.to)->taint & FROM_SENDER))
            continue;

        const struct value *quotient = value_find(payment.amount, value_is_quotient, NULL);
        const struct value *price = value_find(quotient, is_price, NULL);
        if (!price || !value_find(quotient, is_offer, NULL) || !is_own_trade(entry) ||
            check_beside(step, is_limited, payment.amount))
            continue;

        cJSON *finding = audit_report(audit, "unbounded-quote", step, step_entry_site(step),
                                      "%s trades at whatever price is reported when the call is "
                                      "mined, and its caller cannot set a limit.",
                                      entry->name);
        audit_evidence(finding, price->step, "the price may have moved since the call was sent");
        audit_evidence(finding, step, "the trade is settled at that price, however bad it is");
        return;
    }
}
