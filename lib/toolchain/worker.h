/* Keeps a program that is slow to load, such as Slither or solc-js, running between requests.
 *
 * The program gets a listening socket as its standard input, and that socket's path as its last
 * argument. A connection carries one request, ended by shutdown, and one reply, ended by a newline.
 * The program must exit when the path is gone, or after a minute without work.
 *
 * A worker serves one process at a time. If AUDITAI_WORKERS names a folder, it waits there for the
 * next; otherwise it ends with worker_free. */
#pragma once

#include "sys/process.h"

typedef struct worker Worker;

/* Takes an idle worker for this command or starts one, without waiting for it to load. Only `argv`
 * and `envp` are used. Never NULL: a failure shows in the first reply. */
struct worker *worker_hire(const struct command *command);

/* Sends a request. Its time limit, process_timeout(), starts now. */
void worker_send(struct worker *worker, const char *request, size_t length);

/* Waits until worker_receive would not wait long for one of these busy workers; gives its index. */
size_t worker_first_done(struct worker *const *workers, size_t count);

/* The reply, or NULL and an error such as "timed out after 600 s". After an error, the next request
 * goes to a new process. */
GString *worker_receive(struct worker *worker, GError **error);

/* Ends the workers that wait in a shared folder, and returns once they are gone. */
void workers_dismiss(const char *folder);

void worker_free(struct worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)
