#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/file.h"
#include "sys/paths.h"
#include "sys/process.h"
#include "sys/text.h"
#include "testing.h"

#include <sys/stat.h>
#include <unistd.h>

static int fresh_cache(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = scratch_folder(NULL);
    g_unsetenv("AUDITAI_CACHE_LIMIT");
    return !g_setenv("AUDITAI_CACHE", folder, TRUE);
}

static bool is_cached(const char *key)
{
    g_autoptr(GString) entry = cache_get(key);
    return entry != NULL;
}

static void a_damaged_entry_is_a_miss(void **state G_GNUC_UNUSED)
{
    g_autofree char *path = cache_path("entries/key");
    cache_put("key", "some\0data", 9);
    g_autoptr(GString) entry = cache_get("key");
    assert_int_equal(entry->len, 9);
    assert_memory_equal(entry->str, "some\0data", 9);

    g_autoptr(GString) stored = file_read(path, MEGABYTE, NULL);
    for (size_t i = 0; i < stored->len; i++) {
        g_file_set_contents(path, stored->str, (gssize)i, NULL);
        assert_false(is_cached("key"));
        stored->str[i] ^= 1;
        g_file_set_contents(path, stored->str, (gssize)stored->len, NULL);
        assert_false(is_cached("key"));
        stored->str[i] ^= 1;
    }
}

static void the_cache_drops_what_was_used_least_recently(void **state G_GNUC_UNUSED)
{
    g_setenv("AUDITAI_CACHE_LIMIT", "1", TRUE);
    g_autofree char *data = g_strnfill(100000, 'x');
    for (char name[] = "a"; *name <= 'z'; (*name)++) {
        cache_put(name, data, 100000);
        g_usleep(12000); /* file times are only as fine as the kernel's tick */
        assert_true(is_cached("a"));
        assert_true(cache_size() <= MEGABYTE);
    }
    assert_true(is_cached("z"));
    assert_false(is_cached("b"));
}

static void a_child_may_write_much_before_it_reads(void **state G_GNUC_UNUSED)
{
    g_autofree char *input = g_strnfill(3 * MEGABYTE, 'x');
    const char *argv[] = {"sh", "-c", "head -c 2000000 /dev/zero >&2; cat; exit 7", NULL};
    g_autoptr(Outcome) outcome =
        process_run(&(struct command){argv, .input = input, .input_length = 3 * MEGABYTE});
    assert_int_equal(outcome->output->len, 3 * MEGABYTE);
    assert_int_equal(outcome->errors->len, 2000000);
    assert_string_equal(outcome->failure, "exited with code 7");
}

static void a_child_that_ignores_signals_still_ends(void **state G_GNUC_UNUSED)
{
    const char *argv[] = {"sh", "-c", "trap '' TERM; sleep 600", NULL};
    g_autoptr(Outcome) outcome = process_run(&(struct command){argv, .time_limit = 0.25});
    assert_string_equal(outcome->failure, "timed out after 0.25 s");
    assert_int_equal(outcome->code, -1);
}

static void only_regular_files_within_the_limit_are_read(void **state G_GNUC_UNUSED)
{
    g_autofree char *pipe = cache_path("pipe"), *large = cache_path("large");
    assert_int_equal(mkfifo(pipe, 0600), 0);
    assert_null(file_read(pipe, MEGABYTE, NULL));
    assert_null(file_read("/dev/zero", MEGABYTE, NULL));
    g_file_set_contents(large, "12345", 5, NULL);
    assert_null(file_read(large, 4, NULL));
    g_autoptr(GString) contents = file_read(large, 5, NULL);
    assert_string_equal(contents->str, "12345");
}

static void untrusted_text_cannot_steer_a_terminal(void **state G_GNUC_UNUSED)
{
    g_autofree char *printable = text_printable("a\033[2J\r\xC2\x9B\t漢\xFF\n");
    assert_string_equal(printable, "a<U+001B>[2J<U+000D><U+009B>\t漢\uFFFD\n");
    g_autofree char *line = text_one_line(" a \n\t b\n");
    assert_string_equal(line, "a b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_damaged_entry_is_a_miss, fresh_cache),
        cmocka_unit_test_setup(the_cache_drops_what_was_used_least_recently, fresh_cache),
        cmocka_unit_test(a_child_may_write_much_before_it_reads),
        cmocka_unit_test(a_child_that_ignores_signals_still_ends),
        cmocka_unit_test_setup(only_regular_files_within_the_limit_are_read, fresh_cache),
        cmocka_unit_test(untrusted_text_cannot_steer_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
