#include "execution/world/casting.h"

#include "analysis/ast/words.h"
#include "analysis/program/resolve.h"
#include "execution/world/outside.h"
#include "execution/world/usage.h"

#include <string.h>

#define TOKEN_FUNCTIONS                                                                            \
    "transfer transferFrom approve balanceOf allowance totalSupply decimals symbol name permit"

enum { SHORTEST_STEM = 3 };

/* A mock is known by a function that is called on it, or else by a word of its type or name. */
static const struct sign {
    enum mock mock;
    const char *functions, *words;
} SIGNS[] = {
    {MOCK_ROUTER,
     "swapExactTokensForTokens swapExactTokensForETH swapExactETHForTokens getAmountsOut "
     "exactInputSingle exactInput addLiquidity addLiquidityETH getPair createPair WETH "
     "swapExactTokensForTokensSupportingFeeOnTransferTokens "
     "swapExactTokensForETHSupportingFeeOnTransferTokens "
     "swapExactETHForTokensSupportingFeeOnTransferTokens",
     "router"},
    {MOCK_POOL, "getReserves slot0 token0 token1", "pair"},
    {MOCK_FEED, "latestRoundData latestAnswer", "feed feeds aggregator oracle chainlink"},
    {MOCK_VAULT, "convertToAssets convertToShares previewDeposit previewRedeem redeem maxWithdraw",
     ""},
    {MOCK_NFT, "ownerOf setApprovalForAll getApproved", "nft collection"},
    {MOCK_WETH, "", "weth wbnb wavax wmatic wrapped"},
    {MOCK_TOKEN, TOKEN_FUNCTIONS,
     "token tokens asset assets underlying currency coin stablecoin collateral usdc usdt dai usd "
     "want"},
};

/* All that is known of one address. */
struct part {
    const struct artifact *owner; /* whose parameter it is */
    const char *name;
    const char *interface; /* its type, or the one that it is called as; "" if there is none */
    GPtrArray *calls;      /* of struct step */
    GPtrArray *reserved;   /* of struct entry: those that only it may call; or NULL */
};

static bool is_called_with(const struct part *part, const char *functions)
{
    FOR_EACH (const struct step, step, part->calls)
        if (word_among(step->call->name, functions))
            return true;
    return false;
}

static bool is_only_a_token(const struct part *part)
{
    FOR_EACH (const struct step, step, part->calls)
        if (!word_among(step->call->name, TOKEN_FUNCTIONS))
            return false;
    return part->calls->len > 0 || strstr(part->interface, "ERC20");
}

static enum mock mock_for(const struct part *part)
{
    if (strstr(part->interface, "721"))
        return MOCK_NFT;
    if (strstr(part->interface, "4626"))
        return MOCK_VAULT;
    for (const struct sign *sign = SIGNS; sign < SIGNS + G_N_ELEMENTS(SIGNS); sign++) {
        bool is_named =
            name_has_word(part->name, sign->words) || name_has_word(part->interface, sign->words);
        bool is_weth = sign->mock == MOCK_WETH && (is_named || strstr(part->interface, "WETH"));

        if (is_called_with(part, sign->functions) || is_weth ||
            (is_named && !part->calls->len &&
             !name_has_word(part->name, "owner admin recipient receiver holder manager to from")))
            return sign->mock;
    }
    return strstr(part->interface, "ERC20")       ? MOCK_TOKEN
           : *part->interface || part->calls->len ? MOCK_STUB
                                                  : NO_MOCK;
}

/* "_newVaultAddress" has the stem "vault". */
static char *stem_of(const char *name)
{
    static GRegex *affixes;

    if (!affixes)
        affixes = g_regex_new("^_*(new|initial)?|(address|addr|contract|implementation|impl|proxy|"
                              "upgradeable|v\\d)*_*$|_",
                              G_REGEX_CASELESS, 0, NULL);

    g_autofree char *stem = g_regex_replace_literal(affixes, name, -1, 0, "", 0, NULL);
    return g_ascii_strdown(stem, -1);
}

static int likeness(const char *name, const struct artifact *candidate)
{
    g_autofree char *wanted = stem_of(name), *offered = stem_of(candidate->name);

    if (strlen(wanted) < SHORTEST_STEM || word_among(wanted, "token asset owner admin manager"))
        return 0;
    if (g_str_equal(wanted, offered))
        return 3;
    return g_str_has_suffix(offered, wanted) || g_str_has_suffix(wanted, offered)
               ? 2
               : g_str_has_prefix(offered, wanted);
}

static bool answers_all(const struct artifact *candidate, const struct part *part)
{
    FOR_EACH (const struct step, step, part->calls) {
        bool answers = false;

        FOR_EACH (const struct function, function, candidate->functions)
            answers |= g_str_equal(function->name, step->call->name);
        if (!answers)
            return false;
    }
    return true;
}

/* A "keeper" is a contract if that calls most of what the keeper alone may call. */
static bool needs_its_rights(const struct artifact *candidate, const struct part *part)
{
    guint needed = 0;

    if (!part->reserved || name_has_word(part->name, "owner admin governance"))
        return false;
    FOR_EACH (const struct entry, entry, part->reserved)
        needed += contract_calls(candidate->model, entry->name);
    return needed > 0 && 2 * needed >= part->reserved->len;
}

/* A token's functions say nothing of which token it is, so then the name alone counts. */
static int fitness(const struct part *part, const struct artifact *candidate)
{
    int named = likeness(part->name, candidate);

    if (is_only_a_token(part) && !g_str_equal(part->interface, candidate->name))
        return artifact_is_erc20(candidate) ? named : 0;
    if (*part->interface && artifact_inherits(candidate, part->interface))
        return 8 + named;
    if (!answers_all(candidate, part) || strstr(part->interface, "WETH"))
        return 0;
    named += likeness(part->interface + (part->interface[0] == 'I'), candidate);
    named += 2 * needs_its_rights(candidate, part);
    return part->calls->len ? 1 + named : named - 1;
}

static const struct artifact *contract_for(const struct world *world, const struct part *part)
{
    const struct artifact *best = NULL;
    int most = 0;

    FOR_EACH (const struct artifact, candidate, world->codebase->contracts) {
        int score = candidate == part->owner ? 0 : fitness(part, candidate);

        if (score > most) {
            most = score;
            best = candidate;
        }
    }
    return best;
}

static const char *interface_of(const GPtrArray *calls)
{
    FOR_EACH (const struct step, step, calls)
        if (call_interface(step))
            return call_interface(step)->name;
    return "";
}

/* A registry that is asked for `vault()` names the project's vault. */
static const struct account *contract_named_by(const struct world *world, const struct step *call)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    const char *name =
        call->call->name + (g_str_has_prefix(call->call->name, "get") ? strlen("get") : 0);
    const struct artifact *contract = contract_for(world, &(struct part){NULL, name, "", none});

    return contract ? world_instance_of(world, contract) : NULL;
}

static void teach(struct world *world, const struct account *mock, const struct part *part)
{
    FOR_EACH (const struct step, step, part->calls)
        if (step->call->function)
            outside_teach(world, mock, step->entry->contract->ast, step->call->function,
                          contract_named_by(world, step));
}

static const struct account *person_for(const struct world *world, const char *name)
{
    if (name_has_word(name,
                      "owner admin governance governor manager operator signer guardian authority"))
        return world->admin;
    if (world->variant == FAILING_PAYMENTS)
        return world->refuser;
    return name_has_word(name,
                         "treasury fee fees recipient receiver beneficiary wallet collector fund")
               ? world->treasury
               : world->admin;
}

static const struct account *cast(struct world *world, const struct part *part, bool sets_up)
{
    const struct artifact *contract = contract_for(world, part);
    const struct account *instance = contract ? world_instance_of(world, contract) : NULL;
    enum mock mock = mock_for(part);

    if (instance)
        return instance->logic && name_has_word(part->name, "implementation impl logic")
                   ? instance->logic
                   : instance;
    if ((!mock && !contract) ||
        (world->variant == FAILING_PAYMENTS && mock == MOCK_STUB && !*part->interface))
        return sets_up ? person_for(world, part->name) : NULL;

    g_autofree char *stem = stem_of(
        mock == MOCK_TOKEN || !*part->interface ? part->name
                                                : part->interface + (part->interface[0] == 'I'));
    bool is_any_token =
        mock == MOCK_TOKEN && (sets_up ? word_among(stem, "t token tokens asset underlying")
                                       : !name_has_word(part->name, "out b"));
    const struct account *account =
        outside_mock(world, mock ? mock : MOCK_STUB, is_any_token ? NULL : stem);

    teach(world, account, part);
    return account;
}

typedef bool part_visitor(struct world *world, const struct abi_type *type, const struct part *part,
                          bool sets_up);

static bool visit_addresses(struct world *world, const struct function *function, unsigned position,
                            const struct abi_type *type, bool is_member, part_visitor *visit,
                            bool sets_up)
{
    bool any = false;

    if (type->kind == ABI_ARRAY)
        return visit_addresses(world, function, position, type->element, is_member, visit, sets_up);
    if (type->kind == ABI_TUPLE)
        FOR_EACH (const struct abi_type, member, type->members)
            any |= visit_addresses(world, function, position, member, true, visit, sets_up);
    if (type->kind != ABI_ADDRESS)
        return any;

    const char *member = is_member ? type->name : NULL;
    g_autoptr(GPtrArray) calls =
        function->entry ? calls_on_parameter(function->entry, position, member) : g_ptr_array_new();
    g_autoptr(GPtrArray) reserved =
        function->entry ? entries_reserved_for(function->entry, position, member) : NULL;
    const char *interface = g_str_has_prefix(type->declared, "contract ")
                                ? strchr(type->declared, ' ') + 1
                                : interface_of(calls);
    bool is_nameless =
        g_regex_match_simple("^_*(new)?_*(address|addr)?_*$", type->name, G_REGEX_CASELESS, 0);
    const char *name = is_nameless && g_str_has_prefix(function->name, "set")
                           ? function->name + strlen("set")
                           : type->name;

    return visit(world, type, &(struct part){function->artifact, name, interface, calls, reserved},
                 sets_up);
}

static bool visit_parameters(struct world *world, const struct function *function,
                             part_visitor *visit, bool sets_up)
{
    const GPtrArray *inputs = function->inputs->members;
    bool any = false;

    for (guint i = 0; i < inputs->len; i++)
        any |= visit_addresses(world, function, i, inputs->pdata[i], false, visit, sets_up);
    return any;
}

static bool is_missing(struct world *world, const struct abi_type *type G_GNUC_UNUSED,
                       const struct part *part, bool sets_up G_GNUC_UNUSED)
{
    const struct artifact *contract = contract_for(world, part);

    return contract && !world_instance_of(world, contract) &&
           !g_hash_table_contains(world->failures, contract);
}

bool casting_must_wait(const struct world *world, const struct function *function)
{
    return visit_parameters((struct world *)world, function, is_missing, true);
}

static bool assign(struct world *world, const struct abi_type *type, const struct part *part,
                   bool sets_up)
{
    return g_hash_table_insert(world->casting, (void *)type, (void *)cast(world, part, sets_up));
}

void cast_parameters(struct world *world, const struct function *function, bool sets_up)
{
    visit_parameters(world, function, assign, sets_up);
}

/* A test needs runtimeCode to place a mock, which came with 0.5.3. */
void cast_fixed_addresses(struct world *world, const struct artifact *artifact)
{
    if (world->codebase->solc->version < VERSION(0, 5, 3))
        return;
    FOR_EACH (const struct entry, entry, artifact->model->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry) {
            const struct value *constant = constant_receiver(step);
            Word address = WORD_ZERO;

            if (!constant || constant->integer->size > 3)
                continue;
            memcpy(address.limb, constant->integer->limbs,
                   (size_t)constant->integer->size * sizeof *address.limb);
            if (world_account_at(world, address))
                continue;

            g_autoptr(GPtrArray) calls = calls_on_constant(artifact->model, constant);
            const struct part part = {artifact, "", interface_of(calls), calls};
            const char *name =
                *part.interface ? part.interface + (part.interface[0] == 'I') : "fixedToken";

            teach(world, outside_place(world, mock_for(&part), name, address), &part);
        }
}
