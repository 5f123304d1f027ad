/* A function that cannot succeed, since its own steps make one of its checks fail. */
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"

/* The write of this entry that the read is sure to see. A call in between is taken to leave it
 * alone, which is what a lock is for. */
static const struct step *source_of(const struct value *read)
{
    const struct step *last = NULL;

    if (read->kind != VALUE_STATE || read->count || read->slot->is_unknown)
        return NULL;
    FOR_EACH (const struct step, write, read->slot->writes)
        if (write->entry == read->step->entry && step_reaches(write, read->step))
            last = write;
    return last && last->place->slot == read->slot && step_dominates(last, read->step) ? last
                                                                                       : NULL;
}

static bool is_own_code_size(const struct value *value)
{
    if (value_is_member(value, "length"))
        value = value->operands[0];
    return value_is(value, OP_CODE) && value->count &&
           value_is(value_plain(value->operands[0]), OP_THIS);
}

/* The constant that a value is known to be, or NULL. */
static const struct integer *known(const struct value *value)
{
    const struct step *write = source_of(value);

    return value_plain(write ? write->value : value)->integer;
}

/* An initializer lets itself be run again only while the contract is being constructed. */
static bool is_false(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    if (is_own_code_size(predicate->left))
        return predicate->relation != UNEQUAL && value_is_number(predicate->right, 0);

    const struct integer *left = known(predicate->left);
    const struct integer *right = left ? known(predicate->right) : NULL;
    if (!right)
        return false;

    int order = integer_compare(*left, *right);
    const bool holds[] = {
        [EQUAL] = order == 0, [UNEQUAL] = order != 0, [BELOW] = order < 0, [AT_MOST] = order <= 0};
    return !holds[predicate->relation];
}

static bool is_written_before(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return source_of(value) != NULL;
}

/* An earlier run of the same check that every path to it passes, or NULL. */
static const struct step *first_run_of(const struct step *check)
{
    const struct step *above = check->dominator;

    while (above && !(above->required && above->node == check->node))
        above = above->dominator;
    return above;
}

/* Where the function that is at fault takes the guard, rather than within the guard's modifier. */
static const struct node *guard_site(const struct step *check)
{
    for (const struct frame *frame = check->frame; frame->caller; frame = frame->caller)
        if (frame->function->kind == NODE_MODIFIER && frame->site->source->audited)
            return frame->site;
    return step_site(check);
}

static void check_own_writes(struct audit *audit, const struct entry *entry)
{
    g_autofree const struct step **conflicts = NULL;

    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        const struct value *read = check->required && check->value->taint & FROM_STATE
                                       ? value_find(check->value, is_written_before, NULL)
                                       : NULL;
        if (!read || guard_before(check, is_false, NULL) != check)
            continue;

        const struct step *first = first_run_of(check);
        if (!conflicts)
            conflicts = entry_conflicts(entry);
        if (first ? conflicts[check->dominator->index] != NULL : !step_dominates(check, entry->end))
            continue;

        cJSON *finding = audit_report(
            audit, "sure-revert", check, first ? guard_site(check) : NULL,
            first
                ? "%s passes the same guard twice, and the first pass sets `%s` so that the second "
                  "reverts."
                : "%s sets `%s` to a value that its own later check refuses, so it always reverts.",
            entry->name, read->slot->name);
        audit_evidence(finding, source_of(read), "`%s` is set here", read->slot->name);
        audit_evidence(finding, check, "this check then fails");
        return;
    }
}

static void check_conflicts(struct audit *audit, const struct entry *entry)
{
    g_autofree const struct step **conflicts = entry_conflicts(entry);
    const struct step *earlier = conflicts[entry->end->index], *later = entry->end;

    if (!earlier)
        return;
    while (conflicts[later->dominator->index])
        later = later->dominator;

    cJSON *finding = audit_report(
        audit, "sure-revert", later, step_site_with(later, earlier),
        "%s makes two checks that cannot both pass, so it always reverts.", entry->name);
    audit_evidence(finding, earlier, "`%s` must hold", step_text(earlier));
    audit_evidence(finding, later, "and so must `%s`", step_text(later));
}

void rule_sure_revert(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || entry->is_opaque || entry->is_blurred)
        return;
    check_own_writes(audit, entry);
    check_conflicts(audit, entry);
}
