/* Properties of the plan, on random graphs of imports, and the reading of compilers' errors. */
#include "compile/attempt.h"
#include "compile/plan.h"
#include "sys/list.h"
#include "toolchain/install.h"

#include "compile/choice.h"
#include "compile/diagnostic.h"
#include "testing.h"

#include <string.h>

enum { ROUNDS = 60, MOST_FILES = 90 };

static struct source *add_source(GPtrArray *sources, const char *text)
{
    g_autofree char *name = g_strdup_printf("F%03u.sol", sources->len);
    struct source *source = source_from_text(name, text, strlen(text));

    source->name = g_strdup(name);
    source->audited = true;
    if (!source->imports)
        source->imports = g_ptr_array_new();
    g_ptr_array_add(sources, source);
    return source;
}

static GPtrArray *random_project(GRand *random)
{
    static const char *const pragmas[] = {"",
                                          "",
                                          "",
                                          "pragma solidity >=0.6.0;",
                                          "pragma solidity ^0.7.0;",
                                          "pragma solidity ^0.8.0;"};
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    int count = g_rand_int_range(random, 1, MOST_FILES);

    for (int i = 0; i < count; i++)
        add_source(sources, pragmas[g_rand_int_range(random, 0, G_N_ELEMENTS(pragmas))]);
    for (int i = g_rand_int_range(random, 0, count); i > 0; i--) {
        struct source *importer = sources->pdata[g_rand_int_range(random, 0, count)];

        g_ptr_array_add(importer->imports, sources->pdata[g_rand_int_range(random, 0, count)]);
    }
    return sources;
}

static void roots_cover_every_file_and_none_is_needless(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GPtrArray) sources = random_project(random);
        g_autoptr(GPtrArray) roots = plan_roots(sources);
        g_autoptr(GPtrArray) covered = plan_sources(roots);

        assert_int_equal(covered->len, sources->len);
        FOR_EACH (const struct root, root, roots)
            FOR_EACH (const struct root, other, roots)
                assert_true(root == other || !g_ptr_array_find(other->closure, root->source, NULL));
    }
}

static void assert_compilable(const GPtrArray *slice)
{
    const struct solc *solc = ((const struct root *)slice->pdata[0])->compilers->pdata[0];
    g_autoptr(GPtrArray) sources = plan_sources(slice);

    FOR_EACH (const struct source, source, sources) {
        assert_true(range_allows(source->versions, solc->version));
        FOR_EACH (const struct source, imported, source->imports)
            assert_true(g_ptr_array_find(sources, imported, NULL));
    }
}

static void each_root_has_a_problem_or_one_slice_that_can_compile(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    guint most_slices = 0, problems = 0;

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GPtrArray) sources = random_project(random);
        g_autoptr(GPtrArray) roots = plan_roots(sources);

        plan_compilers(roots, &(struct target){.sources = sources});

        g_autoptr(GPtrArray) slices = plan_slices(roots);
        FOR_EACH (const GPtrArray, slice, slices)
            assert_compilable(slice);
        FOR_EACH (const struct root, root, roots) {
            int homes = 0;

            FOR_EACH (GPtrArray, slice, slices)
                homes += g_ptr_array_find(slice, root, NULL);
            assert_int_equal(homes, root->problem ? 0 : 1);
            problems += root->problem != NULL;
        }
        most_slices = MAX(most_slices, slices->len);
    }
    assert_true(most_slices > 5 && problems > 0);
}

static void a_loose_pragma_takes_the_compiler_that_others_need(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);

    add_source(sources, "pragma solidity ^0.8.0;");
    add_source(sources, "");
    add_source(sources, "pragma solidity 0.8.4;");

    g_autoptr(GPtrArray) roots = plan_roots(sources);
    plan_compilers(roots, &(struct target){.sources = sources});
    FOR_EACH (const struct root, root, roots)
        assert_string_equal(((const struct solc *)root->compilers->pdata[0])->name, "0.8.4");
}

static void errors_are_read_in_the_old_form_and_the_new(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_autoptr(cJSON) output = cJSON_Parse(
        "{\"errors\": [{\"severity\": \"warning\", \"message\": \"Unused.\"},"
        "{\"severity\": \"error\", \"formattedMessage\": \"F000.sol:3:1: Error: Old.\\nx\\n^\"},"
        "{\"severity\": \"error\", \"type\": \"TypeError\", \"message\": \"New.\","
        " \"sourceLocation\": {\"file\": \"F000.sol\", \"start\": 2}}]}");

    add_source(sources, "a\nb\nc\n");

    g_autoptr(GPtrArray) read =
        diagnostics_read(output, &(struct target){.sources = sources}, &(struct solc){.name = "V"});
    const struct diagnostic *old = read->pdata[0], *new = read->pdata[1];
    assert_int_equal(read->len, 2);
    assert_string_equal(old->text, "F000.sol:3: Error: Old. (solc V)");
    assert_string_equal(new->text, "F000.sol:2: TypeError: New. (solc V)");
}

static void assert_last_words(const char *errors, const char *expected)
{
    g_autofree char *words = tool_last_words(errors);

    assert_string_equal(words, expected);
}

static void last_words_are_the_telling_ones(void **state G_GNUC_UNUSED)
{
    assert_last_words("", "");
    assert_last_words("Traceback\n  line\nKeyError: \xff\n\n", "KeyError: \uFFFD");
    assert_last_words("gc\nFATAL ERROR: out of memory\n 1: frame\n", "FATAL ERROR: out of memory");
    assert_last_words("thread panicked at a.rs:\nno node\nnote: x\n", "panicked at a.rs: no node");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roots_cover_every_file_and_none_is_needless),
        cmocka_unit_test(each_root_has_a_problem_or_one_slice_that_can_compile),
        cmocka_unit_test(a_loose_pragma_takes_the_compiler_that_others_need),
        cmocka_unit_test(errors_are_read_in_the_old_form_and_the_new),
        cmocka_unit_test(last_words_are_the_telling_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
