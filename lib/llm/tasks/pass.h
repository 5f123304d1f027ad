/* An LLM engine: asks for findings, once per brief and per part of each target. */
#pragma once

#include "llm/chat/chat.h"

/* Runs the prompt of that name on `paths`, or on the targets on stdin, and writes the records. */
void pass_run(const char *family, const char *prompt, struct spending *spending, char **paths);

/* The same with one prompt for each class in the comma-separated `types`; NULL means the
 * usual ones, or with AUDITAI_DEEP all, several to a prompt. */
void pass_run_targeted(const char *types, struct spending *spending, char **paths);
