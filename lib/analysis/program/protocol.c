#include "analysis/program/protocol.h"

#include "analysis/program/unit.h"
#include "solidity/scope/catalog.h"
#include "sys/arena.h"

struct protocol {
    const struct target *target;
    struct catalog *catalog;
    GPtrArray *builds;        /* of the files from outside the target */
    GHashTable *homes;        /* struct source -> the first unit that has it, or NULL for none */
    GHashTable *programs;     /* struct unit -> struct program */
    GHashTable *implementers; /* a type's node -> a list of struct implementer */
    bool has_gaps;
};

static void note_homes(struct protocol *protocol, const struct build *build)
{
    FOR_EACH (struct unit, unit, build->units)
        FOR_EACH (struct source, source, unit->sources)
            if (!g_hash_table_lookup(protocol->homes, source))
                g_hash_table_insert(protocol->homes, source, unit);
}

struct protocol *protocol_new(const struct target *target, const struct build *build)
{
    struct protocol *protocol = g_new(struct protocol, 1);

    *protocol = (struct protocol){
        .target = target,
        .catalog = catalog_new(target),
        .builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_free),
        .homes = g_hash_table_new(NULL, NULL),
        .programs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)program_free),
        .implementers = g_hash_table_new(NULL, NULL),
    };
    note_homes(protocol, build);
    return protocol;
}

void protocol_free(struct protocol *protocol)
{
    g_hash_table_unref(protocol->implementers);
    g_hash_table_unref(protocol->programs);
    g_hash_table_unref(protocol->homes);
    g_ptr_array_unref(protocol->builds);
    catalog_free(protocol->catalog);
    g_free(protocol);
}

struct program *protocol_program(struct protocol *protocol, const struct unit *unit, GError **error)
{
    struct program *program = g_hash_table_lookup(protocol->programs, unit);

    if (!program && (program = unit_program(unit, error))) {
        program->protocol = protocol;
        g_hash_table_insert(protocol->programs, (void *)unit, program);
    }
    return program;
}

/* They go to the compiler together, since they share most of their imports. */
static void compile_outsiders(struct protocol *protocol, const GPtrArray *listings)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    const struct target *around = NULL;

    FOR_EACH (const struct listing, listing, listings)
        if (listing->target != protocol->target &&
            !g_hash_table_contains(protocol->homes, listing->source)) {
            g_hash_table_insert(protocol->homes, (void *)listing->source, NULL);
            g_ptr_array_add(files, (void *)listing->source);
            around = listing->target;
        }
    if (around) {
        struct build *build = compile_files(around, files);

        g_ptr_array_add(protocol->builds, build);
        note_homes(protocol, build);
    }
}

/* The target and its surroundings each have their own copy of a file, under one name. */
static const struct node *listed_in(const struct program *program, const struct listing *listing)
{
    FOR_EACH (const struct node, contract, program->ast->contracts)
        if (g_str_equal(contract->name, listing->span->name) &&
            g_str_equal(contract->source->name, listing->source->name))
            return contract;
    return NULL;
}

static struct implementer find(struct program *asker, const struct listing *listing)
{
    struct program *program = asker;

    if (!listed_in(asker, listing)) {
        const struct unit *home = g_hash_table_lookup(asker->protocol->homes, listing->source);

        program = home ? protocol_program(asker->protocol, home, NULL) : NULL;
    }
    return (struct implementer){program, program ? listed_in(program, listing) : NULL,
                                listing->inherits};
}

static void list_implementers(struct program *program, const struct node *type, GPtrArray *list)
{
    struct protocol *protocol = program->protocol;
    const GPtrArray *listings = catalog_implementers(protocol->catalog, type->source, type->name);

    compile_outsiders(protocol, listings);
    FOR_EACH (const struct listing, listing, listings) {
        struct implementer *implementer = arena_alloc(program->ast->arena, sizeof *implementer);

        *implementer = find(program, listing);
        if (!implementer->node) {
            protocol->has_gaps = true;
            g_ptr_array_set_size(list, 0);
            return;
        }
        if (!(implementer->node->traits & (IS_ABSTRACT | IS_INTERFACE | IS_LIBRARY)))
            g_ptr_array_add(list, implementer);
    }
}

const GPtrArray *protocol_implementers(struct program *program, const struct node *type)
{
    static const GPtrArray none;

    if (!program->protocol)
        return &none;

    GPtrArray *list = g_hash_table_lookup(program->protocol->implementers, type);
    if (!list) {
        list = arena_list(program->ast->arena);
        list_implementers(program, type, list);
        g_hash_table_insert(program->protocol->implementers, (void *)type, list);
    }
    return list;
}

bool protocol_has_gaps(const struct protocol *protocol)
{
    return protocol->has_gaps;
}

void protocol_add_to_key(struct protocol *protocol, const struct unit *unit, GChecksum *key)
{
    catalog_add_to_key(protocol->catalog, unit->sources, key);
}
