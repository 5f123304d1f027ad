/* A Markdown file as passages: one for an entry, one for each finding of a report. */
#pragma once

#include "sys/file.h"

#include <stdbool.h>

#define DOCUMENT_LIMIT (16 * MEGABYTE)

/* No field is NULL. Those from `type` to `cues` come from front matter, and may be empty. */
struct passage {
    char *path; /* within its folder */
    int line;
    char *title;
    char *type;
    char *impact;
    char *swc;
    char *cwe;
    char *cues; /* separated by commas */
    char *text;
};

typedef struct passage Passage;
void passage_free(struct passage *passage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Passage, passage_free)

/* The passages in a file's bytes, which may be UTF-8, UTF-16 or Windows-1252, with any line
 * ending. The first is on line 1. NULL if the bytes are not text. */
GPtrArray *document_passages(const char *path, const char *bytes, size_t length);

/* Whether a heading, such as "Proof of concept", names a part of a finding and not a new one. */
bool heading_is_customary(const char *heading);
