/* One prompt for the model, and what came of it. */
#pragma once

#include "llm/chat/usage.h"
#include "llm/reply/reply.h"

enum question_fault {
    FAULT_NONE,
    FAULT_OWN,      /* of this question or its answer */
    FAULT_SERVER,   /* of the server or the way there, for now */
    FAULT_SETTINGS, /* every other question would fail alike */
};

enum { MOST_ROUNDS = 2 }; /* in which a model is given more code */

struct question {
    /* In the order sent: what many questions share comes first, for the provider's cache. */
    const char *system;
    const char *listing;
    char *task;

    enum shape shape;
    bool may_ask; /* for more code: the answer is then an object, as reply_need gives it */
    int round;    /* how often it has been given more */
    int window;
    char *label;         /* names it among the work left undone */
    GPtrArray *subjects; /* what it is about, in the asker's own terms */

    bool settled;
    cJSON *answer; /* may be NULL; beside a failure, it is what could be saved */
    char *failure;
    enum question_fault fault;
    int real_window; /* 0, unless the server's window proved too small for this prompt */
    struct usage usage;
};

void question_free(struct question *question);

/* The estimated size of the whole prompt. */
int question_tokens(const struct question *question);

void question_fail(struct question *question, enum question_fault fault, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
