#include "execution/harm/total.h"

#include "analysis/ast/words.h"

#include <math.h>

static bool gives_number(const struct function *function, const char *inputs)
{
    const GPtrArray *results = function->outputs->members;

    return function->is_view && g_str_equal(function->inputs->spelling, inputs) &&
           results->len == 1 && ((const struct abi_type *)results->pdata[0])->kind == ABI_UINT;
}

/* "totalStaked" goes with "staked", "stakedBalance" or "stakeOf", and not with "rewards". */
static bool are_namesakes(const struct function *whole, const struct function *part)
{
    enum { STEM = 4 };
    g_autofree char *wholes = g_ascii_strdown(whole->name, -1),
                    *parts = g_ascii_strdown(part->name, -1);
    const char *rest = strstr(wholes, "total") + strlen("total");
    g_autofree char *stem = g_strndup(rest, STEM);

    if (g_str_equal(whole->name, "totalSupply"))
        return g_str_equal(part->name, "balanceOf");
    return strlen(stem) == STEM && strstr(parts, stem);
}

GPtrArray *candidate_totals(const struct world *world)
{
    GPtrArray *totals = g_ptr_array_new_with_free_func(g_free);

    FOR_EACH (const struct account, contract, world->contracts)
        FOR_EACH (const struct function, whole, contract->artifact->functions)
            if (gives_number(whole, "()") && name_has_word(whole->name, "total"))
                FOR_EACH (const struct function, part, contract->artifact->functions)
                    if (gives_number(part, "(address)") && are_namesakes(whole, part))
                        g_ptr_array_add(totals, g_memdup2(&(struct total){contract, whole, part},
                                                          sizeof(struct total)));
    return totals;
}

static struct action *ask_whole(const struct total *total)
{
    return action_new(ACTION_CALL, NULL, total->contract, total->whole);
}

static struct action *ask_part(const struct total *total, Word holder)
{
    return CALL(NULL, total->contract, total->part->signature, {holder});
}

Word total_whole(const struct total *total, struct machine *machine)
{
    g_autoptr(Action) question = ask_whole(total);

    return machine_ask(machine, question);
}

/* Adds a term for each part that is not zero, if `terms` is given. */
static Word sum_of_parts(const struct total *total, struct machine *machine, GArray *terms)
{
    const GPtrArray *accounts = machine->world->accounts;
    Word sum = WORD_ZERO;

    for (guint i = 0; i <= accounts->len; i++) {
        g_autoptr(Action) question = ask_part(
            total,
            i < accounts->len ? ((const struct account *)accounts->pdata[i])->address : WORD_ZERO);
        Word part = machine_ask(machine, question);

        sum = word_add(sum, part);
        if (terms && !word_is_zero(part))
            add_term(terms, (struct term){g_steal_pointer(&question)});
    }
    return sum;
}

bool total_is_exact(const struct total *total, struct machine *machine)
{
    return word_equal(sum_of_parts(total, machine, NULL), total_whole(total, machine));
}

bool total_adds_up(const struct total *total, struct machine *machine)
{
    double whole = word_to_double(total_whole(total, machine));

    return fabs(word_to_double(sum_of_parts(total, machine, NULL)) - whole) <=
           1e-9 * whole + (whole > 1e9 ? 1e3 : 0);
}

void total_expect(const struct total *total, struct machine *machine, struct harm *harm)
{
    bool exceeds = word_less(total_whole(total, machine), sum_of_parts(total, machine, NULL));

    sum_of_parts(total, machine, exceeds ? harm->left : harm->right);
    add_term(exceeds ? harm->right : harm->left, (struct term){ask_whole(total)});
    harm->text = g_strdup_printf("the sum of %s over all accounts is %s than %s", total->part->name,
                                 exceeds ? "more" : "less", total->whole->name);
}
