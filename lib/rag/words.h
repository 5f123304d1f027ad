/* Prose and code as the same words, so that `latestRoundData` and "round data" meet. */
#pragma once

#include <glib.h>

enum word_role {
    WORD_ALONE,    /* "price" */
    WORD_PART,     /* "latest", "round" and "data", of latestRoundData */
    WORD_COMPOUND, /* "latestrounddata", which follows its parts */
};

typedef void word_visitor(const char *word, enum word_role role, void *data);

/* Visits the words of valid UTF-8. They are in lower case and hold only letters and digits.
 * Chinese and Japanese have no spaces, so each of their characters is a word. */
void words_visit(const char *text, word_visitor *visit, void *data);

/* The words, each followed by a space. The caller frees the result. */
char *words_of(const char *text);

/* "tx.origin, flash loan" gives "txorigin flashloan": a cue matches only as a whole. */
char *words_of_cues(const char *list);
