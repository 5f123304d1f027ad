#include "execution/proposal/menu.h"

#include "llm/prompt/tokens.h"
#include "sys/list.h"

static void offer(GPtrArray *menu, struct offer offer)
{
    if (offer.function)
        g_ptr_array_add(menu, g_memdup2(&offer, sizeof offer));
}

static void offer_to_attacker(GPtrArray *menu, const struct account *mock, const char *signature)
{
    offer(menu, (struct offer){mock, artifact_function(mock->artifact, signature), true});
}

GPtrArray *menu_of(const struct world *world)
{
    GPtrArray *menu = g_ptr_array_new_with_free_func(g_free);

    offer_to_attacker(menu, world->attacker, "refusePayments()");
    FOR_EACH (const struct account, pool, world->pools) {
        offer_to_attacker(menu, pool, "pump(address,uint256)");
        offer_to_attacker(menu, pool, "unwind()");
    }
    for (unsigned i = 1; i < world->asset_count; i++)
        if (world->assets[i].token->side == SIDE_OUTSIDE)
            offer_to_attacker(menu, world->assets[i].token, "transfer(address,uint256)");
    FOR_EACH (const struct entry_point, point, world->entry_points)
        if (!g_hash_table_contains(world->failures, point->account->artifact))
            offer(menu, (struct offer){point->account, point->function});
    return menu;
}

static void print_type(GString *text, const struct abi_type *type)
{
    const char *separator = "";

    if (type->kind != ABI_TUPLE) {
        g_string_append(text, type->spelling);
        return;
    }
    g_string_append_c(text, '(');
    FOR_EACH (const struct abi_type, member, type->members) {
        g_string_append(text, separator);
        print_type(text, member);
        g_string_append_printf(text, "%s%s", *member->name ? " " : "", member->name);
        separator = ", ";
    }
    g_string_append_c(text, ')');
}

static char *print_offer(const struct offer *offer)
{
    GString *line = g_string_new(NULL);

    g_string_printf(line, "%s.%s", offer->account->name, offer->function->name);
    print_type(line, offer->function->inputs);
    g_string_append_printf(line, "%s%s\n", offer->function->is_payable ? " payable" : "",
                           offer->is_for_attacker ? " (attacker only)" : "");
    return g_string_free(line, false);
}

static void print_accounts(GString *text, const struct world *world)
{
    g_string_append_printf(text, "The time is %d. The admin is called %s.\nContracts:\n",
                           START_TIME, world->admin->name);
    FOR_EACH (const struct account, account, world->accounts) {
        if (!account->artifact || account->side == SIDE_ATTACKER ||
            world_instance_of(world, account->artifact)->logic == account)
            continue;
        g_string_append_printf(text, "%s: %s", account->name, account->artifact->name);
        if (account->asset)
            g_string_append_printf(text, ", %u decimals", world->assets[account->asset].decimals);
        g_string_append_c(text, '\n');
    }
}

char *menu_print(const GPtrArray *menu, const struct world *world, const GPtrArray *favoured,
                 int room)
{
    GString *text = g_string_new(NULL);

    print_accounts(text, world);
    g_string_append(text, "Functions:\n");
    room -= tokens_in(text->str);
    for (int is_favoured = true; is_favoured >= false; is_favoured--)
        FOR_EACH (const struct offer, offer, menu) {
            if (g_ptr_array_find((GPtrArray *)favoured, offer->account, NULL) != is_favoured)
                continue;

            g_autofree char *line = print_offer(offer);
            if ((room -= tokens_in(line)) >= 0)
                g_string_append(text, line);
        }
    return g_string_free(text, false);
}
