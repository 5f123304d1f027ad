/* What to compile, with which compilers, and in what slices. */
#pragma once

#include "solidity/target.h"
#include "toolchain/solc.h"

/* An audited file that is compiled for its own sake, and takes its imports along. */
struct root {
    const struct source *source;
    GPtrArray *closure;     /* of struct source: itself and all that it imports, by name */
    GPtrArray *compilers;   /* of struct solc: those still to try, the likeliest first */
    GPtrArray *preferences; /* of struct preference: those of the target that hold for it */
    char *problem;          /* why it cannot be compiled, or the most telling error so far */
    int progress;           /* how far the compiler got before that error */
};

typedef struct root Root;

struct root *root_new(const struct source *source);
void root_free(struct root *root);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Root, root_free)

/* The fewest roots that take all of `files` along, by name. The list owns them. */
GPtrArray *plan_roots(const GPtrArray *files);

/* Lists of roots that have the same first compiler and EVM version, and are to be compiled
 * together. */
GPtrArray *plan_slices(const GPtrArray *roots);

/* The closures of some roots as one list, by name. */
GPtrArray *plan_sources(const GPtrArray *roots);
