#include "execution/world/build.h"

#include "execution/world/casting.h"
#include "execution/world/configure.h"
#include "execution/world/deploy.h"
#include "execution/world/outside.h"
#include "execution/world/own_set_up.h"
#include "execution/world/usage.h"

static void add_entry_point(struct world *world, const struct account *contract,
                            const struct function *function)
{
    struct entry_point *point = arena_alloc(world->arena, sizeof *point);

    *point = (struct entry_point){contract, function, world->entry_points->len,
                                  arena_list(world->arena), arena_list(world->arena)};
    g_ptr_array_add(world->entry_points, point);
}

/* An initializer that has failed is one too, since the fault may be its own. */
static void list_entry_points(struct world *world)
{
    FOR_EACH (const struct account, contract, world->contracts)
        FOR_EACH (const struct function, function, contract->artifact->functions)
            if (!function->is_view)
                add_entry_point(world, contract, function);
    FOR_EACH (const struct account, proxy, world->accounts)
        if (proxy->logic && g_hash_table_contains(world->failures, proxy->artifact))
            add_entry_point(world, proxy, initializer_of(proxy->artifact));
}

static void link_pair(struct entry_point *writer, struct entry_point *reader)
{
    if (!writer || g_ptr_array_find(reader->feeders, writer, NULL))
        return;
    g_ptr_array_add(reader->feeders, writer);
    g_ptr_array_add(writer->followers, reader);
}

/* The def-use order of one contract: a call that writes a slot comes before one that reads it. */
static void order_calls(const struct world *world, const struct account *contract)
{
    g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);

    FOR_EACH (struct entry_point, point, world->entry_points)
        if (point->account == contract && point->function->entry)
            g_hash_table_insert(points, (void *)point->function->entry, point);
    FOR_EACH (struct entry_point, reader, world->entry_points) {
        g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);

        if (reader->account != contract || !reader->function->entry)
            continue;
        FOR_EACH_STEP (read, STEP_READ, reader->function->entry) {
            const struct slot *slot = read->place->slot;

            if (slot && slot->writes && g_hash_table_add(slots, (void *)slot))
                FOR_EACH (const struct step, write, slot->writes)
                    link_pair(g_hash_table_lookup(points, write->entry), reader);
        }
    }
}

struct world *world_build(const struct codebase *codebase, enum variant variant, guint32 seed,
                          GError **error)
{
    g_autoptr(World) world = world_new(codebase, variant);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    struct guesser guesser = {world->machine, random, .sets_up = true};

    outside_begin(world);
    if (codebase->set_up && !run_own_set_up(world, error))
        return NULL;
    if (!codebase->set_up) {
        deploy_contracts(world, &guesser);
        configure_contracts(world, &guesser);
    }
    list_entry_points(world);
    FOR_EACH (const struct entry_point, point, world->entry_points)
        cast_parameters(world, point->function, false);
    outside_finish(world);
    grant_approvals(world);
    FOR_EACH (const struct account, contract, world->contracts)
        order_calls(world, contract);
    return g_steal_pointer(&world);
}
