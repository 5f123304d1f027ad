#include "analysis/dataflow/requirement.h"

#include "analysis/ir/value.h"

/* How many of the checks above it each check is compared with. */
enum { CONFLICT_REACH = 256 };

/* The ways in which two numbers may stand to each other, as a set. */
enum { LESS = 1, SAME = 2, MORE = 4 };

GArray *entry_requirements(const struct entry *entry)
{
    GArray *predicates = g_array_new(false, false, sizeof(struct predicate));

    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (check->required)
            check_predicates(check, predicates);
    return predicates;
}

const struct step *entry_requiring(const struct entry *entry, predicate_test *test,
                                   const void *context)
{
    g_autoptr(GArray) requirements = entry_requirements(entry);

    FOR_EACH_PREDICATE(predicate, requirements)
    if (test(predicate, context))
        return predicate->check;
    return NULL;
}

/* How the predicate lets one of its sides stand to the other. */
static unsigned orders_of(const struct predicate *predicate, const struct value *side)
{
    unsigned beyond = side == predicate->left ? LESS : MORE;
    const unsigned orders[] = {
        [EQUAL] = SAME, [UNEQUAL] = LESS | MORE, [BELOW] = beyond, [AT_MOST] = beyond | SAME};

    return orders[predicate->relation];
}

static const struct value *other_side(const struct predicate *predicate, const struct value *side)
{
    return side == predicate->left ? predicate->right : predicate->left;
}

/* Whether the subject cannot stand in these ways to the two bounds. Bytes are padded on the right,
 * so two constants that differ as numbers may be the same bytes. */
static bool bounds_conflict(const struct value *subject, unsigned to_one, const struct value *one,
                            unsigned to_other, const struct value *other)
{
    if (value_same(one, other))
        return !(to_one & to_other);
    if (!one->integer || !other->integer)
        return false;

    int order = integer_compare(*one->integer, *other->integer);
    if (order == 0)
        return !(to_one & to_other);
    if (g_str_has_prefix(subject->type, "bytes"))
        return false;
    return order < 0 ? !(to_one & MORE) && !(to_other & LESS)
                     : !(to_one & LESS) && !(to_other & MORE);
}

bool predicates_conflict(const struct predicate *one, const struct predicate *other)
{
    const struct value *ours[] = {one->left, one->right}, *theirs[] = {other->left, other->right};

    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (ours[i]->kind != VALUE_CONSTANT && value_same(ours[i], theirs[j]) &&
                bounds_conflict(ours[i], orders_of(one, ours[i]), other_side(one, ours[i]),
                                orders_of(other, theirs[j]), other_side(other, theirs[j])))
                return true;
    return false;
}

/* What is known at a step is a chain of predicates, from the nearest check up the dominators. */
struct link {
    struct predicate predicate;
    const struct link *above;
};

static const struct step *conflict_in(const struct link *link, const struct predicate *predicate)
{
    for (int reach = CONFLICT_REACH; link && reach; link = link->above, reach--)
        if (predicates_conflict(&link->predicate, predicate))
            return link->predicate.check;
    return NULL;
}

const struct step **entry_conflicts(const struct entry *entry)
{
    const struct step **conflicts = g_new0(const struct step *, entry->steps->len);
    g_autofree const struct link **known = g_new0(const struct link *, entry->steps->len);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) predicates = g_array_new(false, false, sizeof(struct predicate));

    FOR_EACH (const struct step, step, entry->steps) {
        unsigned at = step->index;

        if (!step->dominator)
            continue;
        known[at] = known[step->dominator->index];
        conflicts[at] = conflicts[step->dominator->index];
        if (conflicts[at] || step->kind != STEP_CHECK)
            continue;
        check_predicates(step, g_array_set_size(predicates, 0));
        FOR_EACH_PREDICATE(predicate, predicates)
        {
            if (!conflicts[at])
                conflicts[at] = conflict_in(known[at], predicate);
            known[at] = g_memdup2(&(struct link){*predicate, known[at]}, sizeof(struct link));
            g_ptr_array_add(links, (void *)known[at]);
        }
    }
    return conflicts;
}
