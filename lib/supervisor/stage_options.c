#include "supervisor/stage_options.h"

#include "sys/arguments.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/options.h"

/* A shell drops a variable whose name is no identifier. */
static char *variable_for(const char *prefix, const char *stage)
{
    g_autofree char *name = g_path_get_basename(stage);
    g_autofree char *upper = g_ascii_strup(name, -1);
    return g_strconcat(prefix, g_strcanon(upper, G_CSET_A_2_Z G_CSET_DIGITS, '_'), NULL);
}

void stage_options_set(const char *stage, const GPtrArray *words)
{
    g_autofree char *variable = variable_for("AUDITAI_OPTIONS_", stage);
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH (const char, word, words) {
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(text, "%s ", quoted);
    }
    g_setenv(variable, text->str, TRUE);
}

GPtrArray *stage_with_options(char **argv)
{
    g_autofree char *variable = variable_for("AUDITAI_OPTIONS_", argv[0]);
    g_auto(GStrv) options = NULL;
    g_autoptr(GError) error = NULL;
    if (setting(variable) && !g_shell_parse_argv(setting(variable), NULL, &options, &error))
        die(EXIT_UNUSABLE, "%s cannot be read: %s", variable, error->message);

    GPtrArray *words = arguments_new(NULL);
    for (; *argv; argv++)
        arguments_add(words, *argv);
    for (char **option = options; option && *option; option++)
        arguments_add(words, *option);
    return words;
}

void stage_set_skipped(const char *stage, bool skipped)
{
    g_autofree char *variable = variable_for("AUDITAI_SKIP_", stage);
    g_setenv(variable, skipped ? "1" : "", TRUE);
}

bool stage_is_skipped(const char *stage)
{
    g_autofree char *variable = variable_for("AUDITAI_SKIP_", stage);
    return setting(variable) != NULL;
}
