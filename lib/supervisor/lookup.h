/* How the name of an engine or a stage becomes a program. */
#pragma once

#include <stdbool.h>

/* Puts the folders of AUDITAI_PATH, then our own, at the front of PATH. */
void lookup_prefer_commands(void);

/* The arguments that run an engine's command. A shell is used only where one is needed, since it
 * would hide how the engine died. */
char **lookup_words(const char *command);

/* Whether it is one of our commands that send requests to an LLM. */
bool lookup_asks_a_model(const char *command);

/* The seconds that a program may go without progress; infinite for one that times itself. */
double lookup_time_limit(const char *program);

/* Whether the name leads to the built-in command, rather than to a user's. */
bool lookup_is_built_in(const char *program);
