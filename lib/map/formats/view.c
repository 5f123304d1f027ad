#include "map/formats/view.h"

#include "sys/error.h"

static unsigned view_named(const char *name)
{
    static const char *const names[] = {"contracts", "roles", "entries",     "storage",
                                        "functions", "calls", "inheritance", "files"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i]))
            return 1U << i;
    return g_str_equal(name, "all") ? VIEWS_ALL : 0;
}

bool views_parse(const char *list, unsigned *views, GError **error)
{
    g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);

    *views = 0;
    for (char **name = names; *name; name++) {
        if (!view_named(g_strstrip(*name)))
            return fail(error,
                        "--view takes contracts, roles, entries, storage, functions, calls, "
                        "inheritance, files or all, not '%s'",
                        *name);
        *views |= view_named(*name);
    }
    return true;
}
