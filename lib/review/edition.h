/* A target whose contracts are compiled and read only when one is asked for. */
#pragma once

#include "review/comparison.h"
#include "solidity/target.h"

typedef struct edition Edition;

/* A contract as the outline of its file has it. */
struct listed {
    const struct source *source;
    const struct span *span;
};

struct edition *edition_new(const struct target *target);
void edition_free(struct edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)

/* Its `contract` is NULL if the file does not compile. */
struct version edition_version(struct edition *edition, struct listed listed);

/* The compiler's words about the files that it refused, or NULL. */
const char *edition_problem(const struct edition *edition);
