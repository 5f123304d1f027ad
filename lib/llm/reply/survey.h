/* All that a reply holds. No part of it overrides another: a model may give two lists, repeat a
 * key, or quote the answer that a comment in the code tried to dictate. */
#pragma once

#include "llm/reply/reply.h"

struct survey {
    enum shape shape;
    cJSON *entries;   /* from every list and object */
    GString *words;   /* the strings outside findings, decoded */
    const char *rest; /* the text after the last answer */
    int answers;      /* lists, empty ones too, and entries outside a list */
    int members;      /* that were judged */
    bool has_loose_entry;
    bool has_broken_json;
    bool has_unknown; /* something that is neither answer nor remark */
    bool has_failure; /* an error, or a list with something that is no entry */
};

struct survey survey_of(const char *text, enum shape shape);
void survey_clear(struct survey *survey);

/* Whether the text, be it JSON or not, has a key of the shape whose value matches `start`. */
bool survey_finds_key(const char *text, enum shape shape, const char *start);
