#include "supervisor/lookup.h"

#include "sys/options.h"
#include "sys/paths.h"
#include "sys/process.h"

#include <math.h>

void lookup_prefer_commands(void)
{
    g_autofree char *own = product_path("bin");
    g_autoptr(GString) path = g_string_new(NULL);
    g_auto(GStrv) chosen = setting_list("AUDITAI_PATH");
    for (char **folder = chosen; *folder; folder++)
        g_string_append_printf(path, "%s:", *folder);
    g_string_append_printf(path, "%s:%s", own, setting("PATH") ? setting("PATH") : "/usr/bin:/bin");
    g_setenv("PATH", path->str, TRUE);
}

char **lookup_words(const char *command)
{
    /* The path of a program needs no quoting. A bare name is never sought in the project. */
    if (strchr(command, '/') && g_file_test(command, G_FILE_TEST_IS_REGULAR))
        return g_strdupv((char *[]){(char *)command, NULL});
    if (g_regex_match_simple("^[-\\w./]+( [-\\w./]+)*$", command, G_REGEX_RAW, 0)) {
        g_auto(GStrv) words = g_strsplit(command, " ", 0);
        g_autofree char *program = g_find_program_in_path(words[0]);
        if (program)
            return g_steal_pointer(&words);
    }
    /* With a trap, the shell waits while the engine winds up, rather than dying first. */
    g_autofree char *script = g_strconcat("trap 'exit 143' TERM; ", command, NULL);
    return g_strdupv((char *[]){"/bin/sh", "-c", script, NULL});
}

bool lookup_is_built_in(const char *program)
{
    g_autofree char *own = product_path("bin");
    g_autofree char *found = g_find_program_in_path(program);
    g_autofree char *folder = found ? g_path_get_dirname(found) : NULL;
    return g_strcmp0(folder, own) == 0;
}

bool lookup_asks_a_model(const char *command)
{
    return g_str_has_prefix(command, "llm-") || g_str_equal(command, "multi-expert") ||
           g_str_equal(command, "verify") || g_str_equal(command, "prove");
}

double lookup_time_limit(const char *program)
{
    if (!lookup_is_built_in(program))
        return process_timeout();
    /* Ours time each tool and request, and give a better reason, so theirs must expire first. */
    return lookup_asks_a_model(program) ? INFINITY : 4 * process_timeout() + 5;
}
