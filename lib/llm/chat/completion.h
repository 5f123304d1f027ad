/* The chat completions protocol, with the ways in which servers depart from it. */
#pragma once

#include "llm/chat/budget.h"
#include "llm/chat/dialect.h"
#include "llm/chat/question.h"

/* Puts the question to the server, and fills in its answer or failure, and its usage. */
void complete(const struct endpoint *endpoint, const struct budget *budget, struct dialect *known,
              struct question *question);
