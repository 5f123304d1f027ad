/* Iterating over a GPtrArray, and sorting one. */
#pragma once

#include <glib.h>

/* FOR_EACH (const struct source, source, target->sources) visits each `const struct source *`.
 * The list must hold no NULL, and is evaluated more than once. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses
#define FOR_EACH(type, item, list)                                                                 \
    for (type *item = NULL, *item##_index = NULL;                                                  \
         GPOINTER_TO_SIZE(item##_index) < (list)->len &&                                           \
         (item = (list)->pdata[GPOINTER_TO_SIZE(item##_index)]);                                   \
         item##_index = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(item##_index) + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* The order of two numbers, as a comparison function gives it. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
