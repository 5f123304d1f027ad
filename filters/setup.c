/* setup: installs the engines that are missing, and any compilers that are named. */
#include "engines/aderyn.h"
#include "solidity/pragma.h"
#include "sys/error.h"
#include "sys/options.h"
#include "toolchain/install.h"
#include "toolchain/solc.h"

static bool install(const char *tool, const char *version, const char *remark)
{
    g_autoptr(GError) error = NULL;

    if (!tool_is_installed(tool, version))
        complain("installing %s %s%s", tool, version, remark);
    if (!tool_install(tool, version, &error))
        complain("%s", error->message);
    return !error;
}

static bool install_compiler(const char *version)
{
    g_autoptr(GError) error = NULL;
    const struct solc *solc =
        version_parse(version) == NO_VERSION ? NULL : solc_named(version, &error);

    if (!solc)
        die(EXIT_UNUSABLE, "%s", error ? error->message : "--solc takes a version, such as 0.8.20");
    return solc->program || install("solc", solc->name, "");
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(GStrv) compilers = NULL;
    const GOptionEntry options[] = {
        {"solc", 0, 0, OPTION_TEXT_LIST, &compilers,
         "Fetch this compiler now, not on first need; repeatable", "VERSION"},
        {NULL},
    };
    options_parse(argv, NULL, "Installs Slither and Aderyn under AUDITAI_TOOLS.", options);

    g_autofree char *slither = tool_pinned_version("slither");
    g_autofree char *aderyn = tool_pinned_version("aderyn");
    g_autofree char *found = aderyn_program();
    bool done = true;

    g_setenv("AUDITAI_TIMEOUT", "0", true); /* the limit is meant for audits, not for builds */
    for (char **version = compilers; version && *version; version++)
        done &= install_compiler(*version);
    done &= install("slither", slither, "");
    done &= found || install("aderyn", aderyn, " from source, which takes some minutes");
    return done ? EXIT_COMPLETE : EXIT_INCOMPLETE;
}
