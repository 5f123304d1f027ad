/* Children that act for the user. Unlike those of sys/process.h, they stay in our process group, so
 * that they may use the terminal, and keep our open files, such as the one behind <(...). */
#pragma once

#include <glib.h>

/* Runs the command in `words` on the given stdin and stdout (-1 inherits), and returns its exit
 * code, or as a shell does 128 plus the signal that killed it.
 *
 * After a deferred signal, the command and the processes that it leaves behind are sent SIGTERM,
 * and get ten seconds to hand over what they have. A second signal does not wait. */
int foreground_run(const GPtrArray *words, int input, int output);
