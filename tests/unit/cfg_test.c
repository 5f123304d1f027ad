/* Reachability, dominators and guards against a plain search, on the CFGs of random functions. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

#include "sample.h"

enum { FUNCTIONS = 60, NESTING = 3 };

static void append_block(GString *code, GRand *random, int depth, bool in_loop);

static void append_statement(GString *code, GRand *random, int depth, bool in_loop)
{
    /* A # stands for a block, and an @ for the body of a loop. */
    static const char *const forms[] = {
        "x = a;",
        "require(msg.value == 1);",
        "require(a < y);",
        "if (a < x) return 1;",
        "if (b < x) revert();",
        "if (b < y) #",
        "if (a > x || b > y) # else #",
        "if (msg.value == 1) # else #",
        "while (a < x) @",
        "do @ while (b < y);",
        "for (uint i; i < a; i++) @",
    };
    enum { FORMS_WITHOUT_BLOCKS = 5 };

    for (const char *at =
             forms[g_rand_int_range(random, 0, depth ? G_N_ELEMENTS(forms) : FORMS_WITHOUT_BLOCKS)];
         *at; at++)
        if (*at == '#' || *at == '@')
            append_block(code, random, depth - 1, in_loop || *at == '@');
        else
            g_string_append_c(code, *at);
}

static void append_block(GString *code, GRand *random, int depth, bool in_loop)
{
    static const char *const jumps[] = {"", "", "", "", "", "return 2;", "break;", "continue;"};
    enum { JUMPS_OUTSIDE_LOOPS = 6 };

    g_string_append(code, "{ ");
    for (int i = g_rand_int_range(random, 1, 4); i > 0; i--)
        append_statement(code, random, depth, in_loop);
    g_string_append_printf(
        code, " %s }",
        jumps[g_rand_int_range(random, 0, in_loop ? G_N_ELEMENTS(jumps) : JUMPS_OUTSIDE_LOOPS)]);
}

static int compile_random_functions(void **state)
{
    static struct sample sample;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(g_free);

    for (int i = 0; i < FUNCTIONS; i++) {
        GString *code = g_string_new("");

        append_block(code, random, NESTING, false);
        g_ptr_array_add(bodies, g_string_free(code, false));
    }
    sample = sample_of("", bodies);
    *state = &sample;
    return 0;
}

static int free_functions(void **state)
{
    sample_clear(*state);
    return 0;
}

static void visit(const struct step *from, step_test *blocks, const void *context, bool *seen)
{
    for (int i = 0; i < 2; i++) {
        const struct step *next = from->successors[i];

        if (!next || seen[next->index])
            continue;
        seen[next->index] = true;
        if (!blocks(next, context))
            visit(next, blocks, context, seen);
    }
}

/* By index, the steps that paths from this one get to. They stop at a step that `blocks`. */
static bool *search(const struct step *from, step_test *blocks, const void *context)
{
    bool *seen = g_new0(bool, from->entry->steps->len);

    visit(from, blocks, context, seen);
    return seen;
}

static bool is_step(const struct step *step, const void *other)
{
    return step == other;
}

static void a_step_reaches_what_a_search_finds(void **state)
{
    const struct sample *sample = *state;
    guint most_steps = 0;

    FOR_EACH (const struct entry, entry, sample->contract->entries) {
        const struct step *middle = entry->steps->pdata[entry->steps->len / 2];

        FOR_EACH (const struct step, from, entry->steps) {
            g_autofree bool *found = search(from, is_step, NULL);
            g_autofree bool *avoiding = search(from, is_step, middle);

            FOR_EACH (const struct step, to, entry->steps)
                assert_int_equal(step_reaches(from, to), found[to->index]);
            assert_int_equal(step_reaches_avoiding(from, entry->end, is_step, middle),
                             avoiding[entry->end->index]);
        }
        most_steps = MAX(most_steps, entry->steps->len);
    }
    assert_true(most_steps > 64); /* a row of the matrix has several words */
}

static void a_step_dominates_what_cannot_be_reached_without_it(void **state)
{
    const struct sample *sample = *state;

    FOR_EACH (const struct entry, entry, sample->contract->entries)
        FOR_EACH (const struct step, earlier, entry->steps) {
            const struct step *start = entry->steps->pdata[0];
            g_autofree bool *found = search(start, is_step, earlier);

            FOR_EACH (const struct step, later, entry->steps)
                assert_int_equal(step_dominates(earlier, later),
                                 earlier == start || earlier == later ||
                                     (later != start && !found[later->index]));
        }
}

static bool says_paid(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && value_is(predicate->left, OP_MSG_VALUE);
}

static bool checks_payment(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    return step->kind == STEP_CHECK && step->truth && value_is(step->value, OP_EQ);
}

static void a_step_is_guarded_when_no_path_avoids_the_check(void **state)
{
    const struct sample *sample = *state;
    unsigned guarded = 0, open = 0;

    FOR_EACH (const struct entry, entry, sample->contract->entries) {
        g_autofree bool *unchecked = search(entry->steps->pdata[0], checks_payment, NULL);
        g_autofree const struct step **guards = guards_of(entry, says_paid, NULL);

        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            g_autofree bool *onward = search(write, checks_payment, NULL);
            bool before = !unchecked[write->index], after = !onward[entry->end->index];

            assert_int_equal(guard_before(write, says_paid, NULL) != NULL, before);
            assert_int_equal(guard_after(write, says_paid, NULL) != NULL, after);
            assert_int_equal(guards[write->index] != NULL, before || after);
            guarded += after;
            open += !before && !after;
        }
    }
    assert_true(guarded > 5 && open > 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_reaches_what_a_search_finds),
        cmocka_unit_test(a_step_dominates_what_cannot_be_reached_without_it),
        cmocka_unit_test(a_step_is_guarded_when_no_path_avoids_the_check),
    };
    return cmocka_run_group_tests(tests, compile_random_functions, free_functions);
}
