#include "execution/foundry/project.h"

#include "execution/code/dialect.h"
#include "execution/foundry/test.h"
#include "solidity/config/evm.h"
#include "solidity/path.h"
#include "sys/error.h"
#include "sys/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define CONFIG_HEADING                                                                             \
    "# Written by AuditAI, which replaces this file and the tests that it lists.\n"
#define STAND_IN "console.sol"
#define LISTED "# test: "

struct test_folder {
    char *path;
    GTree *remappings; /* the text of an import -> its file */
    GTree *tests;      /* the file's name -> its source */
    char *earlier;     /* the text of the foundry.toml that was there */
    const struct solc *solc;
    bool has_several_compilers;
    const char *evm_version;
    enum optimization optimization;
};

static int by_text(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static GString *read_configuration(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "foundry.toml", NULL);

    return file_read(path, 16 * MEGABYTE, NULL);
}

bool test_folder_check(const char *path, GError **error)
{
    g_autoptr(GString) earlier = read_configuration(path);

    if (g_mkdir_with_parents(path, 0777) != 0 || access(path, W_OK) != 0)
        return fail(error, "cannot write tests in %s: %s", path, g_strerror(errno));

    g_autoptr(GPtrArray) names = folder_names(path);
    if (earlier ? !g_str_has_prefix(earlier->str, CONFIG_HEADING) : names && names->len > 0)
        return fail(error, "--tests needs a folder of its own, and %s holds other files", path);
    return true;
}

static bool write_file(const struct test_folder *folder, const char *name, const char *text,
                       GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, name, NULL);

    return g_file_set_contents(path, text, -1, error);
}

struct test_folder *test_folder_open(const char *path)
{
    g_autoptr(GString) earlier = read_configuration(path);
    const struct test_folder folder = {
        .path = g_strdup(path),
        .remappings = g_tree_new_full(by_text, NULL, g_free, g_free),
        .tests = g_tree_new_full(by_text, NULL, g_free, g_free),
        .earlier = g_strdup(earlier ? earlier->str : ""),
    };

    /* So that a run that is interrupted leaves a folder that the next one knows for its own. */
    if (!earlier)
        write_file(&folder, "foundry.toml", CONFIG_HEADING, NULL);
    return g_memdup2(&folder, sizeof folder);
}

/* forge knows a file outside its project by the absolute path, so a relative one would not do. */
static void remap(struct test_folder *folder, const char *import, const struct source *source)
{
    g_autofree char *real = source->is_stand_in ? g_strdup(STAND_IN) : path_real(source->path);

    if (real && !g_tree_lookup(folder->remappings, import))
        g_tree_insert(folder->remappings, g_strdup(import), g_steal_pointer(&real));
}

/* Our copy of a file has its imports redirected, so the file itself tells how they are written. */
static void remap_imports(struct test_folder *folder, const struct target *target,
                          const struct source *source)
{
    const struct source *written = source_cached(source->path);
    g_autofree char *place = path_join("/", source->name);

    path_go_up(place);
    for (guint i = 0; written && i < MIN(written->import_paths->len, source->import_paths->len);
         i++) {
        const struct import_path *as_written = written->import_paths->pdata[i],
                                 *redirected = source->import_paths->pdata[i];
        g_autofree char *name = path_join(place, redirected->path);
        const struct source *imported = target_source_named(target, name + 1);

        if (imported && *as_written->path != '.')
            remap(folder, as_written->path, imported);
    }
}

static bool is_free_for(const struct test_folder *folder, const struct codebase *codebase,
                        const char *prefix)
{
    FOR_EACH (const struct source, source, codebase->sources) {
        g_autofree char *import = g_strconcat(prefix, source->name, NULL),
                        *real = path_real(source->path);
        const char *file = g_tree_lookup(folder->remappings, import);

        if (file && g_strcmp0(file, real) != 0)
            return false;
    }
    return true;
}

/* Two targets may each have a file of one name, as two versions of a project do. */
static char *prefix_for(const struct test_folder *folder, const struct codebase *codebase)
{
    char *prefix = g_strdup(AUDITED_PREFIX);

    for (int number = 2; !is_free_for(folder, codebase, prefix); number++) {
        g_free(prefix);
        prefix = g_strdup_printf("%d-" AUDITED_PREFIX, number);
    }
    return prefix;
}

static bool take_codebase(struct test_folder *folder, const struct codebase *codebase,
                          const char *prefix, const char *test, GError **error)
{
    g_autofree char *mocks = mocks_text(codebase->solc->version);

    FOR_EACH (const struct source, source, codebase->sources) {
        g_autofree char *import = g_strconcat(prefix, source->name, NULL);

        if (source->is_stand_in && !write_file(folder, STAND_IN, source->text, error))
            return false;
        if (strstr(test, import))
            remap(folder, import, source);
        remap_imports(folder, codebase->target, source);
    }
    folder->has_several_compilers |= folder->solc && folder->solc != codebase->solc;
    folder->solc = codebase->solc;
    folder->optimization = MAX(folder->optimization, codebase->optimization);
    if (evm_rank(codebase->evm_version) > evm_rank(folder->evm_version))
        folder->evm_version = codebase->evm_version;
    return write_file(folder, mocks_file_name(codebase->solc->version), mocks, error);
}

/* A file that no run has listed is the user's, unless it is this very test. */
static bool is_taken(const struct test_folder *folder, const char *file, const char *source)
{
    g_autofree char *path = g_build_filename(folder->path, file, NULL);
    g_autofree char *listing = g_strconcat(LISTED, file, "\n", NULL);
    bool is_replaceable = strstr(folder->earlier, listing) && !g_tree_lookup(folder->tests, file);
    g_autoptr(GString) text = is_replaceable ? NULL : file_read(path, 16 * MEGABYTE, NULL);

    return text && !g_str_equal(text->str, source);
}

char *test_folder_add(struct test_folder *folder, const struct codebase *codebase, const char *name,
                      const char *test, GError **error)
{
    g_autofree char *prefix = prefix_for(folder, codebase);
    g_autofree char *import = g_strconcat("} from \"", prefix, NULL);
    g_autoptr(GString) text = g_string_new(test);
    char *file = g_strconcat(name, ".t.sol", NULL);

    g_string_replace(text, "} from \"" AUDITED_PREFIX, import, 0);

    const char *source = text->str;
    for (int number = 2; is_taken(folder, file, source); number++) {
        g_free(file);
        file = g_strdup_printf("%s_%d.t.sol", name, number);
    }
    g_tree_replace(folder->tests, file, g_strdup(source));
    if (!take_codebase(folder, codebase, prefix, source, error) ||
        !write_file(folder, file, source, error))
        return NULL;
    return g_build_filename(folder->path, file, NULL);
}

/* A string of JSON is one of TOML too. */
static gboolean append_remapping(void *import, void *file, void *text)
{
    g_autofree char *remapping = g_strconcat(import, "=", file, NULL);
    g_autoptr(cJSON) string = cJSON_CreateString(remapping);

    g_string_append(text, "    ");
    json_print_into(text, string);
    g_string_append(text, ",\n");
    return false;
}

static gboolean append_listing(void *file, void *source G_GNUC_UNUSED, void *text)
{
    g_string_append_printf(text, LISTED "%s\n", (const char *)file);
    return false;
}

static GString *configuration(const struct test_folder *folder)
{
    GString *text = g_string_new(CONFIG_HEADING);

    g_tree_foreach(folder->tests, append_listing, text);
    g_string_append(text, "\n[profile.default]\nsrc = \".\"\ntest = \".\"\nlibs = "
                          "[]\nauto_detect_remappings = false\ncode_size_limit = 1048576\n");
    if (folder->solc && !folder->has_several_compilers)
        g_string_append_printf(text, "solc_version = \"%s\"\n", folder->solc->name);
    if (folder->evm_version)
        g_string_append_printf(text, "evm_version = \"%s\"\n", folder->evm_version);
    g_string_append_printf(text, "optimizer = %s\nvia_ir = %s\nremappings = [\n",
                           folder->optimization ? "true" : "false",
                           folder->optimization == OPTIMIZE_VIA_IR ? "true" : "false");
    g_tree_foreach(folder->remappings, append_remapping, text);
    return g_string_append(text, "]\n");
}

static void remove_earlier_tests(const struct test_folder *folder)
{
    g_auto(GStrv) lines = g_strsplit(folder->earlier, "\n", 0);

    for (char **line = lines; *line; line++) {
        const char *file = g_str_has_prefix(*line, LISTED) ? *line + strlen(LISTED) : "";
        g_autofree char *path = g_build_filename(folder->path, file, NULL);

        if (g_str_has_suffix(file, ".t.sol") && !strchr(file, '/') &&
            !g_tree_lookup(folder->tests, file))
            g_unlink(path);
    }
}

bool test_folder_close(struct test_folder *folder, GError **error)
{
    g_autoptr(GString) text = configuration(folder);
    bool is_written = write_file(folder, "foundry.toml", text->str, error);

    remove_earlier_tests(folder);
    g_tree_unref(folder->remappings);
    g_tree_unref(folder->tests);
    g_free(folder->path);
    g_free(folder->earlier);
    g_free(folder);
    return is_written;
}
