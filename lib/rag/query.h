/* A question to the knowledge base, as weighted terms. Users' text reaches SQLite only as these
 * terms, which hold nothing but letters, digits and spaces. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A word or a phrase, and its worth when found in a passage's text, and among its cues. */
struct term {
    float in_text;
    float as_cue;
    char words[];
};

struct query {
    GHashTable *terms; /* of struct term, by its words */
    bool is_code;
    char *gist;     /* the text to embed */
    GBytes *vector; /* or NULL */
};

typedef struct query Query;

/* What a person typed or pasted: prose, code or both, in valid UTF-8. */
struct query *query_from_text(const char *text);

struct query *query_from_code(const char *code, size_t length, bool arithmetic_wraps);

/* For finding what a report is about, which its title says best. */
struct query *query_from_report(const char *title, const char *text);

void query_free(struct query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)
