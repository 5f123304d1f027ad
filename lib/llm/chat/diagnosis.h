/* What a server's error means for the user: whose fault it is, and which setting to change. */
#pragma once

#include "llm/chat/question.h"
#include "llm/http/client.h"

/* Fails the question with the reply's failure and the cure. */
void diagnose(const struct endpoint *endpoint, const struct http_reply *reply,
              struct question *question);
