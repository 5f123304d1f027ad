/* The stage `prove`: tries to reproduce each finding of medium impact or more by running the code.
 */
#pragma once

#include "execution/foundry/project.h"
#include "execution/workshop.h"
#include "llm/chat/chat.h"

/* Sets `proof` on the findings among the records, and gives a status for each target, in a list
 * that does not own them. `tests` and `chat` may be NULL. */
GPtrArray *prove_records(const GPtrArray *records, const struct run_settings *settings,
                         struct test_folder *tests, struct chat *chat);
