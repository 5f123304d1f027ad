/* Leaves no child process or temporary file behind, at exit or on a fatal signal. */
#pragma once

#include <glib.h>
#include <sys/types.h>

/* A new, empty, private folder that is removed when this process ends. */
char *scratch_folder(GError **error);

/* Removes a folder and all in it, following no link. */
void remove_tree(const char *path);

/* Has a process group ended along with this process, until it is forgotten. */
void cleanup_watch_group(pid_t group);
void cleanup_forget_group(pid_t group);

/* Ends and forgets the group that a child leads. Returns the child's wait status. */
int cleanup_end_group(pid_t group);

/* For a filter that must finish its output: SIGINT, SIGTERM and SIGHUP no longer end the process,
 * but make the returned descriptor readable for good. */
int cleanup_defer_signals(void);

/* Ends the deferral. A signal that has arrived meanwhile ends the process now. */
void cleanup_heed_signals(void);

/* Cleans up, and then dies of that signal, as if it had not been deferred. */
void cleanup_and_die_of(int number);

/* The deferred signal that has arrived, or 0. */
int cleanup_deferred_signal(void);
