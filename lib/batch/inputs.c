#include "batch/inputs.h"

#include "llm/prompt/intent.h"
#include "solidity/scope/catalog.h"
#include "solidity/target_record.h"
#include "sys/cache.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/paths.h"
#include "toolchain/install.h"
#include "toolchain/solc.h"

#include <fts.h>
#include <glob.h>
#include <sys/stat.h>
#include <wordexp.h>

/* A larger file, such as an interpreter, is known by its size and date. */
#define LARGEST_HASHED (16 * MEGABYTE)

static void add_contents(GChecksum *digest, const char *path)
{
    g_autoptr(GString) contents = file_read(path, LARGEST_HASHED, NULL);
    key_add(digest, path);
    if (contents)
        key_add_bytes(digest, contents->str, contents->len);
    else
        key_add_stamp(digest, path);
}

/* No program can set a file's ctime back, as it can the mtime. */
static void add_last_change(GChecksum *stamp, const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    const gint64 change[] = {(gint64)about.st_ino, about.st_ctim.tv_sec, about.st_ctim.tv_nsec};
    key_add_bytes(stamp, change, sizeof change);
}

char *target_digest(const cJSON *record, char **stamp)
{
    g_autoptr(Target) target = whole_target_from_record(record);
    g_autoptr(Catalog) catalog = catalog_new(target);
    g_autoptr(GPtrArray) callees = catalog_callees(catalog, target->sources);
    g_autofree char *line = json_print(record);
    g_autofree char *compiler = target->solc ? g_find_program_in_path(target->solc) : NULL;
    g_autoptr(GChecksum) digest = key_new("target");
    g_autofree char *intent = intent_of(target);
    key_add(digest, line);
    key_add(digest, intent);
    target_add_to_key(target, digest);
    catalog_add_to_key(catalog, target->sources, digest);
    key_add_stamp(digest, compiler ? compiler : "");
    FOR_EACH (const char, manifest, target->manifests)
        add_contents(digest, manifest);

    g_autoptr(GChecksum) changes = g_checksum_copy(digest);
    if (g_file_test(target->name, G_FILE_TEST_IS_REGULAR))
        add_last_change(changes, target->name);
    FOR_EACH (const char, manifest, target->manifests)
        add_last_change(changes, manifest);
    FOR_EACH (const struct source, source, target->sources)
        add_last_change(changes, source->path);
    FOR_EACH (const struct source, source, callees)
        add_last_change(changes, source->path);
    *stamp = g_strdup(g_checksum_get_string(changes));
    return g_strdup(g_checksum_get_string(digest));
}

static int by_name(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* Git and Python write to their folders while a program's meaning stays the same. */
static bool is_bookkeeping(const char *name)
{
    return g_str_equal(name, ".git") || g_str_equal(name, "__pycache__");
}

/* Lists the file at `path`, or all the files under it. */
static void list_tree(GPtrArray *files, char *path)
{
    FTS *walk = *path ? fts_open((char *[]){path, NULL}, FTS_LOGICAL, by_name) : NULL;
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && is_bookkeeping(entry->fts_name))
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            g_ptr_array_add(files, g_strdup(entry->fts_path));
    }
    if (walk)
        fts_close(walk);
}

/* In a command, a word such as "." or "/" is seldom a folder of the engine's own. */
static bool holds_working_directory(const char *path)
{
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    g_autofree char *here = g_get_current_dir();
    size_t length = strlen(folder);
    return length == 1 || (g_str_has_prefix(here, folder) && strchr("/", here[length]));
}

/* Such a path leads to another file in each process. */
static bool names_an_open_file(const char *path)
{
    return g_regex_match_simple("^/(dev/std|dev/fd/|proc/)", path, G_REGEX_RAW, 0);
}

static void list_named(GPtrArray *files, char *word)
{
    char *program = strchr(word, '/') ? NULL : g_find_program_in_path(word);
    if (program)
        g_ptr_array_add(files, program);
    if (!holds_working_directory(word) && !names_an_open_file(word))
        list_tree(files, word);
}

/* Lists what an engine's command names: its programs, scripts and data, but not the files that its
 * output is redirected to. Nothing is run. */
static void list_engine(GPtrArray *files, char *command)
{
    list_named(files, command);
    g_auto(GStrv) pieces = g_regex_split_simple(
        ">[>&|]?\\s*[^\\s;&|)]+|((?:'[^']*'|\"[^\"]*\"|\\\\.|[^\\s;&|()<>=`'\"])+)", command,
        G_REGEX_RAW, 0);
    for (char **piece = pieces; *piece; piece++) {
        wordexp_t words;
        if (wordexp(*piece, &words, WRDE_NOCMD) != 0)
            continue;
        for (size_t i = 0; i < words.we_wordc; i++)
            list_named(files, words.we_wordv[i]);
        wordfree(&words);
    }
}

static GPtrArray *list_users_files(char **options)
{
    static const char *const variables[] = {"AUDITAI_PATH", "AUDITAI_DATA", "AUDITAI_KNOWLEDGE"};
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_auto(GStrv) folders = setting_list(variables[i]);
        for (char **folder = folders; *folder; folder++)
            list_tree(files, *folder);
    }
    for (; *options; options++) {
        if (g_str_equal(*options, "--engine") && options[1])
            list_engine(files, *++options);
    }
    return files;
}

static void add_product(GChecksum *digest)
{
    static const char *const patterns[] = {"bin/*", "lib/toolchain/*", "lib/data/*", "lib/data/*/*",
                                           "lib/data/*/*/*"};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *pattern = product_path(patterns[i]);
        glob_t found = {0};
        glob(pattern, 0, NULL, &found);
        for (size_t j = 0; j < found.gl_pathc; j++)
            key_add_stamp(digest, found.gl_pathv[j]);
        globfree(&found);
    }
    const GPtrArray *compilers = solc_all();
    FOR_EACH (const struct solc, solc, compilers)
        solc_add_to_key(solc, digest);
    g_autofree char *aderyn = tool_on_path("aderyn");
    key_add_stamp(digest, aderyn ? aderyn : "");
}

/* Every variable of ours counts, a new or a user's one too, but those that cannot change a complete
 * result. A batch is often resumed just to give it more time or money. */
static bool decides_result(const char *variable)
{
    return g_regex_match_simple(
        "^(AUDITAI|MIMO)_(?!(TIMEOUT|API_TIMEOUT|API_RETRIES|CONCURRENCY|MAX_COST|LEDGER|CACHE|"
        "CACHE_LIMIT|EXEC_PATH|FAN_OUT|WORKERS|OPTIONS_.*)$)",
        variable, G_REGEX_RAW, 0);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_environment(GChecksum *digest)
{
    g_auto(GStrv) names = g_listenv();
    qsort(names, g_strv_length(names), sizeof *names, by_text);
    for (char **name = names; *name; name++) {
        if (!setting(*name) || !decides_result(*name))
            continue;
        key_add(digest, *name);
        key_add(digest, g_str_has_suffix(*name, "_API_KEY") ? "any key" : setting(*name));
    }
}

char *settings_digest(char **options)
{
    g_autoptr(GChecksum) digest = key_new("settings");
    g_autofree char *here = g_get_current_dir();
    key_add(digest, here);
    add_product(digest);
    add_environment(digest);
    g_autoptr(GPtrArray) files = list_users_files(options);
    FOR_EACH (const char, file, files)
        add_contents(digest, file);
    for (; *options; options++)
        key_add(digest, *options);
    return g_strdup(g_checksum_get_string(digest));
}

char *settings_stamp(char **options)
{
    g_autoptr(GChecksum) stamp = key_new("settings");
    g_autoptr(GPtrArray) files = list_users_files(options);
    FOR_EACH (const char, file, files)
        add_last_change(stamp, file);
    return g_strdup(g_checksum_get_string(stamp));
}
