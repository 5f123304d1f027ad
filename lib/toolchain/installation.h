/* An install that the user watches. It reports on stderr, has no time limit, and may run beside
 * others. */
#pragma once

#include <stdbool.h>

struct installation;

/* Starts to install a tool by a recipe of lib/toolchain/install. NULL if it is there already. */
struct installation *installation_start(const char *tool, const char *recipe, const char *version);

/* Waits for the end, says why if it failed, and frees it. True for NULL. */
bool installation_finish(struct installation *installation);
