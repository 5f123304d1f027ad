/* Compiles a whole file of Solidity with the real compiler. */
#pragma once

#include "analysis/program/unit.h"

#include "testing.h"

#include <glib/gstdio.h>

typedef struct compiled {
    struct target *target;
    struct build *build;
    struct program *program;
} Compiled;

static inline void compiled_clear(struct compiled *compiled)
{
    program_free(compiled->program);
    build_free(compiled->build);
    target_free(compiled->target);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Compiled, compiled_clear)

static inline struct compiled compile(const char *code)
{
    g_autofree char *folder = g_dir_make_tmp("auditai-layout-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "Sample.sol", NULL);

    assert_true(g_file_set_contents(path, code, -1, NULL));

    struct target *target = target_resolve(path, &(struct choices){0});
    struct build *build = compile_target(target);
    g_unlink(path);
    g_rmdir(folder);
    assert_string_equal(build->problem ? build->problem : "", "");
    return (struct compiled){target, build, unit_program(build->units->pdata[0], NULL)};
}
