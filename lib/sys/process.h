/* Child processes: no shell, a process group each, a time limit, and no pipe to deadlock on. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

struct command {
    const char *const *argv; /* argv[0] is looked up in PATH */
    const char *const *envp; /* NULL inherits */
    const char *folder;      /* NULL inherits */
    const char *input;       /* all of stdin; may be NULL */
    size_t input_length;
    bool shares_stderr; /* else it is captured */
    double time_limit;  /* in seconds; 0 stands for process_timeout() */
    double grace;       /* the seconds it may go on after a deferred signal */
};

struct outcome {
    GString *output; /* stdout */
    GString *errors; /* stderr */
    int code;        /* the exit code, or -1 if it did not exit by itself */
    char *failure;   /* NULL on exit 0, else such as "timed out after 600 s" */
};

/* AUDITAI_TIMEOUT: the seconds that one tool may spend on one piece of work. */
double process_timeout(void);

/* Runs a command to its end, or to its time limit. Never NULL. */
struct outcome *process_run(const struct command *command);

typedef struct outcome Outcome;
void outcome_free(struct outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* For children that run while the caller does other work. */
struct process {
    pid_t pid;
    int ended; /* a descriptor that becomes readable when the child has ended */
};

/* Starts a command on the given stdin, stdout and stderr (-1 inherits), ignoring its `input`. */
bool process_start(struct process *process, const struct command *command, const int stdio[3],
                   GError **error);

/* Ends the child, if it still runs, and all that it started. Returns its wait status. */
int process_finish(struct process *process);

/* NULL for exit 0, else such as "exited with code 2" or "was killed (out of memory?)". */
char *process_failure(int wait_status);

/* A nameless file in memory that holds `data`, positioned at its start. */
int memory_file(const char *data, size_t length);
