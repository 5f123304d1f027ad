/* Manifests, remappings and stable names by example; paths and import graphs as properties. */
#include "solidity/config/glob.h"
#include "solidity/config/preference.h"
#include "solidity/imports/exports.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "solidity/stable_path.h"
#include "solidity/target.h"
#include "solidity/target_record.h"
#include "sys/cleanup.h"
#include "sys/list.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROUNDS = 20, FILES = 12 };

static void assert_taken(char *found, const char *expected)
{
    assert_string_equal(found, expected);
    g_free(found);
}

static void assert_leads(const GPtrArray *remappings, const char *importer, const char *import,
                         const char *expected)
{
    const struct remapping *chosen = remappings_choose(remappings, importer, import);
    assert_taken(chosen ? remapping_apply(chosen, importer, import) : g_strdup(""), expected);
}

static void remappings_are_chosen_as_solc_does(void **state G_GNUC_UNUSED)
{
    struct manifest *manifest = manifest_new("/p");
    manifest_add(manifest, "remappings.txt",
                 "old/:a=ancient\na/b/=long\na/=first/\n:a/=last/\nhttps://x/=web/\nroot/=\n");
    assert_leads(manifest->remappings, "/p/A.sol", "a/X.sol", "/p/last/X.sol");
    assert_leads(manifest->remappings, "/p/A.sol", "a/b/X.sol", "/p/long/X.sol");
    assert_leads(manifest->remappings, "/p/old/A.sol", "a/b/X.sol", "/p/ancient/b/X.sol");
    assert_leads(manifest->remappings, "/p/older/A.sol", "a/X.sol", "/p/last/X.sol");
    assert_leads(manifest->remappings, "/p/A.sol", "https://x/X.sol", "/p/web/X.sol");
    assert_leads(manifest->remappings, "/p/A.sol", "root/X.sol", "/p/X.sol");
    assert_leads(manifest->remappings, "/p/A.sol", "ab/X.sol", "");
    manifest_free(manifest);
}

/* `expected` has "GLOB VERSIONS EVM" for each preference, with a dash for what is open. */
static void assert_prefers(const struct manifest *manifest, const char *expected)
{
    GString *text = g_string_new(NULL);
    FOR_EACH (const struct preference, preference, manifest->preferences) {
        g_autofree char *versions = preference->versions ? range_print(preference->versions) : NULL;
        g_string_append_printf(text, "%s%s %s %s", text->len ? "; " : "",
                               preference->glob ? preference->glob : "-", versions ? versions : "-",
                               preference->evm_version ? preference->evm_version : "-");
    }
    assert_taken(g_string_free(text, false), expected);
}

static void assert_file_prefers(const char *name, const char *text, const char *expected)
{
    struct manifest *manifest = manifest_new("/p");
    manifest_add(manifest, name, text);
    assert_prefers(manifest, expected);
    manifest_free(manifest);
}

static void foundry_toml_is_read_past_what_does_not_matter(void **state G_GNUC_UNUSED)
{
    struct manifest *manifest = manifest_new("/p");
    manifest_add(manifest, "foundry.toml",
                 "[ profile . \"default\" ] # ours\n"
                 "note = '''\n[profile.other]\n'''\n"
                 "fs_permissions = [{ access = \"read\", path = \"]\" },\n  { src = 'no' }]\n"
                 "\"src\" = \"a\\u0020#b\"\nsolc = './evil'\nsolc_version = '0.8.19'\n"
                 "evm_version = 'Paris'\nlibs = [\n 'x', # ]\n \"../y\",\n]\n"
                 "[profile.default.fuzz]\nsrc = 'no'\n[profile.ci]\nsrc = 'no'");
    assert_string_equal(manifest->source_folders->pdata[0], "/p/a #b");
    assert_prefers(manifest, "- 0.8.19 -; - - paris");
    assert_int_equal(manifest->library_folders->len, 2);
    assert_string_equal(manifest->library_folders->pdata[1], "/y");
    manifest_free(manifest);
}

static void a_script_gives_its_literal_settings(void **state G_GNUC_UNUSED)
{
    struct manifest *manifest = manifest_new("/p");
    manifest_add(manifest, "hardhat.config.ts",
                 "const plugin = {version: '2.1.0'}; // solidity: '0.5.0'\n"
                 "export default {solidity: {compilers: [{\"version\": \"0.8.24\",\n"
                 "settings: {evmVersion: 'cancun'}}]}, paths: {sources: ['./src']}}");
    assert_prefers(manifest, "- 0.8.24 cancun");
    assert_string_equal(manifest->source_folders->pdata[0], "/p/src");
    manifest_free(manifest);
}

static void a_restriction_takes_the_first_profile_that_suits_it(void **state G_GNUC_UNUSED)
{
    assert_file_prefers("foundry.toml", "[profile.default]\nsolc = '/bin/evil'",
                        "- - -; - - osaka");
    assert_file_prefers(
        "foundry.toml",
        "[profile.default]\nevm_version = 'paris'\nadditional_compiler_profiles = [\n"
        " {name = 'ir', via_ir = true, evm_version = 'london'},\n"
        " {name = 'new', evm_version = 'prague', optimizer_runs = 10_000}]\n"
        "[[profile.default.compilation_restrictions]]\npaths = 'src/A.sol'\n"
        "min_evm_version = 'cancun'\nversion = '>=0.8.24, <0.8.28'\n"
        "[[profile.default.compilation_restrictions]]\npaths = 'src/B*'\nvia_ir = true\n"
        "[[profile.default.compilation_restrictions]]\npaths = 'C'\nmin_optimizer_runs = 5_000\n"
        "[[profile.default.compilation_restrictions]]\npaths = 'D'\nversion = '=0.8.20'\n",
        "/p/src/A.sol >=0.8.24 <0.8.28 prague; /p/src/B* - london; /p/C - prague; "
        "/p/D 0.8.20 paris; - - -; - - paris");
}

static void each_compiler_of_a_script_has_its_own_evm(void **state G_GNUC_UNUSED)
{
    assert_file_prefers(
        "hardhat.config.ts",
        "import {task} from 'hardhat/config'; task('x', async () => { log({version: '0.1.0'}); });"
        "const evmVersion = process.env.EVM ?? 'cancun'; const settings = {evmVersion};"
        "const OLD = {version: '0.7.6', settings: {evmVersion: 'istanbul'}};"
        "const config: Config = {networks: {a: {accounts: f(1, {b: 2})}}, solidity: {"
        " compilers: [{settings: {evmVersion: 'paris'}, version: '0.8.20'},"
        "             {version: '0.8.24', settings: {...settings, viaIR: true}}],"
        " overrides: {'contracts/Old.sol': OLD}}}; export default config;",
        "/p/contracts/Old.sol 0.7.6 istanbul; - 0.8.24 cancun; - 0.8.20 paris");
    assert_file_prefers("hardhat.config.js",
                        "export default defineConfig({solidity: {profiles: {default: "
                        "{version: '0.8.28', settings: {evmVersion: 'prague'}}}}})",
                        "- 0.8.28 prague");
    assert_file_prefers("truffle-config.js",
                        "module.exports = {compilers: {solc: {version: '^0.5.0', "
                        "settings: {evmVersion: 'byzantium'}}}}",
                        "- >=0.5.0 <0.6.0 byzantium");
    assert_file_prefers("brownie-config.yaml",
                        "compiler: # ours\r\n  evm_version: istanbul\r\n  solc:\r\n"
                        "    version: '0.6.12'\r\n  vyper:\r\n    version: 0.2.8\r\n",
                        "- 0.6.12 -; - - istanbul");
}

static void assert_exports(const char *json, const char *subpath, const char *expected)
{
    g_autoptr(cJSON) exports = cJSON_Parse(json);
    g_autoptr(GPtrArray) paths = exports_resolve(exports, subpath);
    g_ptr_array_add(paths, NULL);
    assert_taken(g_strjoinv(" ", (char **)paths->pdata), expected);
}

static void exports_are_read_as_node_does(void **state G_GNUC_UNUSED)
{
    const char *exports =
        "{\".\": \"./A.sol\", \"./*\": \"./all/*\", \"./*.sol\": \"./src/*/*.sol\", \"./x/*\": "
        "null,"
        " \"./x/B.sol\": [{\"types\": \"./no\"}, {\"node\": {\"default\": \"./one\"}}, \"./two\"],"
        " \"./old/\": \"./legacy/\"}";
    assert_exports(exports, ".", "./A.sol");
    assert_exports(exports, "./B.sol", "./src/B/B.sol");
    assert_exports(exports, "./B.json", "./all/B.json");
    assert_exports(exports, "./x/A.sol", "");
    assert_exports(exports, "./x/B.sol", "./one ./two");
    assert_exports(exports, "./old/B.sol", "./legacy/B.sol");
    assert_exports("\"./A.sol\"", ".", "./A.sol");
    assert_exports("{\"default\": \"./A.sol\"}", ".", "./A.sol");
    assert_exports("{\"default\": \"./A.sol\"}", "./A.sol", "");
}

static void a_glob_is_seen_from_a_folder_of_any_name(void **state G_GNUC_UNUSED)
{
    g_autofree char *glob = glob_from("/[a]{b}*", "./src/**/{Old,Mock}*.sol");
    assert_true(glob_covers(glob, "/[a]{b}*/src/Old.sol"));
    assert_true(glob_covers(glob, "/[a]{b}*/src/x/y/MockToken.sol"));
    assert_false(glob_covers(glob, "/[a]{b}*/src/NotOld.sol"));
    assert_false(glob_covers(glob, "/ab/src/Old.sol"));
}

static char *random_folder(GRand *random, const char *top)
{
    static const char *const names[] = {"a", "ab", "a b", "a_b", "合"};
    GString *path = g_string_new(top);
    for (int depth = g_rand_int_range(random, 0, 4); depth > 0; depth--)
        g_string_append_printf(path, "/%s", names[g_rand_int(random) % G_N_ELEMENTS(names)]);
    g_autofree char *text = g_string_free(path, false);
    return path_join("/", text);
}

static void the_relative_way_leads_to_the_path(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < ROUNDS * ROUNDS; round++) {
        g_autofree char *path = random_folder(random, ""), *folder = random_folder(random, "");
        g_autofree char *way = path_relative(path, folder);
        assert_taken(path_join(folder, way), path);
        assert_int_equal(path_within(path, folder) == NULL, g_str_has_prefix(way, ".."));
    }
}

static void put(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void enter_scratch_folder(void)
{
    g_autofree char *folder = scratch_folder(NULL);
    assert_int_equal(chdir(folder), 0);
}

static void a_file_has_one_name_from_everywhere(void **state G_GNUC_UNUSED)
{
    enter_scratch_folder();
    put("src/repository/.git/HEAD", "");
    put("src/repository/bank/foundry.toml", "");
    put("src/repository/bank/src/A.sol", "");
    assert_int_equal(symlink("src/repository/bank", "link"), 0);

    assert_taken(project_relative_path("link", "link/src/A.sol"), "src/A.sol");
    assert_taken(project_relative_path("link/src/A.sol", "./link/src/A.sol"), "src/A.sol");
    assert_taken(repository_relative_path("link", "link/src/A.sol"), "bank/src/A.sol");
    assert_int_equal(chdir("link/src"), 0);
    assert_taken(project_relative_path(".", "A.sol"), "src/A.sol");
    assert_taken(project_relative_path("label", "../src/A.sol"), "src/A.sol");
    assert_taken(project_relative_path("a.json", "/c/staged/0123456789abcdef/x/A.sol"), "x/A.sol");
}

/* File i declares Ci, and imports file (i + 1) % FILES and one other, each in some spelling. */
static void put_random_project(GRand *random, int imported[FILES][2])
{
    g_autoptr(GPtrArray) paths = paths_new();
    for (int i = 0; i < FILES; i++) {
        g_autofree char *folder = random_folder(random, "/src");
        g_ptr_array_add(paths, g_strdup_printf("%s/%.*s.sol", folder, i + 1, "!!!!!!!!!!!!"));
    }
    put("remappings.txt", "@x/=src/");
    for (int i = 0; i < FILES; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *folder = g_path_get_dirname(paths->pdata[i]);
        for (int j = 0; j < 2; j++) {
            imported[i][j] = j ? g_rand_int_range(random, 0, FILES) : (i + 1) % FILES;
            const char *path = paths->pdata[imported[i][j]];
            g_autofree char *way = path_relative(path, folder);
            const char *spellings[][2] = {
                {"./", way}, {"", path + 1}, {"@x", path + strlen("/src")}};
            const char **spelling = spellings[g_rand_int(random) % G_N_ELEMENTS(spellings)];
            g_string_append_printf(text, "import '%s%s';", spelling[0], spelling[1]);
        }
        g_string_append_printf(text, "contract C%d {}", i);
        put((char *)paths->pdata[i] + 1, text->str);
    }
}

static int number_of(const struct source *source)
{
    assert_non_null(source);
    return (int)g_ascii_strtoll(source_contract_at(source, 1)->name + 1, NULL, 10);
}

static char *key_of(const struct target *target)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    target_add_to_key(target, key);
    return g_strdup(g_checksum_get_string(key));
}

static void imports_lead_a_compiler_to_the_files_that_were_meant(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < ROUNDS; round++) {
        int imported[FILES][2];
        enter_scratch_folder();
        put_random_project(random, imported);
        g_autoptr(Target) target = target_resolve(".", &(struct choices){0});
        assert_int_equal(target->sources->len, FILES);

        FOR_EACH (const struct source, source, target->sources) {
            for (int j = 0; j < 2; j++) {
                const struct import_path *import = source->import_paths->pdata[j];
                g_autofree char *way = g_strconcat(source->name, "/../", import->path, NULL);
                g_autofree char *name = path_join("/", way);
                assert_int_equal(number_of(target_source_named(target, name + 1)),
                                 imported[number_of(source)][j]);
            }
        }
        g_autoptr(cJSON) record = target_record(target);
        g_autoptr(Target) reread = target_from_record(record);
        g_autofree char *key = key_of(target);
        assert_taken(key_of(reread), key);
    }
}

int main(void)
{
    g_unsetenv("FOUNDRY_PROFILE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(remappings_are_chosen_as_solc_does),
        cmocka_unit_test(foundry_toml_is_read_past_what_does_not_matter),
        cmocka_unit_test(a_script_gives_its_literal_settings),
        cmocka_unit_test(a_restriction_takes_the_first_profile_that_suits_it),
        cmocka_unit_test(each_compiler_of_a_script_has_its_own_evm),
        cmocka_unit_test(exports_are_read_as_node_does),
        cmocka_unit_test(a_glob_is_seen_from_a_folder_of_any_name),
        cmocka_unit_test(the_relative_way_leads_to_the_path),
        cmocka_unit_test(a_file_has_one_name_from_everywhere),
        cmocka_unit_test(imports_lead_a_compiler_to_the_files_that_were_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
