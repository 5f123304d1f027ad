/* Compiles small pieces of Solidity with the real compiler, and gives their IR. */
#pragma once

#include "analysis/program/unit.h"

#include "testing.h"

#include <glib/gstdio.h>

/* One contract with a function for each body. The tree points into the target's sources. */
typedef struct sample {
    struct target *target;
    struct program *program;
    const struct contract *contract;
} Sample;

static inline void sample_clear(struct sample *sample)
{
    program_free(sample->program);
    target_free(sample->target);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static inline GString *sample_source(const char *members, const GPtrArray *bodies)
{
    GString *source =
        g_string_new("pragma solidity ^0.8.20;\n"
                     "interface Other { function ask(uint) external view returns (uint);\n"
                     "                  function act() external; }\n"
                     "contract Sample {\n"
                     "event Probe(uint); event Pair(uint, uint);\n"
                     "uint x; uint y; mapping(uint => uint) table; address owner; Other other;\n");

    for (guint i = 0; i < bodies->len; i++)
        g_string_append_printf(source,
                               "function f%u(uint a, uint b, uint8 m, uint8 n) external payable\n"
                               "returns (uint result) { %s }\n",
                               i, (const char *)bodies->pdata[i]);
    g_string_append_printf(source, "%s }\n", members);
    return source;
}

/* The bodies may use all that sample_source declares, and `members`. */
static inline struct sample sample_of(const char *members, const GPtrArray *bodies)
{
    g_autoptr(GString) source = sample_source(members, bodies);
    g_autofree char *folder = g_dir_make_tmp("auditai-sample-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "Sample.sol", NULL);

    assert_true(g_file_set_contents(path, source->str, -1, NULL));

    struct target *target = target_resolve(path, &(struct choices){0});
    g_autoptr(Build) build = compile_target(target);
    g_unlink(path);
    g_rmdir(folder);
    assert_string_equal(build->problem ? build->problem : "", "");

    struct program *program = unit_program(build->units->pdata[0], NULL);
    return (struct sample){target, program,
                           program_contract(program, program->ast->contracts->pdata[1])};
}

/* The same for an array of structs that each have a `body`. */
#define SAMPLE_OF_CASES(members, cases)                                                            \
    sample_of_cases(members, &(cases)[0].body, sizeof *(cases), G_N_ELEMENTS(cases))

static inline struct sample sample_of_cases(const char *members, const void *first_body,
                                            size_t stride, size_t count)
{
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();

    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(bodies, *(char *const *)((const char *)first_body + i * stride));
    return sample_of(members, bodies);
}

/* The entry of a body. The constructor's comes before them all. */
static inline const struct entry *sample_entry(const struct sample *sample, size_t body)
{
    return sample->contract->entries->pdata[body + 1];
}

static inline const struct step *last_step(const struct entry *entry, enum step_kind kind)
{
    const struct step *last = NULL;

    FOR_EACH_STEP (step, kind, entry)
        last = step;
    assert_non_null(last);
    return last;
}

/* A failure shows the body. */
static inline void assert_answer(const char *body, unsigned found, unsigned expected)
{
    if (found != expected)
        fail_msg("%#x, not %#x, for: %s", found, expected, body);
}
