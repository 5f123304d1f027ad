/* The limit on requests in flight to one server, shared by every process on the machine. */
#pragma once

/* AUDITAI_CONCURRENCY. */
int slot_count(void);

/* A free slot for that server, as a descriptor to close when done, or -1 with errno set:
 * EADDRINUSE when all are taken. */
int slot_take(const char *host);
