#include "execution/search/opening.h"

#include "execution/harm/custody.h"
#include "execution/harm/standards.h"
#include "execution/harm/total.h"

enum { OPENING_LIMIT = 16, OPENING_BUDGET = 200000 };

/* A total of all time also equals its sum, until somebody leaves. */
static void confirm_totals(struct openings *openings, GPtrArray *candidates,
                           struct machine *machine, const struct deposit *deposit)
{
    for (guint i = candidates->len; i-- > 0;) {
        const struct total *total = candidates->pdata[i];
        struct moment before = machine_now(machine);
        Word whole = total_whole(total, machine);
        bool holds = !word_is_zero(whole) && total_is_exact(total, machine);

        if (holds && !g_str_equal(total->whole->name, "totalSupply"))
            holds = deposit && deposit->exit && take_exit(machine, deposit) > 0 &&
                    word_less(total_whole(total, machine), whole) && total_is_exact(total, machine);
        machine_return_to(machine, before);
        if (holds)
            g_ptr_array_add(openings->totals, g_ptr_array_steal_index(candidates, i));
    }
}

static void open_with(struct openings *openings, struct guesser *guesser, struct moment start,
                      struct deposit *first, GPtrArray *candidates)
{
    struct deposit *second = repeat_deposit(guesser, first);
    GPtrArray *script = script_new();

    g_ptr_array_add(openings->scripts, script);
    g_ptr_array_add(openings->deposits, first);
    script_add(script, first->action);
    find_exit(guesser, first, NULL);
    confirm_totals(openings, candidates, guesser->machine, first);
    if (!second)
        return;
    g_ptr_array_add(openings->deposits, second);
    script_add(script, second->action);
    if (first->exit)
        find_exit(guesser, second, first);
    check_solvency(guesser->machine, start, first, second, openings->harms);
    check_top_up(guesser, start, first, openings->harms);
}

struct openings openings_find(struct guesser *guesser)
{
    struct machine *machine = guesser->machine;
    struct moment start = machine_now(machine);
    g_autoptr(GPtrArray) candidates = candidate_totals(machine->world);
    struct openings openings = {
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        g_ptr_array_new_with_free_func((GDestroyNotify)deposit_free),
        g_ptr_array_new_with_free_func(g_free),
        harms_new(),
    };

    g_ptr_array_add(openings.scripts, script_new());
    confirm_totals(&openings, candidates, machine, NULL);
    FOR_EACH (const struct entry_point, point, machine->world->entry_points) {
        bool has_room = openings.scripts->len < OPENING_LIMIT && machine->spent < OPENING_BUDGET;
        struct deposit *first = has_room ? find_deposit(guesser, point) : NULL;

        if (first)
            open_with(&openings, guesser, start, first, candidates);
        machine_return_to(machine, start);
    }

    GPtrArray *everything = script_new();
    FOR_EACH (const struct deposit, deposit, openings.deposits)
        if (machine_run(machine, deposit->action))
            script_add(everything, deposit->action);
    g_ptr_array_add(openings.scripts, everything);
    check_standards(machine, start, everything, openings.harms);
    return openings;
}

void openings_clear(struct openings *openings)
{
    g_ptr_array_unref(openings->scripts);
    g_ptr_array_unref(openings->deposits);
    g_ptr_array_unref(openings->totals);
    g_ptr_array_unref(openings->harms);
}
