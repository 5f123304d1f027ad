/* All the questions that one command has about one target, and the status that they add up to. */
#pragma once

#include "llm/chat/chat.h"
#include "llm/prompt/listing.h"

struct inquiry;

/* Calls inquiry_ask for each question. It runs again if the server's window proves smaller. */
typedef void inquiry_plan(struct inquiry *inquiry);

struct inquiry {
    struct chat *chat;
    const struct target *target;
    enum shape shape;
    inquiry_plan *plan;
    void *data; /* the plan's own */

    /* inquiry_start sets the rest. */
    char *system;
    int window;
    int task_room; /* the tokens that are kept free for a task */
    struct listing *listing;
    GPtrArray *questions; /* of struct question */
    struct usage usage;
};

/* Sends the questions and returns, so that those on many targets are in flight together. From
 * here on a signal no longer ends the process: it fails what is unanswered. */
struct inquiry *inquiry_start(struct inquiry inquiry);

/* Waits until every question is settled. */
void inquiry_finish(struct inquiry *inquiry);
void inquiry_free(struct inquiry *inquiry);

/* For the plan. The first asks about a part; the second notes a question that cannot be asked.
 * Both give the question's list of subjects, for the plan to fill. */
GPtrArray *inquiry_ask(struct inquiry *inquiry, const struct part *part, const char *task,
                       const char *label);
GPtrArray *inquiry_forgo(struct inquiry *inquiry, const char *why, const char *label);

/* Why the code of something is in no part. */
char *inquiry_too_large(const struct inquiry *inquiry);

/* Anything unanswered makes it partial or failed, and is named in the reason. */
cJSON *inquiry_status(const struct inquiry *inquiry, const char *family);
