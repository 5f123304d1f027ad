/* The verifier, who checks each finding against the code and the retrieved knowledge. */
#pragma once

#include "llm/chat/chat.h"
#include "stream/record.h"

enum { VERIFY_AT_ONCE = 5 };

/* Copies stdin to stdout, judging the live findings of at least that impact, and adds a status per
 * target. `chat` is NULL when there is no endpoint. */
void verify(struct chat *chat, enum impact least);
