#include "sys/paths.h"

#include "sys/error.h"
#include "sys/options.h"

char *product_path(const char *relative)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (!program)
        die(EXIT_INCOMPLETE, "cannot tell where AuditAI is installed: %s", error->message);
    g_autofree char *home = g_canonicalize_filename("../..", program);
    return g_build_filename(home, relative, NULL);
}

char *data_path(const char *relative)
{
    const char *overrides = setting("AUDITAI_DATA");
    if (overrides) {
        g_autofree char *own = g_build_filename(overrides, relative, NULL);
        if (g_file_test(own, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&own);
    }
    g_autofree char *shipped = g_build_filename("lib/data", relative, NULL);
    return product_path(shipped);
}

/* Absolute, since tools run in folders of their own. */
static char *user_path(const char *variable, const char *standard_folder, const char *relative)
{
    const char *chosen = setting(variable);
    g_autofree char *path = chosen ? g_build_filename(chosen, relative, NULL)
                                   : g_build_filename(standard_folder, "auditai", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

char *tools_path(const char *relative)
{
    return user_path("AUDITAI_TOOLS", g_get_user_data_dir(), relative);
}

char *cache_path(const char *relative)
{
    return user_path("AUDITAI_CACHE", g_get_user_cache_dir(), relative);
}
