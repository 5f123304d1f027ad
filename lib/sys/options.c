#include "sys/options.h"

#include "sys/error.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* GLib's own printer would turn the help's UTF-8 into question marks. */
static void print_verbatim(const char *text)
{
    fputs(text, stdout);
}

/* GLib leaves the "--" in when an operand after it starts with a dash. */
static void drop_separator(char **operands)
{
    while (*operands && !g_str_equal(*operands, "--"))
        operands++;
    for (; *operands; operands++)
        operands[0] = operands[1];
}

void options_print_version(void)
{
    puts("auditai " AUDITAI_VERSION);
    exit(EXIT_COMPLETE);
}

char **options_parse(char **argv, const char *operands, const char *summary,
                     const GOptionEntry *entries)
{
    static gboolean wants_version;
    static const GOptionEntry shared[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Print the version"},
        {NULL},
    };
    g_autofree char *command = g_strconcat("auditai ", program_invocation_short_name, NULL);
    g_autofree char *manual =
        g_strdup_printf("The manual is auditai-%s(1).", program_invocation_short_name);
    g_set_prgname(command);
    g_set_print_handler(print_verbatim);

    g_autoptr(GOptionContext) context = g_option_context_new(operands);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, manual);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_add_main_entries(context, shared, NULL);

    g_autoptr(GError) error = NULL;
    int count = (int)g_strv_length(argv);
    if (!g_option_context_parse(context, &count, &argv, &error))
        die(EXIT_UNUSABLE, "%s; see %s --help", error->message, command);
    if (wants_version)
        options_print_version();
    argv[count] = NULL;
    drop_separator(argv + 1);
    if (!operands && argv[1])
        die(EXIT_UNUSABLE, "takes no argument such as '%s'; see %s --help", argv[1], command);
    return argv + 1;
}

const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool setting_is_on(const char *name)
{
    return setting(name) && !g_str_equal(setting(name), "0");
}

char **setting_list(const char *name)
{
    g_auto(GStrv) entries = g_strsplit(setting(name) ? setting(name) : "", ":", 0);
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    for (char **entry = entries; *entry; entry++) {
        if (**entry)
            g_strv_builder_add(list, *entry);
    }
    return g_strv_builder_end(list);
}

double setting_number(const char *name, double otherwise)
{
    const char *value = setting(name);
    if (!value)
        return otherwise;
    char *end;
    double number = g_ascii_strtod(value, &end);
    if (*end || end == value || !isfinite(number) || number < 0)
        die(EXIT_UNUSABLE, "%s must be a number, 0 or more, not '%s'", name, value);
    return number;
}
