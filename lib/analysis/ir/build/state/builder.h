/* The builder runs an entry once, on symbols, down both sides of every branch, and so makes its
 * graph. Where paths meet, the local variables that differ become phis. */
#pragma once

#include "analysis/ir/budget.h"
#include "analysis/ir/ir.h"

/* How many phis deep a pointer to storage or to a function is followed. */
enum { CHOICE_LIMIT = 8 };

/* Where control stands. `last` is NULL once no path leads there. */
struct path {
    struct step *last;
    GPtrArray *locals; /* of struct value: a stack of the variables of each activation */
    GPtrArray *heap;   /* of struct value: what each object in memory contains */
};

/* A function or modifier being lowered. */
struct activation {
    struct frame *frame;
    unsigned base; /* of its variables in path.locals */
    struct path returned;
    struct path *broke, *continued; /* of the innermost loop */
    GPtrArray *memory;              /* the words that assembly has lately stored */
    struct activation *modified;    /* for a modifier, its function */
    unsigned next_modifier;
    GPtrArray *results; /* as in its frame, but with references */
};

struct builder {
    struct contract *contract;
    struct entry *entry;
    struct arena *arena;
    struct path path, halted;
    struct activation *active;
    const struct step *loop;
    const struct value *zero;
    const struct value *reply;     /* of the last low-level call: its return data */
    GPtrArray *objects, *pointers; /* all in memory so far, and the addresses that assembly took */
    unsigned round;                /* counts the writes to memory */
    struct budget budget;
    GHashTable *selectors; /* as build_entry was given them */
    unsigned effort;       /* steps, frames and statements so far */
    unsigned depth;        /* of constants defined by constants */
};

#define OPERANDS(...)                                                                              \
    (sizeof((const struct value *[]){__VA_ARGS__}) / sizeof(const struct value *)),                \
        ((const struct value *[]){__VA_ARGS__})
