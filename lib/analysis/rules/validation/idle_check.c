/* Checks that are written wrongly, as their own logic shows: one that nothing can fail, one that
 * makes its neighbour needless, and a setter's that looks at the value which it replaces. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/settings.h"

static bool is_own_requirement(const struct step *check)
{
    return check->required && check->node->source->audited && !check->in_assembly;
}

/* A bound that a caller passes to a helper may rightly leave nothing to refuse. */
static bool takes_constants(const struct frame *frame)
{
    FOR_EACH (const struct value, argument, frame->arguments)
        if (argument->integer)
            return true;
    return false;
}

static void check_failure(struct audit *audit, const struct step *check)
{
    g_autoptr(GArray) needs = g_array_new(false, false, sizeof(struct predicate));
    struct step failure = *check;

    failure.truth = !check->truth;
    check_predicates(&failure, needs);
    for (unsigned i = 0; i < needs->len; i++)
        for (unsigned j = 0; j < i; j++)
            if (predicates_conflict(&g_array_index(needs, struct predicate, i),
                                    &g_array_index(needs, struct predicate, j))) {
                cJSON *finding = audit_report(
                    audit, "unfailing-check", check, NULL,
                    "`%s` fails only if two things hold that exclude each other, so it refuses "
                    "nothing. It may have `&&` for `||`, or the reverse.",
                    step_text(check));
                audit_evidence(finding, check, "every value passes this check");
            }
}

static bool adds_to(const struct value *sum, const struct value *term)
{
    return value_is_binary(sum, OP_ADD) && term->kind != VALUE_CONSTANT &&
           (value_same(value_plain(sum->operands[0]), term) ||
            value_same(value_plain(sum->operands[1]), term));
}

/* The two ends of a window, t and t + d, that are both taken for its end. */
static bool ends_later(const struct predicate *other, const void *context)
{
    const struct predicate *own = context;

    return other->relation >= BELOW && other->check->frame == own->check->frame &&
           value_is(value_plain(other->left), OP_TIMESTAMP) &&
           adds_to(value_plain(other->right), value_plain(own->right));
}

static void check_window(struct audit *audit, const struct predicate *predicate)
{
    const struct step *check = predicate->check;
    const struct step *other = entry_requiring(check->entry, ends_later, predicate);

    if (!other || !(step_dominates(check, other) || step_dominates(other, check)))
        return;

    cJSON *finding = audit_report(audit, "reversed-check", check, NULL,
                                  "`%s` takes the start of a window of time for its end, so %s "
                                  "works only before the window opens.",
                                  step_text(check), check->entry->name);
    audit_evidence(finding, check, "this check seems to be the wrong way round");
    audit_evidence(finding, other, "as it stands, `%s` can never fail alone", step_text(other));
}

static bool orders(const struct predicate *predicate, const void *value)
{
    return predicate->relation >= BELOW &&
           (value_contains(predicate->left, value) || value_contains(predicate->right, value));
}

static bool is_bound(const struct value *value)
{
    return value_is_at_least(value, 2) ||
           (value->kind == VALUE_STATE && value->slot->writers >= ACCESS_APPOINTED);
}

static void check_setter(struct audit *audit, const struct step *check, const struct value *old,
                         const struct value *bound)
{
    if (old->kind != VALUE_STATE || old->slot->is_unknown || !is_bound(bound))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, check->entry) {
        if (write->place->slot != old->slot || !value_alike(write->place, old) ||
            !write_is_setting(write) || write->once || !step_dominates(check, write) ||
            check_beside(write, orders, value_plain(write->value)))
            continue;

        cJSON *finding = audit_report(audit, "checks-old-value", check, NULL,
                                      "%s checks the old value of `%s`, and stores the new one "
                                      "unchecked.",
                                      check->entry->name, old->slot->name);
        audit_evidence(finding, check, "the old value is held against `%s`", value_text(bound));
        audit_evidence(finding, write, "any new value is stored, and a bad one blocks the setter");
    }
}

/* A check of the caller is for hollow_caller_check. */
void rule_idle_check(struct audit *audit, const struct entry *entry)
{
    g_autoptr(GArray) requirements = entry_requirements(entry);

    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (is_own_requirement(check) && !takes_constants(check->frame) &&
            !(check->value->transitive_taint & FROM_CALLER))
            check_failure(audit, check);
    FOR_EACH_PREDICATE(predicate, requirements)
    {
        const struct value *left = value_plain(predicate->left);
        const struct value *right = value_plain(predicate->right);

        if (predicate->relation < BELOW || !is_own_requirement(predicate->check))
            continue;
        if (value_is(left, OP_TIMESTAMP))
            check_window(audit, predicate);
        check_setter(audit, predicate->check, left, right);
        check_setter(audit, predicate->check, right, left);
    }
}
