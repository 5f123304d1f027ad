/* Exit codes, and the two ways to fail: a sentence for the user, or an error for the caller. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum exit_code {
    EXIT_COMPLETE = 0,
    EXIT_FINDINGS = 1,
    EXIT_UNUSABLE = 2, /* wrong usage or unusable input */
    EXIT_INCOMPLETE = 3,
};

/* Prints "command: sentence" on stderr, made safe for a terminal. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

_Noreturn void die(enum exit_code code, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets *error and returns false, so that a function can `return fail(error, ...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
