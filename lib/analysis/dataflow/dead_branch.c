#include "analysis/dataflow/dead_branch.h"

#include "analysis/dataflow/exclusion.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/value.h"

/* Each costs a pass over the entry. */
enum { MOST_BRANCHES_TRIED = 16 };

struct search {
    predicate_test *test;
    const void *context;
    const struct step **stand_ins; /* by the index of a dead branch: the guard that it skips */
    GArray *known;                 /* of struct predicate: what the branch in question needs */
};

static bool guards_or_is_dead(const struct predicate *predicate, const void *context)
{
    const struct search *search = context;

    return search->stand_ins[predicate->check->index] ||
           (search->known && predicate_contradicts(predicate, search->known)) ||
           search->test(predicate, search->context);
}

/* 0 unless it is a constant that is written as a member of an enum. */
static unsigned members_of_enum(const struct value *constant)
{
    const struct node *member = constant->integer ? constant->node : NULL;

    if (member && member->declaration)
        member = member->declaration;
    return member && member->kind == NODE_ENUM_VALUE ? member->parent->items->len : 0;
}

/* As in the missing `else` of a chain that has tried each member. */
static bool denies_every_member(const struct step *branch)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(struct predicate));
    g_autoptr(GHashTable) denied = g_hash_table_new(g_int64_hash, g_int64_equal);

    check_predicates(branch, known);
    const struct predicate last =
        known->len ? g_array_index(known, struct predicate, 0) : (struct predicate){0};
    unsigned members = last.relation == UNEQUAL ? members_of_enum(last.right) : 0;
    if (!members || branch->loop || !g_str_has_prefix(last.left->type, "enum "))
        return false;
    for (const struct step *check = branch->dominator; check; check = check->dominator)
        if (check->kind == STEP_CHECK)
            check_predicates(check, known);
    FOR_EACH_PREDICATE(predicate, known)
    if (predicate->relation == UNEQUAL && value_same(predicate->left, last.left) &&
        members_of_enum(predicate->right))
        g_hash_table_add(denied, (void *)&predicate->right->value_number);
    return g_hash_table_size(denied) == members;
}

/* Whether each call that comes to the branch unguarded has ruled it out on the way. */
static bool is_dead(const struct step *branch, struct search search)
{
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(struct predicate));

    check_predicates(branch, known);
    search.known = known;
    return guard_before(branch->predecessors[0], guards_or_is_dead, &search) ||
           denies_every_member(branch);
}

/* The guard on the other side of an unguarded branch, or NULL. */
static const struct step *guard_skipped(const struct step *branch, const struct step **guards)
{
    const struct step *const *sides = branch->predecessors[0]->successors;
    const struct step *other = sides[sides[0] == branch];

    return other && !guards[branch->index] ? guards[other->index] : NULL;
}

const struct step **guards_of_live_paths(const struct entry *entry, predicate_test *test,
                                         const void *context)
{
    const struct step **guards = guards_of(entry, test, context);
    g_autofree const struct step **stand_ins = g_new0(const struct step *, entry->steps->len);
    struct search search = {test, context, stand_ins};
    unsigned tried = 0;

    FOR_EACH_STEP (branch, STEP_CHECK, entry) {
        const struct step *skipped = guard_skipped(branch, guards);

        if (!skipped || ++tried > MOST_BRANCHES_TRIED || !is_dead(branch, search))
            continue;
        stand_ins[branch->index] = stand_ins[skipped->index] ? stand_ins[skipped->index] : skipped;
        g_free(guards);
        guards = guards_of(entry, guards_or_is_dead, &search);
    }

    const struct step *of_all = entry->end ? guards[entry->end->index] : NULL;
    for (unsigned i = 0; i < entry->steps->len; i++) {
        const struct step *guard = guards[i] ? guards[i] : of_all;

        guards[i] = guard && stand_ins[guard->index] ? stand_ins[guard->index] : guard;
    }
    return guards;
}
