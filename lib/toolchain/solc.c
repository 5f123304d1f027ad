/* Finds compilers and runs them. */
#include "toolchain/solc.h"

#include "sys/cache.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/options.h"
#include "toolchain/install.h"
#include "toolchain/worker.h"

#include <string.h>

/* Older native compilers do not take standard JSON. */
#define OLDEST_NATIVE VERSION(0, 4, 12)

static struct {
    const struct solc *solc;
    struct worker *worker;
} loaded;

static struct solc *solc_new(gint64 version, const char *program)
{
    struct solc *solc = g_new(struct solc, 1);

    *solc = (struct solc){version, version_print(version), g_strdup(program)};
    return solc;
}

gint64 solc_series(const struct solc *solc)
{
    return solc->version / VERSION(0, 1, 0);
}

static const struct solc *with_version(const GPtrArray *compilers, gint64 version)
{
    FOR_EACH (const struct solc, solc, compilers)
        if (solc->version == version)
            return solc;
    return NULL;
}

static void add(GPtrArray *compilers, gint64 version, const char *program)
{
    bool usable =
        !program || (version >= OLDEST_NATIVE && g_file_test(program, G_FILE_TEST_IS_EXECUTABLE));

    if (usable && !with_version(compilers, version))
        g_ptr_array_add(compilers, solc_new(version, program));
}

static gint64 version_of_program(const char *program)
{
    g_autoptr(Outcome) outcome = process_run(
        &(struct command){.argv = (const char *[]){program, "--version", NULL}, .folder = "/"});
    const char *label = strstr(outcome->output->str, "Version: ");

    if (outcome->failure || !label)
        return NO_VERSION;

    const char *start = label + strlen("Version: ");
    g_autofree char *number = g_strndup(start, strspn(start, "0123456789."));
    return version_parse(number);
}

/* solc-select keeps solc-V/solc-V (once just solc-V), and svm keeps V/solc-V. */
static void add_managed(GPtrArray *compilers, const char *parent, const char *child)
{
    g_autofree char *folder = g_build_filename(parent, child, NULL);
    g_autoptr(GDir) entries = g_path_is_absolute(folder) ? g_dir_open(folder, 0, NULL) : NULL;

    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        const char *number = g_str_has_prefix(entry, "solc-") ? entry + strlen("solc-") : entry;
        g_autofree char *plain = g_build_filename(folder, entry, NULL);
        g_autofree char *nested = g_strdup_printf("%s/solc-%s", plain, number);

        add(compilers, version_parse(number),
            g_file_test(plain, G_FILE_TEST_IS_DIR) ? nested : plain);
    }
}

static int newest_first(const void *a, const void *b)
{
    const struct solc *const *left = a, *const *right = b;

    return ((*left)->version < (*right)->version) - ((*left)->version > (*right)->version);
}

const GPtrArray *solc_all(void)
{
    static GPtrArray *compilers;

    if (compilers)
        return compilers;
    compilers = g_ptr_array_new();

    if (setting("VIRTUAL_ENV"))
        add_managed(compilers, setting("VIRTUAL_ENV"), ".solc-select/artifacts");
    add_managed(compilers, g_get_home_dir(), ".solc-select/artifacts");
    add_managed(compilers, g_get_home_dir(), ".svm");
    add_managed(compilers, g_get_user_data_dir(), "svm");

    g_autofree char *on_path = tool_on_path("solc");
    if (on_path)
        add(compilers, version_of_program(on_path), on_path);

    g_auto(GStrv) releases = toolchain_lines("solc-releases.tsv");
    for (char **release = releases; *release; release++) {
        (*release)[strcspn(*release, "\t")] = '\0';
        add(compilers, version_parse(*release), NULL);
    }
    g_ptr_array_sort(compilers, newest_first);
    return compilers;
}

const struct solc *solc_named(const char *name, GError **error)
{
    static GHashTable *programs;
    gint64 version = version_parse(name);

    if (version != NO_VERSION) {
        const struct solc *solc = with_version(solc_all(), version);

        if (!solc)
            fail(error, "solc %s is neither installed nor among the known npm builds", name);
        return solc;
    }

    if (!programs)
        programs = g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(programs, name)) {
        g_autofree char *program =
            strchr(name, '/') ? g_canonicalize_filename(name, NULL) : tool_on_path(name);

        version = program ? version_of_program(program) : NO_VERSION;
        if (version < OLDEST_NATIVE) {
            fail(error, "--solc %s is neither a version nor a working solc, 0.4.12 or later", name);
            return NULL;
        }
        g_hash_table_insert(programs, g_strdup(name), solc_new(version, program));
    }
    return g_hash_table_lookup(programs, name);
}

void solc_add_to_key(const struct solc *solc, GChecksum *key)
{
    key_add(key, solc->name);
    if (solc->program)
        key_add_stamp(key, solc->program);
}

/* In an empty folder, since solc reads a missing import from wherever it runs. */
static GString *run_native(const struct solc *solc, const char *input, GError **error)
{
    g_autofree char *folder = scratch_folder(error);

    if (!folder)
        return NULL;

    g_autoptr(Outcome) outcome = process_run(&(struct command){
        .argv = (const char *[]){solc->program, "--standard-json", NULL},
        .folder = folder,
        .input = input,
        .input_length = strlen(input),
    });
    if (!outcome->failure)
        return g_steal_pointer(&outcome->output);

    g_autofree char *words = tool_last_words(outcome->errors->str);
    fail(error, "%s%s%s", outcome->failure, *words ? ": " : "", words);
    return NULL;
}

static GString *run_npm_build(const struct solc *solc, const char *input, GError **error)
{
    if (loaded.solc != solc) {
        g_autofree char *node = tool_on_path("node");
        g_autofree char *script = toolchain_path("solc_worker.js");
        g_autofree char *folder = tool_path("solc", solc->name, "");
        const char *argv[] = {node, "--stack-size=7000", script, solc->name, folder, NULL};

        if (!node) {
            fail(error, "needs Node.js, which is not installed");
            return NULL;
        }
        solc_release();
        loaded.solc = solc;
        loaded.worker = worker_hire(&(struct command){.argv = argv});
    }
    worker_send(loaded.worker, input, strlen(input));
    return worker_receive(loaded.worker, error);
}

GString *solc_run(const struct solc *solc, const char *input, GError **error)
{
    if (!solc->program && !tool_install("solc", solc->name, error))
        return NULL;

    GString *output = (solc->program ? run_native : run_npm_build)(solc, input, error);
    if (!output)
        g_prefix_error(error, "solc %s ", solc->name);
    return output;
}

void solc_release(void)
{
    g_clear_pointer(&loaded.worker, worker_free);
    loaded.solc = NULL;
}
