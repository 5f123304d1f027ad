/* All the questions that one command has about one target, and the status that they add up to. */
#pragma once

#include "llm/chat/chat.h"
#include "llm/prompt/listing.h"

struct inquiry;

/* Calls inquiry_ask for each question. It runs again if the server's window proves smaller. */
typedef void inquiry_plan(struct inquiry *inquiry);

/* Is shown each question once it is settled, and may ask more. */
typedef void inquiry_sequel(struct inquiry *inquiry, const struct question *question,
                            const struct part *part);

struct inquiry {
    struct chat *chat;
    const struct target *target;
    enum shape shape;
    inquiry_plan *plan;
    void *data;             /* the plan's own */
    inquiry_sequel *sequel; /* or NULL */
    bool gives_more_code;   /* to a model that asks for it in place of its findings */

    /* inquiry_start sets the rest. */
    char *system;
    int window, shrinks;
    int task_room; /* the tokens that are kept free for a task */
    struct pieces *pieces;
    char *intent;
    struct listing *listing;
    GPtrArray *questions; /* of struct question */
    guint awaited;        /* so many of them are settled and followed up */
    guint kept;           /* so many stay if the code is divided again */
    struct usage usage;
};

/* Sends the questions and returns, so that those on many targets are in flight together. From
 * here on a signal no longer ends the process: it fails what is unanswered. */
struct inquiry *inquiry_start(struct inquiry inquiry);

/* Waits for the questions that were sent, and sends those that follow from their answers. False if
 * none do, and so all is settled. */
bool inquiry_advance(struct inquiry *inquiry);

/* Waits until every question is settled. */
void inquiry_finish(struct inquiry *inquiry);

/* Runs the plan of a finished inquiry once more. The earlier questions and answers stay. */
void inquiry_resume(struct inquiry *inquiry);
void inquiry_free(struct inquiry *inquiry);

/* As inquiry_ask, for an answer of another shape than the inquiry's. */
GPtrArray *inquiry_ask_for(struct inquiry *inquiry, enum shape shape, const struct part *part,
                           const char *task, const char *label);

/* Whether the part was searched for bugs, and every question on it answered. */
bool inquiry_covers(const struct inquiry *inquiry, const struct part *part);

/* For the plan. The first asks about a part; the second notes a question that cannot be asked.
 * Both give the question's list of subjects, for the plan to fill. */
GPtrArray *inquiry_ask(struct inquiry *inquiry, const struct part *part, const char *task,
                       const char *label);
GPtrArray *inquiry_forgo(struct inquiry *inquiry, const char *why, const char *label);

/* Why the code of something is in no part. */
char *inquiry_too_large(const struct inquiry *inquiry);

/* Anything unanswered makes it partial or failed, and is named in the reason. */
cJSON *inquiry_status(const struct inquiry *inquiry, const char *family);
