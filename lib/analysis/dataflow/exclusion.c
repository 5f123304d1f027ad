#include "analysis/dataflow/exclusion.h"

#include "analysis/dataflow/requirement.h"

/* What a loop computes may differ from round to round. */
static bool is_steady(const struct value *value)
{
    return value->kind == VALUE_CONSTANT || (!value->step->loop && value->step->kind != STEP_LOOP);
}

/* Assembly compares the same words with and without their signs. */
static bool is_comparable(const struct predicate *predicate)
{
    return !predicate->check->in_assembly && is_steady(predicate->left) &&
           is_steady(predicate->right);
}

bool predicate_contradicts(const struct predicate *predicate, const void *context)
{
    const GArray *known = context;

    for (unsigned i = 0; is_comparable(predicate) && i < known->len; i++) {
        const struct predicate *earlier = &g_array_index(known, struct predicate, i);

        if (is_comparable(earlier) && predicates_conflict(earlier, predicate))
            return true;
    }
    return false;
}

const struct step **steps_excluded_by(const struct step *step)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(struct predicate));
    const struct entry *entry = step->entry;

    for (const struct step *check = step; check; check = check->dominator)
        if (check->kind == STEP_CHECK)
            check_predicates(check, known);
    return guards_of(entry, predicate_contradicts, known);
}

bool step_excludes(const struct step *step, const struct step *other)
{
    g_autofree const struct step **excluded = steps_excluded_by(step);

    return excluded[other->index] != NULL;
}
