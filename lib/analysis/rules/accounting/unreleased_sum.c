/* A sum that only ever rises, although the contract treats it as what is still owed: it sets that
 * much of its funds aside, or waits for the sum to be back at zero. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"
#include "analysis/security/books/sight.h"

enum { QUOTED = 3, DUST = 1000 };

/* The first rise, if every write is one. */
static const struct movement *only_rise(const struct books *books, const struct slot *slot)
{
    FOR_EACH (const struct movement, movement, books_of_slot(books, slot))
        if (movement->direction == FALLS || movement->replaces)
            return NULL;
    FOR_EACH (const struct step, write, slot->writes)
        if (write->place->slot != slot)
            return NULL;

    const struct movement *rise = books_moving(books, slot, RISES);
    return rise && !rise->amount->integer ? rise : NULL;
}

static bool is_read_of(const struct value *value, const struct slot *slot)
{
    value = value_plain(value);
    return value->kind == VALUE_STATE && value->slot == slot;
}

static bool wants_none(const struct predicate *predicate, const void *slot)
{
    return predicate->relation != UNEQUAL && is_read_of(predicate->left, slot) &&
           value_is_at_most(predicate->right, DUST);
}

static bool sets_aside(const struct step *step, const struct slot *slot)
{
    return step_computes(step, OP_SUB) && step->value->matters &&
           step->value->operands[0]->taint & FROM_BALANCE &&
           is_read_of(step->value->operands[1], slot);
}

/* Whoever adds to the sum may ask that it be zero only so as to add once. */
static const struct step *use_as_debt(const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads) {
        if (entry_writing(read->entry, slot) || read->entry->function->traits & IS_VIEW)
            continue;
        FOR_EACH (const struct step, step, read->entry->steps)
            if (sets_aside(step, slot) ||
                (step->kind == STEP_CHECK && step->required &&
                 guard_before(step->successors[0], wants_none, slot) == step))
                return step;
    }
    return NULL;
}

static bool has_site(const GPtrArray *steps, const struct step *step)
{
    FOR_EACH (const struct step, known, steps)
        if (step_site(known) == step_site(step))
            return true;
    return false;
}

static void check_slot(struct audit *audit, const struct books *books, const struct slot *slot)
{
    const struct movement *rise = only_rise(books, slot);
    const struct step *use = rise ? use_as_debt(slot) : NULL;
    const struct movement *income = use ? books_match(books, rise, NULL) : NULL;
    g_autoptr(GPtrArray) payouts = g_ptr_array_new();

    if (!use || (use->kind == STEP_CHECK && (!income || income->direction != RISES)) ||
        sight_of_writers(use->entry->contract, slot) != SIGHT_FULL)
        return;
    FOR_EACH (const struct movement, funds, books_of_slot(books, NULL))
        if (funds->direction == FALLS && funds->step->entry != use->entry &&
            (!income || funds_are_alike(funds, income)) && payouts->len < QUOTED &&
            !has_site(payouts, funds->step))
            g_ptr_array_add(payouts, (void *)funds->step);
    if (!payouts->len)
        return;

    cJSON *finding = audit_report(audit, "unreleased-sum", rise->step, slot_declaration(slot),
                                  "`%s` is taken for the funds that are still "
                                  "owed, but nothing lowers it when they leave.",
                                  slot->name);
    audit_evidence(finding, rise->step, "`%s` raises it", step_text(rise->step));
    FOR_EACH (const struct step, payout, payouts)
        audit_evidence(finding, payout, "`%s` pays, and leaves it as it is", step_text(payout));
    audit_evidence(finding, use, "`%s` takes it for what is owed", step_text(use));
}

void rule_unreleased_sum(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct slot, slot, first->contract->slots)
        check_slot(audit, books, slot);
}
