/* A file of lib/data/checks: all that is said about one check. auditai-explain(1) has the format.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* No field is NULL or empty. Each but the example is one line. */
struct explanation {
    const char *title, *type, *impact;
    const char *problem, *example, *attack, *fix, *limits;
};

/* Cuts `text` into the strings that the explanation points to. */
bool explanation_parse(GString *text, struct explanation *explanation, GError **error);
