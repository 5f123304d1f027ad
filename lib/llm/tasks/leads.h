/* What the rules suspect too weakly to raise an alert, put to a model as questions. */
#pragma once

#include "llm/tasks/engine.h"

/* Those in one part, fenced and followed by what to do with them; "" if there are none. */
char *leads_in(struct inquiry *inquiry, const struct part *part);
