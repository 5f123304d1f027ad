#include "review/edition.h"

#include "analysis/program/unit.h"

struct edition {
    const struct target *target;
    GPtrArray *builds;    /* that of the audited files first */
    GHashTable *programs; /* struct unit -> struct program */
};

struct edition *edition_new(const struct target *target)
{
    struct edition edition = {
        target, g_ptr_array_new_with_free_func((GDestroyNotify)build_free),
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free)};

    return g_memdup2(&edition, sizeof edition);
}

void edition_free(struct edition *edition)
{
    g_hash_table_unref(edition->programs);
    g_ptr_array_unref(edition->builds);
    g_free(edition);
}

static const struct unit *unit_with(const struct edition *edition, const struct source *source)
{
    FOR_EACH (const struct build, build, edition->builds)
        FOR_EACH (const struct unit, unit, build->units)
            if (g_ptr_array_find(unit->sources, source, NULL))
                return unit;
    return NULL;
}

static struct program *program_with(struct edition *edition, const struct source *source)
{
    if (!edition->builds->len)
        g_ptr_array_add(edition->builds, compile_target(edition->target));
    if (!source->audited && !unit_with(edition, source)) {
        g_autoptr(GPtrArray) alone = g_ptr_array_new();

        g_ptr_array_add(alone, (void *)source);
        g_ptr_array_add(edition->builds, compile_files(edition->target, alone));
    }

    const struct unit *unit = unit_with(edition, source);
    struct program *program = g_hash_table_lookup(edition->programs, unit);
    if (unit && !program && (program = unit_program(unit, NULL)))
        g_hash_table_insert(edition->programs, (void *)unit, program);
    return program;
}

struct version edition_version(struct edition *edition, struct listed listed)
{
    struct program *program = program_with(edition, listed.source);

    if (program)
        FOR_EACH (const struct node, contract, program->ast->contracts)
            if (contract->source == listed.source && g_str_equal(contract->name, listed.span->name))
                return (struct version){program, contract};
    return (struct version){0};
}

const char *edition_problem(const struct edition *edition)
{
    return edition->builds->len ? ((const struct build *)edition->builds->pdata[0])->problem : NULL;
}
