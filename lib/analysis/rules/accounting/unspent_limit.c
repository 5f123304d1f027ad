/* A balance or a quota limits an amount only if the amount is then booked against it, under the
 * keys that were checked. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/books/books.h"
#include "analysis/security/books/sight.h"

/* A step holds `amount` to the state `sum`, which spending it should move in direction `due`. */
struct limit {
    const struct step *step;
    const struct value *basis; /* all that the step weighs */
    const struct value *sum, *amount;
    enum direction due;
};

static bool is_stored_number(const struct value *value)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown && type_bits(value->slot->type) &&
           !slot_is_length(value->slot);
}

static const struct slot *account_of(const struct limit *limit)
{
    return slot_as_account(limit->step->entry->contract, limit->sum->slot);
}

/* What was paid before may be set anew after each payout, as a farm's reward debt is. */
static const struct movement *mark_of_payout(const struct books *books, const struct slot *slot)
{
    FOR_EACH (const struct movement, mark, books_of_slot(books, slot)) {
        if (!mark->replaces || !(mark->amount->taint & FROM_STATE))
            continue;
        FOR_EACH (const struct movement, payout, books_of_entry(books, mark->step->entry)) {
            const struct value *old = payout->slot ? NULL : value_reading(payout->amount, slot);

            if (old && payout->direction == FALLS && step_reaches(old->step, mark->step))
                return mark;
        }
    }
    return NULL;
}

/* A movement which shows that it is a running sum, and no setting. */
static const struct movement *precedent(const struct books *books, const struct limit *limit)
{
    const enum direction directions[] = {limit->due, RISES};

    for (unsigned i = 0; i < 2; i++)
        FOR_EACH (const struct movement, movement, books_of_slot(books, account_of(limit)))
            if (movement->direction == directions[i] && !movement->replaces && !movement->settles &&
                movement->amount && !movement->amount->integer)
                return movement;
    FOR_EACH (const struct movement, grant, books_of_slot(books, account_of(limit)))
        if (limit->due == FALLS && grant->replaces && grant->amount->taint == FROM_ARGUMENT &&
            keyed_by(grant->place, FROM_CALLER) && limit->step->kind == STEP_CHECK)
            return grant;
    return limit->due == RISES ? mark_of_payout(books, account_of(limit)) : NULL;
}

/* An accrual may raise a balance just before it is paid out. That does not spend it. */
static bool is_spent(const struct books *books, const struct limit *limit)
{
    bool only_accrues = false;

    FOR_EACH (const struct movement, movement, books_of_entry(books, limit->step->entry)) {
        if (movement->slot != account_of(limit) || movement->settles ||
            !steps_share_path(limit->step, movement->step))
            continue;
        if (limit->due == RISES || movement->direction == FALLS || movement->replaces ||
            movement->step->index > limit->step->index ||
            amounts_agree(movement->amount, limit->amount))
            return true;
        only_accrues = true;
    }
    return !only_accrues && write_beside(limit->step, limit->sum->slot);
}

/* A balance that is spent elsewhere may here only show the caller's weight, as for a vote. */
static bool spends(const struct books *books, const struct limit *limit,
                   const struct movement *movement)
{
    if (limit->due == RISES)
        return value_same(value_plain(movement->amount), value_plain(limit->amount));
    if (!movement->slot)
        return movement->direction == FALLS &&
               (limit->amount->taint == FROM_ARGUMENT ? amounts_are_related : amounts_agree)(
                   movement->amount, limit->amount);
    return amounts_agree(movement->amount, limit->amount) &&
           (movement->direction == FALLS || !books_moving(books, account_of(limit), FALLS));
}

static const struct movement *spending(const struct books *books, const struct limit *limit)
{
    FOR_EACH (const struct movement, movement, books_of_entry(books, limit->step->entry))
        if (steps_share_path(limit->step, movement->step) && !movement->replaces &&
            spends(books, limit, movement))
            return movement;
    return NULL;
}

/* What is taken from one ledger may be held against another that stays, as a loan is against its
 * collateral. The step then weighs both. */
static bool is_booked_elsewhere(const struct limit *limit)
{
    FOR_EACH_STEP (write, STEP_WRITE, limit->step->entry)
        if (steps_share_path(limit->step, write) && write->index > limit->sum->step->index &&
            value_reading(limit->basis, write->place->slot))
            return true;
    return false;
}

/* The amount may be added to a sum first, and that sum then be held to the limit. */
static bool is_booked_beforehand(const struct books *books, const struct limit *limit,
                                 const struct movement *spent)
{
    FOR_EACH (const struct movement, rise, books_of_entry(books, limit->step->entry))
        if (rise->slot && rise->direction == RISES && !rise->replaces &&
            rise->slot != account_of(limit) &&
            value_reading(limit->basis, rise->step->place->slot) && movements_match(rise, spent))
            return true;
    return false;
}

/* A flag or a time that the entry looks at and then sets for good keeps it from running twice. */
static bool is_marked_as_done(const struct step *step)
{
    FOR_EACH_STEP (write, STEP_WRITE, step->entry) {
        const struct slot *slot = write->place->slot;
        unsigned writes = 0;

        if (!steps_share_path(write, step) || slot_is_amount(slot))
            continue;
        FOR_EACH (const struct step, other, slot->writes)
            writes += other->entry == step->entry;
        FOR_EACH_STEP (check, STEP_CHECK, step->entry)
            if (check->required && (writes == 1 || write->place->count) &&
                value_reading(check->value, slot) &&
                (write->value->integer || check->value->taint & (FROM_TIME | FROM_HEIGHT)))
                return true;
    }
    return false;
}

static bool has_plain_keys(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (value_plain(place->operands[i])->kind != VALUE_ARGUMENT &&
            !value_is_caller(place->operands[i]))
            return false;
    return true;
}

/* The write of the checked slot under other keys, if there is none under the checked ones. */
static const struct step *misplaced_write(const struct books *books, const struct limit *limit)
{
    const struct step *misplaced = NULL;

    FOR_EACH (const struct movement, movement, books_of_entry(books, limit->step->entry)) {
        if (movement->slot != account_of(limit) || !steps_share_path(limit->step, movement->step))
            continue;
        if (values_share_keys(movement->place, limit->sum))
            return NULL;
        if (movement->direction == limit->due && !movement->replaces &&
            amounts_agree(movement->amount, limit->amount) && has_plain_keys(movement->place))
            misplaced = movement->step;
    }
    return has_plain_keys(limit->sum) ? misplaced : NULL;
}

static void report_wrong_key(struct audit *audit, const struct limit *limit,
                             const struct step *write)
{
    cJSON *finding = audit_report(
        audit, "wrong-key", write, NULL, "%s checks the amount against `%s`, but books it to `%s`.",
        write->entry->name, value_text(limit->sum), value_text(write->place));

    audit_evidence(finding, limit->step, "`%s` looks at one account", step_text(limit->step));
    audit_evidence(finding, write, "`%s` changes another", step_text(write));
}

static bool is_unused_quota(const struct limit *limit)
{
    const struct slot *slot = limit->sum->slot;

    return limit->due == RISES && !slot->writes->len &&
           sight_of_writers(limit->step->entry->contract, slot) >=
               (limit->sum->count ? SIGHT_HEIRS : SIGHT_FULL);
}

/* The plainest case has a check of its own: a caller is paid their share, and nothing is booked. */
static bool is_repeatable_withdrawal(const struct books *books, const struct limit *limit)
{
    FOR_EACH (const struct movement, movement, books_of_entry(books, limit->step->entry))
        if (movement->slot && movement->place->count && !movement->settles)
            return false;
    return limit->due == FALLS && outsider_can_reach(limit->step) && limit->sum->count == 1 &&
           value_is_caller(limit->sum->operands[0]);
}

static void check_limit(struct audit *audit, const struct books *books, struct limit limit)
{
    const struct step *step = limit.step;

    if (!is_stored_number(limit.sum))
        return;

    const struct step *misplaced = step->kind == STEP_CHECK ? misplaced_write(books, &limit) : NULL;
    if (misplaced && step_is_routine(step))
        report_wrong_key(audit, &limit, misplaced);

    const struct movement *kept = precedent(books, &limit), *spent = spending(books, &limit);
    if (!spent || is_spent(books, &limit) || (!kept && !is_unused_quota(&limit)) ||
        is_booked_elsewhere(&limit) || is_booked_beforehand(books, &limit, spent) ||
        is_repeatable_withdrawal(books, &limit) || !step_is_routine(step))
        return;

    cJSON *finding = audit_report(
        audit, "unspent-limit", step, NULL,
        "%s limits an amount by `%s` but does not %s it, so the same amount can be "
        "had again.",
        step->entry->name, limit.sum->slot->name, limit.due == RISES ? "add to" : "take from");
    if (kept)
        audit_evidence(finding, kept->step, "in %s, `%s` shows it to be an amount, and no setting",
                       kept->step->entry->name, step_text(kept->step));
    audit_evidence(finding, spent->step, "`%s` moves the amount", step_text(spent->step));
}

/* amount <= balance, used + amount <= cap, and amount <= cap - used. */
static void check_predicate(struct audit *audit, const struct books *books,
                            const struct predicate *predicate)
{
    const struct value *low = value_plain(predicate->left), *high = value_plain(predicate->right);
    const struct step *check = predicate->check;

    check_limit(audit, books, (struct limit){check, check->value, high, low, FALLS});
    for (unsigned i = 0; i < 2 && value_is_binary(low, OP_ADD); i++)
        check_limit(audit, books,
                    (struct limit){check, check->value, value_plain(low->operands[i]),
                                   low->operands[!i], RISES});
    if (value_is_binary(high, OP_SUB))
        check_limit(
            audit, books,
            (struct limit){check, check->value, value_plain(high->operands[1]), low, RISES});
}

static bool is_stored_sum(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return is_stored_number(value_plain(value));
}

static bool is_difference(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value_formula(value), OP_SUB) && !(value->taint & FROM_BALANCE);
}

/* A payout of all that is due, of at most that, or of what is due less what was paid before. */
static void check_payout(struct audit *audit, const struct books *books,
                         const struct movement *payout)
{
    const struct step *step = payout->step;
    const struct value *amount = value_formula(payout->amount);
    const struct value *due = value_plain(value_may_be(amount, is_stored_sum, NULL));
    const struct value *rest = value_may_be(amount, is_difference, NULL);

    if (is_marked_as_done(step))
        return;
    if (due)
        check_limit(audit, books, (struct limit){step, amount, due, payout->amount, FALLS});
    if (rest)
        check_limit(audit, books,
                    (struct limit){step, amount, value_plain(value_formula(rest)->operands[1]),
                                   payout->amount, RISES});
}

static void check_entry(struct audit *audit, const struct books *books, const struct entry *entry)
{
    FOR_EACH (const struct movement, payout, books_of_entry(books, entry))
        if (!payout->slot && payout->direction == FALLS)
            check_payout(audit, books, payout);
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        if (!check->required)
            continue;

        g_autoptr(GArray) predicates = g_array_new(false, false, sizeof(struct predicate));
        check_predicates(check, predicates);
        for (unsigned i = 0; i < predicates->len; i++)
            if (g_array_index(predicates, struct predicate, i).relation >= BELOW)
                check_predicate(audit, books, &g_array_index(predicates, struct predicate, i));
    }
}

void rule_unspent_limit(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct entry, entry, first->contract->entries)
        if (books_of_entry(books, entry)->len)
            check_entry(audit, books, entry);
}
