#include "analysis/dataflow/guard.h"

#include "analysis/dataflow/formula.h"
#include "analysis/ir/value.h"

/* Conditions share their parts, so reading one in full could take for ever. */
enum { EFFORT_PER_CHECK = 400 };

struct query {
    predicate_test *test;
    const void *context;
    const struct step **guards; /* guard_before of the steps so far; NULL for one check alone */
    const struct step *check;
    int effort;
    GSList *phis;               /* those being read: meeting one again, in a loop, adds nothing */
    bool only_certain;          /* for check_predicates: no side of an `or` */
    step_test *stops;           /* for barrier_of */
    const struct step *subject; /* the step that barrier_of asks about */
};

static bool holds(struct query *query, const struct value *left, enum relation relation,
                  const struct value *right)
{
    struct predicate predicate = {left, relation, right, query->check};
    struct predicate mirrored = {right, relation, left, query->check};

    return query->test(&predicate, query->context) ||
           (relation <= UNEQUAL && query->test(&mirrored, query->context));
}

/* Whether a condition with this truth value establishes a predicate that passes the test. */
static bool implies(struct query *query, const struct value *condition, bool truth);

static bool is_boolean(const struct value *value)
{
    return g_str_equal(value->type, "bool") || value_is_test(value);
}

/* That a value equals a constant, or does not. With no constant, that it is true, or is not. */
struct outcome {
    const struct value *constant;
    bool holds;
};

static bool phi_implies(struct query *query, const struct value *phi, struct outcome outcome);

static bool equality_implies(struct query *query, const struct value *left,
                             const struct value *right, bool equal)
{
    if (left->kind == VALUE_CONSTANT && right->kind != VALUE_CONSTANT)
        return equality_implies(query, right, left, equal);
    if (is_boolean(left) && (value_is_number(right, 0) || value_is_number(right, 1)))
        return implies(query, left, equal == value_is_number(right, 1));
    if (left->kind == VALUE_PHI && right->integer && g_str_has_prefix(left->type, "enum ") &&
        phi_implies(query, left, (struct outcome){right, equal}))
        return true;
    return holds(query, left, equal ? EQUAL : UNEQUAL, right);
}

static bool outcome_implies(struct query *query, const struct value *value, struct outcome outcome)
{
    return outcome.constant ? equality_implies(query, value, outcome.constant, outcome.holds)
                            : implies(query, value, outcome.holds);
}

static bool rules_out(const struct value *value, struct outcome outcome)
{
    return value->kind == VALUE_CONSTANT &&
           (outcome.constant ? value_same(value, outcome.constant) : !value_is_number(value, 0)) !=
               outcome.holds;
}

static bool is_computed(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind != VALUE_PHI && value->kind != VALUE_CONSTANT;
}

/* As `found` in a search loop, which is only ever set to constants. */
static bool is_flag(const struct value *phi)
{
    return !value_may_be(phi, is_computed, NULL);
}

static bool is_possible(const struct value *value, const void *outcome)
{
    return value->kind != VALUE_PHI && !rules_out(value, *(const struct outcome *)outcome);
}

/* Each operand that can give the phi this outcome must establish a predicate, by itself or on its
 * path to the join. */
static bool ways_imply(struct query *query, const struct value *phi, struct outcome outcome)
{
    bool has_way = false;

    for (unsigned i = 0; i < phi->count; i++) {
        const struct value *operand = phi->operands[i];
        const struct step *from = phi->step->predecessors[i];

        if (outcome.constant ? !value_may_be(operand, is_possible, &outcome)
                             : rules_out(operand, outcome))
            continue;
        if (!query->guards && outcome_implies(query, operand, outcome))
            return true;
        if (query->guards && !(from && query->guards[from->index]) &&
            !outcome_implies(query, operand, outcome))
            return false;
        has_way = true;
    }
    return query->guards && has_way;
}

static bool phi_implies(struct query *query, const struct value *phi, struct outcome outcome)
{
    GSList reading = {(void *)phi, query->phis};

    if (query->only_certain || --query->effort < 0)
        return false;
    if (g_slist_find(query->phis, phi))
        return query->guards && is_flag(phi);
    query->phis = &reading;
    bool is_implied = ways_imply(query, phi, outcome);
    query->phis = reading.next;
    return is_implied;
}

/* Where both sides of an `and` or an `or` are known, either will do; otherwise it takes both. */
static bool sides_imply(struct query *query, const struct value *condition, bool truth)
{
    const struct value *const *sides = condition->operands;
    bool is_and = condition->op == OP_AND, is_or = condition->op == OP_OR;
    bool both_known =
        truth ? is_and || condition->op == OP_BIT_AND : is_or || condition->op == OP_BIT_OR;
    bool one_known = truth ? is_or || condition->op == OP_BIT_OR : is_and;
    bool only_mentions = !query->guards && !query->only_certain;

    if (both_known || (only_mentions && (is_and || is_or)))
        return implies(query, sides[0], truth) || implies(query, sides[1], truth);
    return one_known && !query->only_certain && implies(query, sides[0], truth) &&
           implies(query, sides[1], truth);
}

static bool implies(struct query *query, const struct value *condition, bool truth)
{
    const struct value *const *operands = condition->operands;
    enum op op = condition->op;

    if (--query->effort < 0)
        return false;
    if (op == OP_NOT)
        return implies(query, operands[0], !truth);
    if (condition->kind == VALUE_PHI &&
        phi_implies(query, condition, (struct outcome){NULL, truth}))
        return true;
    if (g_slist_find(query->phis, condition))
        return false;
    if (op_is_equality(op))
        return equality_implies(query, operands[0], operands[1], truth == (op == OP_EQ));
    if (op_is_ordering(op)) {
        bool ascends = (op == OP_LT || op == OP_LE) == truth;
        bool is_strict = (op == OP_LT || op == OP_GT) == truth;

        return holds(query, operands[!ascends], is_strict ? BELOW : AT_MOST, operands[ascends]);
    }
    if (sides_imply(query, condition, truth))
        return true;
    if (op == OP_AND || op == OP_OR)
        return false;

    const struct value *zero = query->check->entry->values->pdata[0];
    return holds(query, condition, truth ? UNEQUAL : EQUAL, zero);
}

static bool loop_stops(const struct query *query, const struct step *head)
{
    const GPtrArray *steps = head->entry->steps;

    if (step_in_loop(query->subject, head))
        return false;
    for (unsigned index = head->index + 1; index < steps->len; index++) {
        const struct step *step = steps->pdata[index];

        if (step_in_loop(step, head) &&
            (query->stops(step, query->context) ||
             (query->test && step->required && check_mentions(step, query->test, query->context))))
            return true;
    }
    return false;
}

static bool establishes(struct query *query, const struct step *step)
{
    if (query->stops &&
        (step->kind == STEP_LOOP ? loop_stops(query, step) : query->stops(step, query->context)))
        return true;
    query->check = step;
    query->effort = EFFORT_PER_CHECK;
    return step->kind == STEP_CHECK && query->test && implies(query, step->value, step->truth);
}

/* guard_before for the steps up to `last`. The edge back to a loop's head adds no new path. */
static const struct step **guards_before(const struct step *last, struct query query)
{
    const GPtrArray *steps = last->entry->steps;

    query.guards = g_new0(const struct step *, steps->len);
    for (unsigned index = 1; index <= last->index; index++) {
        const struct step *step = steps->pdata[index];
        const struct step *guard = query.guards[step->predecessors[0]->index];

        if (step->kind == STEP_JOIN && !query.guards[step->predecessors[1]->index])
            guard = NULL;
        query.guards[index] = guard ? guard : establishes(&query, step) ? step : NULL;
    }
    return query.guards;
}

/* guard_after for the steps from `first` on. A step slips if it can reach the end without passing a
 * guard, and all others are guarded. */
static const struct step **guards_after(const struct step *first, struct query query)
{
    const struct entry *entry = first->entry;
    unsigned count = entry->steps->len;
    const struct step **after = g_new0(const struct step *, count);
    g_autofree const struct step **nothing = g_new0(const struct step *, count);
    g_autofree bool *slips = g_new0(bool, count);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    query.guards = nothing;
    if (entry->end)
        g_ptr_array_add(pending, (void *)entry->end);
    while (pending->len) {
        const struct step *step = g_ptr_array_steal_index(pending, pending->len - 1);

        if (slips[step->index] || (step != first && !step_reaches(first, step)))
            continue;
        slips[step->index] = true;
        if (establishes(&query, step))
            after[step->index] = step;
        for (int i = 0; i < 2 && step->predecessors[i] && !after[step->index]; i++)
            g_ptr_array_add(pending, (void *)step->predecessors[i]);
    }

    /* Each of the others gets a check that lies ahead of it. */
    for (unsigned index = count; index-- > 0;) {
        const struct step *step = entry->steps->pdata[index];

        for (int i = 0; i < 2 && step->successors[i] && !slips[index] && !after[index]; i++)
            after[index] = after[step->successors[i]->index];
    }
    for (unsigned index = 0; index < count; index++) {
        const struct step *loop = ((struct step *)entry->steps->pdata[index])->loop;

        if (!slips[index] && !after[index] && loop)
            after[index] = after[loop->index];
    }
    return after;
}

const struct step *guard_before(const struct step *step, predicate_test *test, const void *context)
{
    g_autofree const struct step **guards = guards_before(step, (struct query){test, context});

    return guards[step->index];
}

const struct step *guard_after(const struct step *step, predicate_test *test, const void *context)
{
    g_autofree const struct step **guards = guards_after(step, (struct query){test, context});

    return guards[step->index];
}

const struct step *guard_of(const struct step *step, predicate_test *test, const void *context)
{
    const struct step *before = guard_before(step, test, context);

    return before ? before : guard_after(step, test, context);
}

const struct step *barrier_of(const struct step *step, step_test *stops, predicate_test *test,
                              const void *context)
{
    struct query query = {test, context, .stops = stops, .subject = step};
    g_autofree const struct step **before = guards_before(step, query);

    if (before[step->index])
        return before[step->index];

    g_autofree const struct step **after = guards_after(step, query);
    return after[step->index];
}

const struct step **guards_of(const struct entry *entry, predicate_test *test, const void *context)
{
    const GPtrArray *steps = entry->steps;
    const struct step **guards =
        guards_before(steps->pdata[steps->len - 1], (struct query){test, context});
    g_autofree const struct step **after =
        guards_after(steps->pdata[0], (struct query){test, context});

    for (unsigned i = 0; i < steps->len; i++)
        if (!guards[i])
            guards[i] = after[i];
    return guards;
}

const struct value *predicate_affirms(const struct predicate *predicate)
{
    bool is_zero = value_is_number(predicate->right, 0);

    if (predicate->relation == UNEQUAL)
        return is_zero ? predicate->left : NULL;
    if (predicate->relation == EQUAL)
        return is_zero ? NULL : predicate->left;
    return predicate->relation == AT_MOST && value_is_number(predicate->left, 0) ? NULL
                                                                                 : predicate->right;
}

static bool collect(const struct predicate *predicate, const void *predicates)
{
    g_array_append_vals((GArray *)predicates, predicate, 1);
    return false;
}

void check_predicates(const struct step *check, GArray *predicates)
{
    struct query query = {collect, predicates, .only_certain = true};

    establishes(&query, check);
}

bool check_mentions(const struct step *check, predicate_test *test, const void *context)
{
    struct query query = {test, context};

    return establishes(&query, check);
}
