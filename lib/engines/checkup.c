/* Each tool is run, not just looked for: an upgrade of the system's Python breaks Slither's
 * virtual environment and leaves all of its files in place. */
#include "engines/checkup.h"

#include "engines/aderyn.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/paths.h"
#include "sys/process.h"
#include "toolchain/install.h"
#include "toolchain/solc.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

static void diagnosis_free(struct diagnosis *diagnosis)
{
    g_free(diagnosis->text);
    g_free(diagnosis);
}

G_GNUC_PRINTF(4, 5)
static void add(GPtrArray *list, const char *subject, enum health health, const char *format, ...)
{
    struct diagnosis *diagnosis = g_new(struct diagnosis, 1);
    va_list arguments;

    va_start(arguments, format);
    *diagnosis = (struct diagnosis){subject, health, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_ptr_array_add(list, diagnosis);
}

/* The first number that PROGRAM --version prints, or NULL if it does not run. */
static char *version_of(const char *program)
{
    if (!program)
        return NULL;

    g_autoptr(Outcome) outcome = process_run(
        &(struct command){.argv = (const char *[]){program, "--version", NULL}, .folder = "/"});
    const char *number = strpbrk(outcome->output->str, "0123456789");
    return outcome->failure || !number ? NULL : g_strndup(number, strspn(number, "0123456789."));
}

static void check_slither(GPtrArray *list)
{
    g_autofree char *pinned = tool_pinned_version("slither");
    g_autofree char *folder = tool_path("slither", pinned, "");
    g_autofree char *program = tool_path("slither", pinned, "venv/bin/slither");
    g_autofree char *version = version_of(program);

    if (!tool_is_installed("slither", pinned))
        add(list, "slither", HEALTH_BAD, "run: auditai setup (it needs Python 3.10 or later)");
    else if (!version)
        add(list, "slither", HEALTH_BAD, "does not start; remove %s and run: auditai setup",
            folder);
    else
        add(list, "slither", HEALTH_GOOD, "%s, in %s", version, folder);
}

static void check_aderyn(GPtrArray *list)
{
    g_autofree char *program = aderyn_program();
    g_autofree char *version = version_of(program);
    gint64 number = version ? version_parse(version) : NO_VERSION;

    if (!program)
        add(list, "aderyn", HEALTH_BAD,
            "put one on PATH, or run: auditai setup (it needs Rust 1.79 or later)");
    else if (!version)
        add(list, "aderyn", HEALTH_BAD, "%s does not start", program);
    else if (number < VERSION(0, 1, 9) || number >= VERSION(0, 7, 0))
        add(list, "aderyn", HEALTH_OPTIONAL, "%s is %s; only 0.1.9 to 0.6 are supported", program,
            version);
    else
        add(list, "aderyn", HEALTH_GOOD, "%s, %s", version, program);
}

static void check_evm(GPtrArray *list)
{
    g_autofree char *version = tool_listed_version("revm");
    g_autofree char *library = tool_path("revm", version, "libauditai_evm.so");

    if (!tool_is_installed("revm", version))
        add(list, "revm", HEALTH_OPTIONAL,
            "needed for --prove; run: auditai setup (it needs Rust 1.91 or later)");
    else if (!dlopen(library, RTLD_NOW))
        add(list, "revm", HEALTH_BAD,
            "does not load; remove its folder and run: auditai setup (%s)", dlerror());
    else
        add(list, "revm", HEALTH_GOOD, "%s, %s", version, library);
}

static void check_compilers(GPtrArray *list)
{
    g_autoptr(GString) at_hand = g_string_new(NULL);

    FOR_EACH (const struct solc, solc, solc_all())
        if (solc->program || tool_is_installed("solc", solc->name))
            g_string_append_printf(at_hand, "%s%s, ", solc->name, solc->program ? " (native)" : "");
    add(list, "solc", HEALTH_GOOD, "%s%s fetched on first need", at_hand->str,
        at_hand->len ? "and others are" : "each version is");
}

static void check_program(GPtrArray *list, const char *name, enum health if_missing,
                          const char *purpose, const char *package)
{
    g_autofree char *program = tool_on_path(name);
    g_autofree char *version = version_of(program);

    if (version)
        add(list, name, HEALTH_GOOD, "%s, %s", version, program);
    else
        add(list, name, if_missing, "needed %s; on Debian: sudo apt-get install %s", purpose,
            package);
}

/* A folder that is not there yet will be made in the nearest one that is. */
static bool can_write(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);

    if (g_file_test(folder, G_FILE_TEST_EXISTS) || g_str_equal(parent, folder))
        return g_file_test(folder, G_FILE_TEST_IS_DIR) && access(folder, W_OK) == 0;
    return can_write(parent);
}

static void check_folder(GPtrArray *list, const char *subject, char *path, const char *loss)
{
    g_autofree char *folder = path;

    if (can_write(folder))
        add(list, subject, HEALTH_GOOD, "%s", folder);
    else
        add(list, subject, HEALTH_OPTIONAL, "%s cannot be written, so %s", folder, loss);
}

/* The address is not shown, since it may hold a password. */
static void check_endpoint(GPtrArray *list)
{
    if (setting("AUDITAI_API_BASE") || setting("MIMO_API_BASE"))
        add(list, "llm", HEALTH_GOOD, "an endpoint is set (not tried); source is sent to it");
    else if (setting("AUDITAI_API_KEY") || setting("MIMO_API_KEY"))
        add(list, "llm", HEALTH_GOOD, "a key is set (not tried); source is sent to Xiaomi MiMo");
    else
        add(list, "llm", HEALTH_OPTIONAL,
            "the LLM engines are skipped; set AUDITAI_API_KEY or AUDITAI_API_BASE");
}

GPtrArray *checkup(void)
{
    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)diagnosis_free);
    enum health without_npm_builds = HEALTH_BAD;

    FOR_EACH (const struct solc, solc, solc_all())
        if (solc->program)
            without_npm_builds = HEALTH_OPTIONAL;

    check_slither(list);
    check_aderyn(list);
    check_evm(list);
    check_compilers(list);
    check_program(list, "node", without_npm_builds, "to run the npm builds of solc", "nodejs");
    check_program(list, "npm", without_npm_builds, "to fetch solc", "npm");
    check_program(list, "parallel", HEALTH_OPTIONAL, "for auditai batch", "parallel");
    check_program(list, "jq", HEALTH_OPTIONAL, "for the pipes in the manual", "jq");
    check_folder(list, "tools", tools_path(""), "nothing can be fetched; set AUDITAI_TOOLS");
    check_folder(list, "cache", cache_path(""), "every run is cold; set AUDITAI_CACHE");
    check_endpoint(list);
    return list;
}
