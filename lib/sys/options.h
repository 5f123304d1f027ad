/* Command lines and settings, read alike by every filter. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* GLib's STRING options are converted from the locale, which rejects UTF-8 under LANG=C. */
#define OPTION_TEXT G_OPTION_ARG_FILENAME
#define OPTION_TEXT_LIST G_OPTION_ARG_FILENAME_ARRAY

/* Answers --help, dies on wrong usage, and returns the operands, NULL-terminated, inside argv.
 * `operands` names them for --help ("[PATH...]"); NULL refuses any. `entries` may be NULL. */
char **options_parse(char **argv, const char *operands, const char *summary,
                     const GOptionEntry *entries);

/* Answers --version, and exits. */
_Noreturn void options_print_version(void);

/* An environment variable; NULL when it is unset or empty. */
const char *setting(const char *name);

/* Whether it is set to anything but 0. */
bool setting_is_on(const char *name);

/* The entries of a variable that colons separate, as in PATH. Empty ones are left out, since they
 * would mean the working directory: the audited project. Never NULL. */
char **setting_list(const char *name);

/* A non-negative number from the environment. Dies, naming the variable, on anything else. */
double setting_number(const char *name, double otherwise);
