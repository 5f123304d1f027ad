/* Answers questions several at a time: from the cache, by an estimate, or through the server. */
#pragma once

#include "llm/chat/question.h"
#include "sys/options.h"

/* The options of every command that may spend money. The environment gives their defaults. */
struct spending {
    gboolean dry_run;
    char *max_cost;
};

// clang-format off
#define SPENDING_OPTIONS(spending)                                                                 \
    {"dry-run", 0, 0, G_OPTION_ARG_NONE, &(spending).dry_run,                                      \
     "Send nothing, and estimate tokens and cost"},                                                \
    {"max-cost", 0, 0, OPTION_TEXT, &(spending).max_cost,                                          \
     "Leave undone what would cost more", "DOLLARS"}
// clang-format on

typedef struct chat Chat;

/* NULL when there is neither an endpoint nor a dry run. Dies on a malformed setting. Takes what
 * `spending` holds. */
struct chat *chat_open(struct spending *spending, int at_once);
void chat_close(struct chat *chat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chat, chat_close)

const struct endpoint *chat_endpoint(const struct chat *chat);
bool chat_is_dry_run(const struct chat *chat);

/* Between these two calls the question belongs to another thread. */
void chat_ask(struct chat *chat, struct question *question);
void chat_await(struct chat *chat, const struct question *question);
