/* What running Slither and running Aderyn have in common: compile, ask the tool about each unit
 * that the cache has no answer for, and turn the answers into findings and a status.
 *
 * An answer is either {"error": WORDS}, when the tool cannot digest the code, or
 *
 *   results    [{check, impact, description, places: [{kind, file, start, length, line?}]}]
 *              `impact` is the tool's own word. `kind` is declaration, statement or
 *              payment (a statement that sends ether). `file` is a source's name.
 *   problems   [WORDS], on what the results do not cover
 *   inherited  ["FILE:CONTRACT"], if the tool judges a base only through its heirs
 *
 * WORDS, like a task's failure, are the rest of a sentence that starts with the tool's name.
 */
#pragma once

#include "compile/compile.h"

/* Some sources of a unit, closed under imports, for the tool to analyse together. */
struct task {
    const struct unit *unit;
    GPtrArray *sources; /* of struct source */
    GPtrArray *audited; /* those of them that this task answers for */
    char *key;
    cJSON *answer;
    char *failure; /* there is no answer: the tool hung, was killed or spoke nonsense */
};

struct engine {
    const char *family;
    const char *name;

    /* Finds the tool, and adds to the key all that its answers depend on. */
    bool (*locate)(GChecksum *key, GError **error);

    /* Optional. Why the tool cannot take what this version of solc makes, or NULL. */
    const char *(*declines)(gint64 solc_version);

    /* Optional. Starts loading the tool while the compiler runs; `rest` undoes it at the end. */
    void (*warm_up)(void);
    void (*rest)(void);

    /* Calls task_succeed or task_fail on each task. */
    void (*analyse)(const GPtrArray *tasks);

    /* Checks that say "nothing uses this", which holds only if every task with the file says so. */
    const char *const *absence_checks;
};

extern const struct engine slither_engine, aderyn_engine;

/* Writes the findings and a status for each target. */
void engine_run(const struct engine *engine, const GPtrArray *targets);

/* Takes the answer, and keeps it in the cache. */
void task_succeed(struct task *task, cJSON *answer);
void task_fail(struct task *task, const char *failure);
