#include "sys/error.h"

#include "sys/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

G_GNUC_PRINTF(1, 0) static void say(const char *format, va_list arguments)
{
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    g_autofree char *printable = text_printable(sentence);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, printable);
}

void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void die(enum exit_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(code);
}

bool fail(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error_literal(error, g_quark_from_static_string("auditai"), 0, sentence);
    return false;
}
