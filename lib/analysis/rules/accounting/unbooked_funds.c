/* Funds of a kind that can leave only against a ledger come in, and no ledger is credited. */
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/books/unbooked.h"
#include "analysis/security/effects.h"
#include "analysis/standards/payments.h"

/* The debit that goes with the payouts of this asset, if all those to users have one. */
static const struct movement *ledger_of(const struct books *books, const struct movement *income)
{
    const struct movement *ledger = NULL;

    FOR_EACH (const struct movement, payout, books_of_slot(books, NULL)) {
        if (payout->direction != FALLS || !funds_are_alike(payout, income))
            continue;
        if (payout->amount->taint & FROM_BALANCE &&
            (outsider_can_reach(payout->step) || !token_is_chosen(payout->place)))
            return NULL;
        FOR_EACH (const struct movement, debit, books_of_entry(books, payout->step->entry))
            if (debit->slot && debit->place->count && debit->direction == FALLS &&
                !debit->settles && movements_match(debit, payout) &&
                !books_hold_limit(books, debit->slot))
                ledger = debit;
    }
    return ledger;
}

static bool stays_here(const struct movement *income)
{
    struct payment payment;

    return !income->place ||
           (step_collects(income->step, &payment) && value_is(value_plain(payment.to), OP_THIS));
}

/* It may be the price of something that another contract is told to hand over. */
static bool is_passed_on(const struct movement *income)
{
    FOR_EACH_STEP (call, STEP_CALL, income->step->entry)
        if (call != income->step && step_is_effect(call) && steps_share_path(call, income->step))
            return true;
    return false;
}

/* Assembly may keep books at positions that it computes. */
static bool is_booked_unseen(const struct movement *income)
{
    FOR_EACH_STEP (write, STEP_WRITE, income->step->entry)
        if (write->in_assembly && value_contains(write->value, income->amount))
            return true;
    return false;
}

/* Tokens that come without a name may be a gift, such as the funding of rewards. */
static bool is_announced(const struct movement *income)
{
    FOR_EACH_STEP (event, STEP_EMIT, income->step->entry)
        for (unsigned i = 0; i < event->value->count; i++)
            if (amounts_agree(event->value->operands[i], income->amount))
                return true;
    return false;
}

static bool is_held_to_payment(const struct movement *movement)
{
    const struct value *amount = value_plain(movement->amount);

    FOR_EACH_STEP (check, STEP_CHECK, movement->step->entry)
        if (amount && !amount->integer && check->required && check->value->taint & FROM_PAYMENT &&
            steps_share_path(check, movement->step) && value_contains(check->value, amount))
            return true;
    return false;
}

/* Ether may be checked against an argument, or against a price, and that be booked instead. */
static bool buys_something(const struct books *books, const struct movement *income)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, income->step->entry))
        if (other->slot && (is_held_to_payment(other) ||
                            (other->direction == RISES && other->amount->taint & FROM_ARGUMENT &&
                             !is_announced(income))))
            return true;
    return false;
}

void rule_unbooked_funds(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct movement, income, books_of_slot(books, NULL)) {
        if (income->direction != RISES || !stays_here(income) ||
            !(income->amount->taint & (FROM_ARGUMENT | FROM_PAYMENT)) ||
            !income->step->entry->function->parameters->len || !movement_is_alone(books, income) ||
            is_passed_on(income) || is_booked_unseen(income) ||
            (income->place ? !is_announced(income) : buys_something(books, income)) ||
            !step_is_routine(income->step))
            continue;

        const struct movement *debit = ledger_of(books, income);
        if (!debit || !books_moving(books, debit->slot, RISES))
            continue;

        cJSON *finding = audit_report(audit, "unbooked-funds", income->step, NULL,
                                      "%s takes in funds and credits them to no one, although such "
                                      "funds are paid out against `%s`.",
                                      income->step->entry->name, debit->slot->name);
        audit_evidence(finding, debit->step, "in %s, `%s` goes with the payout",
                       debit->step->entry->name, step_text(debit->step));
    }
}
