/* A payout that is allowed while a flag is down must raise that flag, under the same keys. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static const struct value *flag_held_down(const struct predicate *predicate)
{
    const struct value *flag = predicate->left;

    return predicate->relation == EQUAL && value_is_number(predicate->right, 0) &&
                   flag->kind == VALUE_STATE && flag->count && g_str_equal(flag->slot->type, "bool")
               ? flag
               : NULL;
}

static const struct step *payout_after_check(const struct books *books, const struct step *check)
{
    FOR_EACH (const struct movement, movement, books_of_entry(books, check->entry))
        if (movement->direction == (movement->slot ? RISES : FALLS) && !movement->replaces &&
            step_dominates(check, movement->step))
            return movement->step;
    return NULL;
}

/* The flag's raising under other keys, if it is not raised under these. Those keys must not have
 * been checked as well, or this is a second condition on a flag that they use up. */
static const struct step *misplaced_mark(const struct value *flag)
{
    const struct step *misplaced = NULL;

    FOR_EACH (const struct step, write, flag->slot->writes) {
        if (!steps_share_path(write, flag->step))
            continue;
        if (values_share_keys(write->place, flag) || !value_is_number(write->value, 1))
            return NULL;
        FOR_EACH (const struct step, read, flag->slot->reads)
            if (read->entry == write->entry && values_share_keys(read->place, write->place))
                return NULL;
        misplaced = write;
    }
    return misplaced;
}

static void check_flag(struct audit *audit, const struct step *check, const struct value *flag,
                       const struct step *payout)
{
    const struct step *misplaced = misplaced_mark(flag);

    if (!misplaced)
        return;

    cJSON *finding =
        audit_report(audit, "wrong-key", misplaced, NULL, "%s checks `%s`, but marks `%s` as done.",
                     check->entry->name, value_text(flag), value_text(misplaced->place));
    audit_evidence(finding, check, "`%s` passes again in the next call", step_text(check));
    audit_evidence(finding, payout, "`%s` pays each time", step_text(payout));
}

void rule_misplaced_mark(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct entry, entry, first->contract->entries)
        FOR_EACH_STEP (check, STEP_CHECK, entry) {
            const struct step *payout = check->required ? payout_after_check(books, check) : NULL;
            if (!payout)
                continue;

            g_autoptr(GArray) predicates = g_array_new(false, false, sizeof(struct predicate));
            check_predicates(check, predicates);
            for (unsigned i = 0; i < predicates->len; i++) {
                const struct value *flag =
                    flag_held_down(&g_array_index(predicates, struct predicate, i));

                if (flag && step_is_routine(check))
                    check_flag(audit, check, flag, payout);
            }
        }
}
