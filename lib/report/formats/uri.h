/* The names under which code scanning knows files. */
#pragma once

/* The relative URI of a target's file from the top of its repository, wherever the audit was
 * started. The caller frees it. */
char *repository_uri(const char *target, const char *file);
