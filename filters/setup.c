/* setup: installs the engines that are missing, and any compilers that are named. */
#include "engines/aderyn.h"
#include "solidity/pragma.h"
#include "sys/error.h"
#include "sys/options.h"
#include "toolchain/install.h"
#include "toolchain/installation.h"
#include "toolchain/solc.h"

#include <stdio.h>

static bool has_slither(void)
{
    g_autofree char *version = tool_pinned_version("slither");

    return tool_is_installed("slither", version);
}

static bool has_aderyn(void)
{
    g_autofree char *program = aderyn_program();

    return program;
}

static bool has_evm(void)
{
    g_autofree char *version = tool_listed_version("revm");

    return tool_is_installed("revm", version);
}

/* Only --prove needs the EVM, so an installation is complete without it. */
static bool list_ready_engines(void)
{
    printf("rules%s%s%s\n", has_slither() ? ",slither" : "", has_aderyn() ? ",aderyn" : "",
           has_evm() ? ",fuzz" : "");
    return has_slither() && has_aderyn();
}

static bool install_compiler(const char *version)
{
    g_autoptr(GError) error = NULL;
    const struct solc *solc =
        version_parse(version) == NO_VERSION ? NULL : solc_named(version, &error);

    if (!solc)
        die(EXIT_UNUSABLE, "%s", error ? error->message : "--solc takes a version, such as 0.8.20");
    return solc->program || installation_finish(installation_start("solc", "solc", solc->name));
}

static struct installation *start_engine(const char *engine, const char *recipe)
{
    g_autofree char *version = tool_listed_version(recipe);

    return installation_start(engine, recipe, version);
}

static bool install_aderyn(bool from_source)
{
    g_autofree char *on_path = tool_on_path("aderyn");

    if (from_source ? on_path != NULL : has_aderyn())
        return true;
    return (!from_source && installation_finish(start_engine("aderyn", "aderyn-binary"))) ||
           installation_finish(start_engine("aderyn", "aderyn"));
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(GStrv) compilers = NULL;
    gboolean check = false, from_source = false, system_packages = false, no_evm = false;
    const GOptionEntry options[] = {
        {"solc", 0, 0, OPTION_TEXT_LIST, &compilers,
         "Fetch this compiler now, not on first need; repeatable", "VERSION"},
        {"from-source", 0, 0, G_OPTION_ARG_NONE, &from_source,
         "Build Aderyn even if its makers' binary can be had", NULL},
        {"no-evm", 0, 0, G_OPTION_ARG_NONE, &no_evm, "Do not build revm, which only --prove needs",
         NULL},
        {"system-packages", 0, 0, G_OPTION_ARG_NONE, &system_packages,
         "As root on Debian, install Rust if it is needed", NULL},
        {"check", 0, 0, G_OPTION_ARG_NONE, &check,
         "Install nothing, and list the engines that are ready", NULL},
        {NULL},
    };
    options_parse(argv, NULL, "Installs Slither, Aderyn and revm under AUDITAI_TOOLS.", options);

    if (check)
        return list_ready_engines() ? EXIT_COMPLETE : EXIT_INCOMPLETE;
    g_setenv("AUDITAI_SYSTEM_PACKAGES", system_packages ? "1" : "", true);

    bool done = true;
    for (char **version = compilers; version && *version; version++)
        done &= install_compiler(*version);

    struct installation *slither = start_engine("slither", "slither");
    struct installation *revm = no_evm ? NULL : start_engine("revm", "revm");
    done &= install_aderyn(from_source);
    done &= installation_finish(revm);
    done &= installation_finish(slither);
    return done ? EXIT_COMPLETE : EXIT_INCOMPLETE;
}
