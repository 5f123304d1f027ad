/* Asks a model for the calls that would reproduce findings. Only the run decides if they do. */
#pragma once

#include "execution/search/aim.h"
#include "llm/chat/chat.h"

enum { PROPOSALS_AT_ONCE = 4 };

typedef struct proposer Proposer;

/* For one target. `chat` may be NULL: then nothing is ever proposed. */
struct proposer *proposer_new(struct chat *chat, const struct target *target);
void proposer_free(struct proposer *proposer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposer, proposer_free)

/* Asks about the aims that can be called in this world and are not yet reproduced, and lists those
 * for which the model has calls. */
GPtrArray *proposer_ask(struct proposer *proposer, const struct world *world,
                        const GPtrArray *aims);

/* The calls for that finding as a script in this world, which the caller owns; or NULL. */
GPtrArray *proposer_script(const struct proposer *proposer, const cJSON *finding,
                           const struct world *world);

/* Adds the model's cost to the stage's status, and any question that it left unanswered. */
void proposer_account(const struct proposer *proposer, cJSON *status);
