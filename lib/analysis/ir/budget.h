/* The limits on how much of one entry, with all that it calls, is analysed. */
#pragma once

struct budget {
    unsigned steps; /* counting statements and inlined calls too */
    unsigned depth; /* of internal calls, or of constants defined by constants */
    unsigned calls; /* external ones that can call back */
};

/* AUDITAI_MAX_STEPS sets the steps, and raises the other limits in proportion. It dies on a value
 * that is no such number. */
struct budget analysis_budget(void);
