/* The dataflow passes, each on a table of function bodies. A body marks what is asked about by
 * emitting it, since an event changes no state and keeps no value live. */
#include "analysis/dataflow/bounds/wrapping.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/value.h"

#include "sample.h"

struct question {
    const char *body;
    bool answer;
};

static const struct value *probed(const struct entry *entry, unsigned position)
{
    return last_step(entry, STEP_EMIT)->value->operands[position];
}

static void direct_taint_stops_at_storage_and_transitive_taint_does_not(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *body;
        unsigned direct, only_transitive;
    } cases[] = {
        {"emit Probe(7);", 0, 0},
        {"emit Probe(a + block.timestamp);", FROM_ARGUMENT | FROM_TIME, 0},
        {"a = 1; emit Probe(a);", 0, 0},
        {"emit Probe(twice(msg.value));", FROM_PAYMENT, 0},
        {"emit Probe(a > 0 ? block.number : msg.value);", FROM_HEIGHT | FROM_PAYMENT, 0},
        {"assembly { result := caller() } emit Probe(result);", FROM_CALLER, 0},
        {"emit Probe(table[a]);", FROM_STATE, FROM_ARGUMENT},
        {"emit Probe(other.ask(a));", FROM_REPLY, FROM_STATE | FROM_ARGUMENT},
        {"emit Probe(msg.sender.balance);", FROM_BALANCE, FROM_CALLER},
        /* Each function that comes later passes the time on to the one before it. */
        {"emit Probe(x);", FROM_STATE, FROM_TIME},
        {"x = y; emit Probe(0);", 0, 0},
        {"y = block.timestamp; emit Probe(y);", FROM_STATE | FROM_TIME, 0},
        /* It takes two iterations to get there. */
        {"uint next; while (a-- > 0) { result = next; next = msg.value; } emit Probe(result);",
         FROM_PAYMENT, 0},
    };
    g_auto(Sample) sample = SAMPLE_OF_CASES(
        "function twice(uint v) internal pure returns (uint) { return 2 * v; }", cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct value *value = probed(sample_entry(&sample, i), 0);

        assert_answer(cases[i].body, value->taint, cases[i].direct);
        assert_answer(cases[i].body, value->transitive_taint,
                      cases[i].direct | cases[i].only_transitive);
    }
}

static void values_are_the_same_until_their_state_may_change(void **state G_GNUC_UNUSED)
{
    enum likeness { DIFFERENT, ALIKE, SAME };
    static const struct {
        const char *body;
        enum likeness likeness;
    } cases[] = {
        {"emit Pair(a + b, a + b);", SAME},
        {"emit Pair(a - b, b - a);", DIFFERENT},
        {"emit Pair(2**255, 2**255 + 1);", DIFFERENT},
        {"emit Pair(table[a], table[a]);", SAME},
        {"emit Pair(table[a], table[b]);", DIFFERENT},
        {"uint old = x; y = a; emit Pair(old, x);", SAME},
        {"uint old = x; x = a; emit Pair(old, x);", ALIKE},
        {"uint old = x; if (b > 0) x = a; emit Pair(old, x);", ALIKE},
        {"uint old = x; if (b > 0) { x = a; return 0; } emit Pair(old, x);", SAME},
        {"uint old = table[a]; table[b] = 1; emit Pair(old, table[a]);", ALIKE},
        {"uint old = x; other.act(); emit Pair(old, x);", ALIKE},
        {"uint old = x; other.ask(a); emit Pair(old, x);", SAME},
        {"uint old = x; while (a-- > 0) { emit Pair(old, x); x = b; }", ALIKE},
        {"emit Pair(other.ask(a), other.ask(a));", ALIKE},
        {"x = a; emit Pair(a, x);", SAME},
        {"if (b > 0) x = a; emit Pair(a, x);", DIFFERENT},
        {"table[a] = b; emit Pair(b, table[m]);", DIFFERENT},
    };
    g_auto(Sample) sample = SAMPLE_OF_CASES("", cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct entry *entry = sample_entry(&sample, i);
        const struct value *one = probed(entry, 0), *other = probed(entry, 1);

        assert_answer(cases[i].body,
                      value_same(one, other)    ? SAME
                      : value_alike(one, other) ? ALIKE
                                                : DIFFERENT,
                      cases[i].likeness);
    }
}

static void a_read_is_live_if_something_depends_on_it(void **state G_GNUC_UNUSED)
{
    /* The question is about the slot of the last read. */
    static const struct question cases[] = {
        {"uint unused = x + 1;", false},
        {"emit Probe(x);", false},
        {"return x + 1;", true},
        {"require(x > a);", true},
        {"y = x;", true},
        {"table[x] = 1;", true},
        {"Other(msg.sender).ask(x);", true},
        {"x += a;", false},
        {"x -= a;", false},
        {"x *= a;", true},
        {"table[a] += b;", false},
        {"table[a] -= b;", true},
        {"uint sum = x + a; require(sum >= a); x = sum;", false},
        {"uint old = x; Other(msg.sender).act(); x = old + a;", true},
    };
    g_auto(Sample) sample = SAMPLE_OF_CASES("", cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct entry *entry = sample_entry(&sample, i);
        const struct slot *slot = last_step(entry, STEP_READ)->place->slot;

        assert_answer(cases[i].body, entry_relies_on_slot(entry, slot) != NULL, cases[i].answer);
    }
}

static bool says_a_is_below_b(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == BELOW && g_str_equal(predicate->left->name, "a") &&
           g_str_equal(predicate->right->name, "b");
}

static void a_guard_establishes_its_predicate_on_every_path(void **state G_GNUC_UNUSED)
{
    enum side { NEITHER, BEFORE, AFTER };
    static const struct {
        const char *body;
        enum side side;
    } cases[] = {
        {"require(a < b); emit Probe(0);", BEFORE},
        {"require(b > a); emit Probe(0);", BEFORE},
        {"require(a <= b); emit Probe(0);", NEITHER},
        {"require(!(a < b)); emit Probe(0);", NEITHER},
        {"if (a >= b) revert(); emit Probe(0);", BEFORE},
        {"if (a < b) x = 1; else emit Probe(0);", NEITHER},
        {"if (m > 0) require(a < b); emit Probe(0);", NEITHER},
        {"if (m > 0) require(a < b); else assert(b > a); emit Probe(0);", BEFORE},
        {"require(m > 0 && a < b); emit Probe(0);", BEFORE},
        {"require(m > 0 || a < b); emit Probe(0);", NEITHER},
        {"require(below(a, b) == true); emit Probe(0);", BEFORE},
        {"require(below(b, a)); emit Probe(0);", NEITHER},
        {"assembly { if iszero(lt(a, b)) { revert(0, 0) } } emit Probe(0);", BEFORE},
        {"emit Probe(0); require(a < b);", AFTER},
        {"emit Probe(0); if (m > 0) return 0; require(a < b);", NEITHER},
        {"emit Probe(0); if (a >= b) return 0;", NEITHER},
    };
    g_auto(Sample) sample =
        SAMPLE_OF_CASES("function below(uint p, uint q) internal pure returns (bool) "
                        "{ if (p < q) return true; return false; }",
                        cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct step *probe = last_step(sample_entry(&sample, i), STEP_EMIT);
        const struct step *before = guard_before(probe, says_a_is_below_b, NULL);
        const struct step *after = guard_after(probe, says_a_is_below_b, NULL);

        assert_answer(cases[i].body, before ? BEFORE : after ? AFTER : NEITHER, cases[i].side);
        assert_ptr_equal(guard_of(probe, says_a_is_below_b, NULL), before ? before : after);
    }
}

static bool is_write(const struct step *step, const void *unused G_GNUC_UNUSED)
{
    return step->kind == STEP_WRITE;
}

static void a_barrier_is_a_guard_or_a_step_on_every_path(void **state G_GNUC_UNUSED)
{
    static const struct question cases[] = {
        {"emit Probe(0);", false},
        {"x = 1; emit Probe(0);", true},
        {"emit Probe(0); x = 1;", true},
        {"if (m > 0) x = 1; emit Probe(0);", false},
        {"if (m > 0) x = 1; else require(a < b); emit Probe(0);", true},
        {"while (m-- > 0) x = 1; emit Probe(0);", true},
        {"while (m-- > 0) { if (n > 0) x = 1; emit Probe(0); }", false},
    };
    g_auto(Sample) sample = SAMPLE_OF_CASES("", cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct step *probe = last_step(sample_entry(&sample, i), STEP_EMIT);

        assert_answer(cases[i].body, barrier_of(probe, is_write, says_a_is_below_b, NULL) != NULL,
                      cases[i].answer);
    }
}

static void arithmetic_is_proved_safe_only_where_it_cannot_wrap(void **state G_GNUC_UNUSED)
{
    static const struct question cases[] = {
        {"emit Probe(a + b);", true},
        {"unchecked { emit Probe(a + b); }", false},
        {"unchecked { emit Probe(uint(m) * n); }", true},
        {"require(b <= a); unchecked { emit Probe(a - b); }", true},
        {"require(a <= b); unchecked { emit Probe(a - b); }", false},
        {"require(b <= x && x <= a); unchecked { emit Probe(a - b); }", true},
        {"require(a <= x); other.act(); unchecked { emit Probe(x - a); }", false},
        {"unchecked { emit Probe(a - a / 3); }", true},
        {"unchecked { emit Probe(a - (a < b ? a : b)); }", true},
        {"unchecked { emit Probe(a - (a < b ? b : a)); }", false},
        {"unchecked { emit Probe(a - (a < b ? a : m)); }", false},
        {"unchecked { uint sum = a + b; require(sum >= a); emit Probe(sum); }", true},
        {"require(a < 2**255 && b <= 2**255); unchecked { emit Probe(a + b); }", true},
        {"require(a <= 2**255 && b <= 2**255); unchecked { emit Probe(a + b); }", false},
        {"require(a < 256); emit Probe(uint8(a));", true},
        {"require(a <= 256); emit Probe(uint8(a));", false},
    };
    g_auto(Sample) sample = SAMPLE_OF_CASES("", cases);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct step *step = probed(sample_entry(&sample, i), 0)->step, *check = NULL;

        assert_answer(cases[i].body, arithmetic_cannot_wrap(step, &check), cases[i].answer);
    }
}

/* Tries every m from `least` to `most` with every n up to `limit`. */
static bool always_fits_a_byte(int least, int most, char symbol, int limit)
{
    for (int m = least; m <= most; m++)
        for (int n = 0; n <= limit; n++) {
            int result = symbol == '+' ? m + n : symbol == '-' ? m - n : m * n;

            if (result < 0 || result > G_MAXUINT8)
                return false;
        }
    return true;
}

static void bounds_on_bytes_agree_with_trying_every_number(void **state G_GNUC_UNUSED)
{
    enum { ROUNDS = 150 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(g_free);
    bool fits[ROUNDS];
    int fitting = 0;

    for (int i = 0; i < ROUNDS; i++) {
        char symbol = "+-*"[i % 3];
        int least = g_rand_int_range(random, 2, 100),
            most = least + g_rand_int_range(random, 0, 28);
        /* Near the edge, where a solver that is off by one goes wrong. */
        int edge = symbol == '+' ? G_MAXUINT8 - most : symbol == '-' ? least : G_MAXUINT8 / most;
        int limit = edge + g_rand_int_range(random, -1, 3);

        g_ptr_array_add(bodies, g_strdup_printf("require(m > %d && n <= %d); if (m >= %d) revert();"
                                                "unchecked { emit Probe(m %c n); }",
                                                least - 1, limit, most + 1, symbol));
        fitting += fits[i] = always_fits_a_byte(least, most, symbol, limit);
    }
    assert_in_range(fitting, ROUNDS / 4, ROUNDS * 3 / 4);

    g_auto(Sample) sample = sample_of("", bodies);
    for (int i = 0; i < ROUNDS; i++) {
        const struct step *step = probed(sample_entry(&sample, i), 0)->step, *check = NULL;

        assert_answer(bodies->pdata[i], arithmetic_cannot_wrap(step, &check), fits[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_taint_stops_at_storage_and_transitive_taint_does_not),
        cmocka_unit_test(values_are_the_same_until_their_state_may_change),
        cmocka_unit_test(a_read_is_live_if_something_depends_on_it),
        cmocka_unit_test(a_guard_establishes_its_predicate_on_every_path),
        cmocka_unit_test(a_barrier_is_a_guard_or_a_step_on_every_path),
        cmocka_unit_test(arithmetic_is_proved_safe_only_where_it_cannot_wrap),
        cmocka_unit_test(bounds_on_bytes_agree_with_trying_every_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
