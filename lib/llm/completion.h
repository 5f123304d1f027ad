/* The chat completions protocol, with the ways in which servers depart from it. */
#pragma once

#include "llm/budget.h"
#include "llm/dialect.h"
#include "llm/question.h"

/* Puts the question to the server, and fills in its answer or failure, and its usage. */
void complete(const struct endpoint *endpoint, const struct budget *budget, struct dialect *known,
              struct question *question);
