/* The parts of the map that a reader may ask for. A set of them is an unsigned. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum view {
    VIEW_CONTRACTS = 1 << 0,
    VIEW_ROLES = 1 << 1,
    VIEW_ENTRIES = 1 << 2,
    VIEW_STORAGE = 1 << 3,
    VIEW_FUNCTIONS = 1 << 4,
    VIEW_CALLS = 1 << 5,
    VIEW_INHERITANCE = 1 << 6,
    VIEW_FILES = 1 << 7,

    VIEWS_USUAL = VIEW_CONTRACTS | VIEW_ROLES | VIEW_ENTRIES | VIEW_STORAGE,
    VIEWS_DRAWN = VIEW_FUNCTIONS | VIEW_CALLS | VIEW_INHERITANCE,
    VIEWS_ALL = (VIEW_FILES << 1) - 1,
};

/* Reads a list such as "roles,storage", or "all". */
bool views_parse(const char *list, unsigned *views, GError **error);
