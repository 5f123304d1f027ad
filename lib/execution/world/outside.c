#include "execution/world/outside.h"

#include "analysis/ast/abi.h"
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "execution/machine/machine.h"

#include <string.h>

enum { TOKEN_LIMIT = 4, WETH_BACKING = 1000000 };

static const char *const USUAL_NAMES[MOCK_COUNT] = {
    [MOCK_WETH] = "weth", [MOCK_VAULT] = "outsideVault", [MOCK_NFT] = "nft",
    [MOCK_FEED] = "feed", [MOCK_ROUTER] = "router",
};

static struct account *create(struct world *world, const struct account *sender, enum mock mock,
                              const char *name)
{
    struct action *creation = world_creation(world, sender, world->codebase->mocks[mock]);

    machine_run(world->machine, creation);
    return world_keep_creation(world, creation, name, SIDE_OUTSIDE);
}

static void fund(struct world *world, const struct account *account, uint64_t ether)
{
    struct action *action = action_new(ACTION_FUND, NULL, account, NULL);

    action->value = word_units(ether, 18);
    world_do(world, action);
}

static uint64_t funds_of(const struct account *holder)
{
    return holder->side == SIDE_ATTACKER ? ATTACKER_FUNDS : USER_FUNDS;
}

void outside_begin(struct world *world)
{
    struct account *attacker = create(world, world->mallory, MOCK_ATTACKER, "attacker");

    attacker->side = SIDE_ATTACKER;
    attacker->operator= world->mallory;
    world->attacker = attacker;
    world->destroyer = create(world, world->mallory, MOCK_DESTROYER, "destroyer");
    world->refuser = create(world, world->outsider, MOCK_REFUSER, "refuser");
    for (const struct account *const *holder = HOLDERS(world); *holder; holder++)
        fund(world, *holder, funds_of(*holder));
}

static void mint(struct world *world, const struct account *token, const struct account *to,
                 uint64_t count)
{
    Word amount = word_units(count, world->assets[token->asset].decimals);

    world_do(world, CALL(world->outsider, token, "mint(address,uint256)", {to->address}, {amount}));
}

const char *outside_token_switch(enum variant variant)
{
    static const char *const switches[VARIANT_COUNT] = {
        [TOKENS_WITH_HOOKS] = "notify(address)",
        [TOKENS_WITH_FEES] = "takeFee()",
        [TOKENS_WITH_SIX_DECIMALS] = "useSixDecimals()",
        [FAILING_PAYMENTS] = "returnFalseOnFailure()",
    };

    return switches[variant];
}

static void issue_token(struct world *world, struct account *token)
{
    const char *token_switch = outside_token_switch(world->variant);

    if (token->artifact->mock == MOCK_WETH)
        fund(world, token, WETH_BACKING);
    else if (token_switch)
        world_do(world, CALL(world->outsider, token, token_switch, {world->attacker->address}));
    world_add_asset(world, token, true);
    for (const struct account *const *holder = HOLDERS(world); *holder; holder++)
        mint(world, token, *holder, funds_of(*holder));
}

static void open_pool(struct world *world, struct account *pool, const struct account *token)
{
    const struct account *weth = outside_mock(world, MOCK_WETH, NULL);

    world_do(world, CALL(world->outsider, pool, "list(address,address)", {token->address},
                         {weth->address}));
    for (const struct account *const *side = (const struct account *[]){token, weth, NULL}; *side;
         side++) {
        mint(world, *side, pool, POOL_RESERVES);
        world_do(world, CALL(world->attacker, *side, "approve(address,uint256)", {pool->address},
                             {WORD_MAX}));
    }
    g_ptr_array_add(world->pools, pool);
}

static void issue_nfts(struct world *world, struct account *nft)
{
    const struct account *const owners[] = {world->admin, world->alice, world->bob,
                                            world->attacker};

    world_add_asset(world, nft, false);
    for (size_t id = 0; id < G_N_ELEMENTS(owners); id++)
        world_do(world, CALL(world->outsider, nft, "mint(address,uint256)", {owners[id]->address},
                             {word_of(id)}));
}

static void stock(struct world *world, struct account *account)
{
    enum mock mock = account->artifact->mock;

    if (mock == MOCK_TOKEN || mock == MOCK_WETH)
        issue_token(world, account);
    if (mock == MOCK_NFT)
        issue_nfts(world, account);
    if (mock == MOCK_POOL)
        open_pool(world, account, outside_mock(world, MOCK_TOKEN, NULL));
    if (mock == MOCK_ROUTER)
        world_do(world, CALL(world->outsider, account, "list(address)",
                             {outside_mock(world, MOCK_POOL, NULL)->address}));
    if (mock == MOCK_VAULT) {
        world_do(world, CALL(world->outsider, account, "hold(address)",
                             {outside_mock(world, MOCK_TOKEN, NULL)->address}));
        world_add_asset(world, account, true);
    }
}

const struct account *outside_mock(struct world *world, enum mock mock, const char *name)
{
    const struct account *last = NULL;
    bool is_named = name && (mock == MOCK_TOKEN || mock == MOCK_STUB);
    unsigned count = 0;

    FOR_EACH (const struct account, account, world->accounts) {
        if (account->artifact != world->codebase->mocks[mock])
            continue;
        if (!is_named || g_ascii_strcasecmp(account->wanted_name, name) == 0)
            return account;
        last = account;
        count++;
    }
    if (mock == MOCK_TOKEN && count >= TOKEN_LIMIT)
        return last;

    const char *usual = USUAL_NAMES[mock]   ? USUAL_NAMES[mock]
                        : mock == MOCK_POOL ? "pool"
                                            : "token";
    struct account *account = create(world, world->outsider, mock, is_named ? name : usual);

    stock(world, account);
    return account;
}

const struct account *outside_place(struct world *world, enum mock mock, const char *name,
                                    Word address)
{
    if (world_account_at(world, address))
        return world_account_at(world, address);

    struct account *account =
        world_add_account(world, name, address, SIDE_OUTSIDE, world->codebase->mocks[mock]);
    world_do(world, action_new(ACTION_PLACE, NULL, account, NULL));
    stock(world, account);
    return account;
}

static Word plausible_answer(const struct node *function, const char *type)
{
    if (g_str_equal(type, "bool"))
        return word_of(!name_has_word(
            function->name, "paused blacklisted blocked frozen banned sanctioned denied"));
    if (name_has_word(function->name, "decimals"))
        return word_of(18);
    if (name_has_word(function->name, "fee fees count length index id nonce time timestamp"))
        return WORD_ZERO;
    return type_bits(type) >= 64 ? word_units(1, 18) : WORD_ZERO;
}

/* One word serves for all the results, so they must be of one type. */
void outside_teach(struct world *world, const struct account *mock, const struct ast *ast,
                   const struct node *function, const struct account *named)
{
    g_autofree char *signature = abi_signature(ast, function);
    const struct node *result = function->returns->len ? function->returns->pdata[0] : NULL;

    if (!signature || !result || artifact_function(mock->artifact, signature) ||
        !g_hash_table_add(world->lessons, g_strconcat(mock->name, ".", signature, NULL)))
        return;
    FOR_EACH (const struct node, other, function->returns)
        if (!g_str_equal(other->type, result->type))
            return;

    const struct argument name = {.bytes = {(const uint8_t *)signature, strlen(signature)}};
    if (type_is_address(result->type) && !strchr(result->type, '[')) {
        const struct account *answer =
            named                                   ? named
            : name_has_word(function->name, "weth") ? outside_mock(world, MOCK_WETH, NULL)
            : name_has_word(function->name, "token asset underlying currency")
                ? outside_mock(world, MOCK_TOKEN, NULL)
            : name_has_word(function->name, "owner admin governance") ? world->admin
                                                                      : mock;

        world_do(world, CALL(world->outsider, mock, "answerAddress(string,address)", name,
                             {answer->address}));
    } else if (!strchr(result->type, '[') &&
               !word_is_zero(plausible_answer(function, result->type))) {
        world_do(world, CALL(world->outsider, mock, "answer(string,uint256)", name,
                             {plausible_answer(function, result->type)}));
    }
}

void outside_finish(struct world *world)
{
    const struct account *router = world_instance_of(world, world->codebase->mocks[MOCK_ROUTER]);
    const struct account *first = router ? outside_mock(world, MOCK_TOKEN, NULL) : NULL;

    for (unsigned i = 1; router && i < world->asset_count; i++) {
        const struct account *token = world->assets[i].token;

        if (token->artifact->mock != MOCK_TOKEN || token == first)
            continue;
        g_autofree char *name = g_strconcat(token->name, "Pool", NULL);
        struct account *pool = create(world, world->outsider, MOCK_POOL, name);

        open_pool(world, pool, token);
        world_do(world, CALL(world->outsider, router, "list(address)", {pool->address}));
    }
}
