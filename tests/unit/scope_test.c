/* Scope files as contests publish them and people paste them, against one repository. */
#include "solidity/path.h"
#include "solidity/target.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "testing.h"

#include <unistd.h>

#define VAULT "app/src/Vault.sol"
#define POOL "app/src/core/Pool.sol"
#define FEES "app/src/core/My_Fees.sol"
#define OLD "app/src/v1/Vault.sol"
#define SPACED "app/src/v1/Two Words.sol"
#define SCRIPT "app/script/Deploy.s.sol"
#define MOCK "app/src/mocks/Mock.sol"
#define PACKAGE "app/lib/dep/src/Token.sol"

/* In the order in which results are told. */
static const char *const FILES[] = {VAULT, POOL, FEES, OLD, SPACED, SCRIPT, MOCK, PACKAGE};

static int enter_repository(void **state G_GNUC_UNUSED)
{
    g_autofree char *scratch = scratch_folder(NULL);
    bool is_made = chdir(scratch) == 0 && g_mkdir_with_parents(".git", 0700) == 0;
    for (size_t i = 0; is_made && i < G_N_ELEMENTS(FILES); i++) {
        g_autofree char *folder = g_path_get_dirname(FILES[i]);
        is_made = g_mkdir_with_parents(folder, 0700) == 0 &&
                  g_file_set_contents(FILES[i], "contract A {}", -1, NULL);
    }
    return !is_made || !g_file_set_contents("app/foundry.toml", "[profile.default]", -1, NULL);
}

/* The audited files, and then "?LINE" for each entry that matches nothing. */
static char *chosen(const char *path, const char *bytes, size_t length, struct patterns patterns)
{
    g_autoptr(ScopeFile) file = scope_file_parse("scope.txt", bytes, length, NULL);
    assert_non_null(file);
    g_autoptr(Target) target =
        target_resolve(path, &(struct choices){patterns, .scope_file = file});
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        FOR_EACH (const struct source, source, target->sources) {
            if (source->audited && g_str_has_suffix(source->path, FILES[i]))
                g_string_append(text, FILES[i]);
        }
    }
    FOR_EACH (const struct scope_entry, entry, file->entries) {
        if (!entry->has_matched)
            g_string_append_printf(text, "?%d", entry->line);
    }
    return g_string_free(text, false);
}

static void assert_means(const char *text, const char *expected)
{
    g_autofree char *absolute = path_real("app");
    const char *const paths[] = {".", "app", absolute};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *found = chosen(paths[i], text, strlen(text), (struct patterns){0});
        if (!g_str_equal(found, expected))
            fail_msg("in %s, \"%s\" gives %s, not %s", paths[i], text, found, expected);
    }
}

static void a_path_may_start_anywhere(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {
        VAULT,
        "./" VAULT,
        "/" VAULT,
        "src/Vault.sol",
        "./src/Vault.sol",
        "app\\src\\Vault.sol",
        "2026-01-bank/" VAULT,
        VAULT ":Vault",
        "src/Vault",
        "https://example.org/org/bank/blob/main/" VAULT "#L1-L9",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_means(forms[i], VAULT);
    g_autofree char *absolute = path_real(VAULT);
    assert_means(absolute, VAULT);
    assert_means("Pool.sol\nMy_Fees", POOL FEES);
    assert_means("Vault.sol", VAULT OLD);
    assert_means("src/v1/Two Words.sol", SPACED);
}

static void globs_are_read_as_the_shell_does(void **state G_GNUC_UNUSED)
{
    assert_means("src/*.sol", VAULT);
    assert_means("src/**/*.sol", VAULT POOL FEES OLD SPACED);
    assert_means("*.sol", VAULT POOL FEES OLD SPACED);
    assert_means("./src/core/", POOL FEES);
    assert_means("**/core/**", POOL FEES);
    assert_means("src/core/{Pool,Gone}.sol\nsrc/v[0-9]/V????.sol", POOL OLD);
    assert_means("src\n!src/v1\n" OLD "\n!Pool.sol", VAULT FEES OLD);
}

static void what_is_set_aside_can_be_listed(void **state G_GNUC_UNUSED)
{
    assert_means(SCRIPT "\n" PACKAGE, SCRIPT PACKAGE);
    assert_means("./script/Deploy.s.sol\nsrc/mocks/*.sol", SCRIPT MOCK);
}

static void lists_tables_and_trees_are_read(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {
        "# Bank\n// 2 files\n\n" VAULT " # the core\n#" OLD "\n" POOL " (80 nSLOC)",
        "Files in scope:\n- `" VAULT "`\n* [x] **" POOL "**\n<!-- " OLD " -->",
        "1. " VAULT "\n2) " POOL " - the pool",
        "[\"" VAULT "\", \"" POOL "\"]",
        "[\n  \"" VAULT "\",\n  \"" POOL "\"\n]",
        VAULT " " POOL,
        "- [" VAULT "](" VAULT ")\n- [Pool](https://example.org/o/r/blob/c0ffee/" POOL ")",
        "| Source | SLOC | Uses |\n|---|--:|:-|\n| /" VAULT " | 1,200 | lib/dep/src/Token.sol |\n"
        "| [Pool.sol](" POOL ") | 7 | `@dep/*` |\n| **Totals** | 1,207 | |",
        "| 1 | Vault.sol | " VAULT " |\n| 2 | Pool.sol | N/A | [@dep/*](https://example.org) |",
        "File\tnSLOC\n" VAULT "\t12\n" POOL "\t7\nTotal\t19",
        "path,lines\n" VAULT ",12\n" POOL ",7",
        "```\nsrc\n├── core\n│   └── Pool.sol\n└── Vault.sol\n\n2 directories, 2 files\n```",
        "./src/\n#-- core\n|   #-- Pool.sol\n#-- Vault.sol",
        "src\n|-- core\n|   `-- Pool.sol\n`-- Vault.sol",
        "- src/\n  - Vault.sol\n  - core/\n    - Pool.sol",
        "## Scope\nsrc/\n## Out of scope\nsrc/v1/*\nsrc/core/My\\_Fees.sol",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_means(forms[i], VAULT POOL);
    assert_means("src/core\n  " VAULT, VAULT POOL FEES);
}

static void no_line_is_lost_or_bent_to_fit(void **state G_GNUC_UNUSED)
{
    assert_means(VAULT "\nsrc/Pool.sol\nsrc/Token.sol\nsrc/v2/Vault.sol", VAULT "?2?3?4");
    assert_means("src/api.vy\n\nsrc/[.sol\nsee the README\n!Gone.sol\n../../etc", "?1?3?4?5?6");
}

static void assert_chosen(const char *path, const char *text, struct patterns patterns,
                          const char *expected)
{
    g_autofree char *found = chosen(path, text, strlen(text), patterns);
    assert_string_equal(found, expected);
}

static void the_path_and_the_patterns_still_count(void **state G_GNUC_UNUSED)
{
    assert_chosen("app/src/v1", VAULT "\n" SPACED, (struct patterns){0}, SPACED "?1");
    assert_chosen(OLD, "src/Vault.sol", (struct patterns){0}, "?1");
    assert_chosen(".", "src/core\n" SCRIPT,
                  (struct patterns){(char *[]){"mocks", NULL}, (char *[]){"My*", "script", NULL}},
                  POOL MOCK);
}

static void assert_refused(const char *bytes, size_t length, const char *reason)
{
    g_autoptr(GError) error = NULL;
    assert_null(scope_file_parse("scope.txt", bytes, length, &error));
    assert_non_null(strstr(error->message, reason));
}

static void a_file_of_no_use_is_refused(void **state G_GNUC_UNUSED)
{
    assert_refused("", 0, "lists nothing");
    assert_refused("# none\n!src\n", 12, "lists nothing");
    assert_refused("s\0r\0c\0", 6, "is not text");
    g_autoptr(GString) many = g_string_new(NULL);
    for (int i = 0; i <= SCOPE_ENTRY_LIMIT; i++)
        g_string_append(many, "a\n");
    assert_refused(many->str, many->len, "more than the limit");
    g_strdelimit(many->str, "\n", ' ');
    assert_refused(many->str, many->len, "scope.txt:1 is longer than the limit");
}

#define ANY_OF(random, ...)                                                                        \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[g_rand_int_range(random, 0, G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

static void any_listing_of_files_gives_those_files(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GString) text = g_string_new(ANY_OF(random, "", "\xef\xbb\xbf"));
        g_autoptr(GString) expected = g_string_new(NULL);
        const char *ending = ANY_OF(random, "\n", "\r\n", "\r", "\n\n# note\n");
        int subset = g_rand_int_range(random, 1, 1 << G_N_ELEMENTS(FILES));
        for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
            if (!(subset >> i & 1))
                continue;
            g_string_append(text, expected->len ? ending : "");
            g_string_append(text, ANY_OF(random, "", "  ", "\t", "\xc2\xa0", "- ", "| ", "3. "));
            g_string_append(text, ANY_OF(random, "", "./", "/"));
            g_string_append(text, FILES[i] + (g_rand_boolean(random) ? strlen("app/") : 0));
            g_string_append(text,
                            ANY_OF(random, "", " ", "\xe2\x80\x8b", ",", " | 12 |", " # why"));
            g_string_append(expected, FILES[i]);
        }
        gsize size;
        const char *encoding = *text->str == '\xef' ? "UTF-8" : ANY_OF(random, "UTF-8", "UTF-16");
        g_autofree char *bytes = g_convert(text->str, -1, encoding, "UTF-8", NULL, &size, NULL);
        g_autofree char *found =
            chosen(ANY_OF(random, ".", "app"), bytes, size, (struct patterns){0});
        if (!g_str_equal(found, expected->str))
            fail_msg("\"%s\" gives %s", text->str, found);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_may_start_anywhere),
        cmocka_unit_test(globs_are_read_as_the_shell_does),
        cmocka_unit_test(what_is_set_aside_can_be_listed),
        cmocka_unit_test(lists_tables_and_trees_are_read),
        cmocka_unit_test(no_line_is_lost_or_bent_to_fit),
        cmocka_unit_test(the_path_and_the_patterns_still_count),
        cmocka_unit_test(a_file_of_no_use_is_refused),
        cmocka_unit_test(any_listing_of_files_gives_those_files),
    };
    return cmocka_run_group_tests(tests, enter_repository, NULL);
}
