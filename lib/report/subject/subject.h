/* What was audited, as the first page of a report tells it. Its strings are safe for a terminal. */
#pragma once

#include "report/coverage.h"

struct subject {
    char *name;
    char *commit; /* "3f87019..., with uncommitted changes in 2 files", or NULL */
    char *date;   /* of the report */
    char *extent; /* "12 files", or NULL if the targets do not list theirs */
    char *folder; /* that holds all targets, spelled as in their paths: "" or with a last slash */
};

/* `title` may be NULL. */
struct subject *subject_new(const struct coverage *coverage, const char *title);
void subject_free(struct subject *subject);

/* The length of the leading folders that two paths share, with the last slash. */
size_t shared_folders(const char *one, const char *other);
