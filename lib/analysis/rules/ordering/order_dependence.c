/* A payment whose amount someone else can replace while the transaction is pending. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

/* An entry at a key that the contract picks, or at the caller's own, replaces nobody's terms. */
static bool is_at_chosen_key(const struct step *write)
{
    for (unsigned i = 0; i < write->place->count; i++)
        if (value_plain(write->place->operands[i])->kind != VALUE_ARGUMENT)
            return false;
    return true;
}

static bool finds_unset(const struct predicate *predicate, const void *context)
{
    const struct step *write = context;
    const struct value *flag = predicate->left;

    return predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
           flag->kind == VALUE_STATE && flag->count &&
           flag->slot->root == write->place->slot->root && values_share_keys(flag, write->place) &&
           entry_writing(write->entry, flag->slot);
}

/* A write, in another entry, of a number that its caller states outright. */
static const struct step *replacement(const struct value *amount, enum access widest)
{
    FOR_EACH (const struct step, write, amount->slot->writes) {
        const struct value *value = value_plain(write->value);
        if (write->entry != amount->step->entry && write->access <= widest &&
            write->place->slot == amount->slot && is_at_chosen_key(write) &&
            (value->kind == VALUE_ARGUMENT || value_is(value, OP_MSG_VALUE)) &&
            !guard_before(write, finds_unset, write))
            return write;
    }
    return NULL;
}

static bool pins(const struct predicate *predicate, const void *amount)
{
    bool on_left = value_reading(predicate->left, ((const struct value *)amount)->slot);

    return (on_left || value_reading(predicate->right, ((const struct value *)amount)->slot)) &&
           (on_left ? predicate->right : predicate->left)->taint & (FROM_ARGUMENT | FROM_PAYMENT);
}

void rule_order_dependence(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (step->access != ACCESS_ANYONE || !step_pays(step, &payment) ||
            payment.asset == ASSET_NFT)
            continue;

        const struct value *amount = value_plain(payment.amount);
        bool is_charge = value_is_caller(payment.from);
        bool is_reward = !payment.from && value_is_caller(value_plain(payment.to));
        if (!amount || amount->kind != VALUE_STATE || !(is_charge || (is_reward && !amount->count)))
            continue;

        /* An administrator's fees are a matter of trust; a seller's price is not. */
        const struct step *write =
            replacement(amount, is_charge ? ACCESS_MEMBER : ACCESS_PRIVILEGED);
        if (!write ||
            (is_reward && !outsider_can_reach(write) && !(write->value->taint & FROM_PAYMENT)) ||
            check_beside(step, pins, amount))
            continue;

        cJSON *finding = audit_report(audit, "order-dependence", step, NULL,
                                      "The caller of %s %s whatever `%s` holds when the call is "
                                      "mined, and a call of %s can get in first and change it.",
                                      entry->name, is_charge ? "pays" : "receives",
                                      amount->slot->name, write->entry->name);
        audit_evidence(finding, write, "the other transaction comes first, and changes the amount");
        audit_evidence(finding, step, "the payment uses the changed amount");
    }
}
