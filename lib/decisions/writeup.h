/* A Markdown file as the write-ups of findings, in the forms that auditai-findings(5) lists. */
#pragma once

#include "stream/record.h"

/* No text is NULL. */
struct writeup {
    int line;           /* of its heading */
    char *title;        /* without a label such as [H-01] */
    char *body;         /* as written */
    char *type, *place; /* what the fields Type and Location say */
    enum impact impact; /* IMPACT_UNKNOWN if nothing gives it */
    GPtrArray *blocks;  /* the text of each code block */
};

struct writeups {
    GPtrArray *list; /* of struct writeup, in order */
    GArray *unused;  /* of int: the first line of each text that belongs to none of them */
};

typedef struct writeups Writeups;

/* `name` is the title of a file that has code but no heading. NULL if the bytes are not text. */
struct writeups *writeups_parse(const char *name, const char *bytes, size_t length);
void writeups_free(struct writeups *writeups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writeups, writeups_free)
