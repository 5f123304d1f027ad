#include "execution/world/world.h"

#include "analysis/ast/words.h"
#include "execution/machine/machine.h"

#include <string.h>

/* What a variable of a test must not be called. */
static const char TAKEN_NAMES[] =
    "vm attack leave run reply pay wait clock setUp before quoted done ok this super msg tx block "
    "abi now gas ether wei gwei szabo finney seconds minutes hours days weeks years address bool "
    "string bytes byte int uint fixed mapping contract library interface function event error "
    "struct enum type storage memory calldata public private internal external payable view pure "
    "constant immutable return returns require revert assert emit delete new if else for while do "
    "try catch break continue throw using is as import pragma modifier constructor fallback "
    "receive override virtual indexed anonymous assembly unchecked abstract true false var after "
    "alias apply auto case copyof default define final implements in inline let macro match "
    "mutable null of partial promise reference relocatable sealed sizeof static supports switch "
    "typedef typeof hex unicode at layout transient keccak256 ripemd160 sha256 sha3 ecrecover "
    "addmod mulmod selfdestruct suicide blockhash gasleft global from served";

static guint hash_address(const void *address)
{
    return (guint)((const Word *)address)->limb[0];
}

static gboolean same_address(const void *a, const void *b)
{
    return word_equal(*(const Word *)a, *(const Word *)b);
}

static bool is_taken(const struct world *world, const char *name)
{
    FOR_EACH (const struct account, account, world->accounts)
        if (g_str_equal(account->name, name))
            return true;
    FOR_EACH (const struct artifact, artifact, world->codebase->artifacts)
        if (g_str_equal(artifact->name, name))
            return true;
    return word_among(name, TAKEN_NAMES) ||
           g_regex_match_simple("^(u?int|bytes|list)\\d+$", name, 0, 0);
}

/* "_rewardToken_" becomes "rewardToken", "ERC20Vault" "erc20Vault" and "NFTMarket" "nftMarket". */
static const char *variable_name(struct world *world, const char *wanted)
{
    g_autofree char *stem = g_strconcat(wanted + strspn(wanted, "_$0123456789"), NULL);
    size_t length = strlen(stem);

    while (length > 0 && stem[length - 1] == '_')
        stem[--length] = '\0';
    for (char *at = stem; g_ascii_isupper(*at) && (at == stem || !g_ascii_islower(at[1])); at++)
        *at = g_ascii_tolower(*at);

    const char *base = *stem ? stem : "other";
    const char *name = arena_printf(world->arena, "%s", base);
    for (int number = 2; is_taken(world, name); number++)
        name = arena_printf(world->arena, "%s_%d", base, number);
    return name;
}

struct account *world_add_account(struct world *world, const char *name, Word address,
                                  enum side side, const struct artifact *artifact)
{
    struct account *account = arena_alloc(world->arena, sizeof *account);

    *account = (struct account){variable_name(world, name), address, side, artifact};
    account->wanted_name = arena_printf(world->arena, "%s", name);
    g_ptr_array_add(world->accounts, account);
    g_hash_table_insert(world->by_address, &account->address, account);
    return account;
}

static const struct account *add_person(struct world *world, const char *name, uint64_t key,
                                        enum side side)
{
    struct account *person =
        world_add_account(world, name, machine_address_of(world->machine, key), side, NULL);

    person->key = key;
    return person;
}

struct world *world_new(const struct codebase *codebase, enum variant variant)
{
    struct arena *arena = arena_new();
    struct world *world = arena_alloc(arena, sizeof *world);

    *world = (struct world){
        .codebase = codebase,
        .variant = variant,
        .set_up = script_new(),
        .accounts = arena_list(arena),
        .by_address = g_hash_table_new(hash_address, same_address),
        .contracts = arena_list(arena),
        .pools = arena_list(arena),
        .assets = {{.decimals = 18, .is_priced = true}},
        .asset_count = 1,
        .entry_points = arena_list(arena),
        .casting = g_hash_table_new(NULL, NULL),
        .failures = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .nonces = g_hash_table_new(NULL, NULL),
        .lessons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .arena = arena,
    };
    world->machine = machine_new(world, NULL);
    world->admin = add_person(world, "admin", 0xad, SIDE_ADMIN);
    world->treasury = add_person(world, "treasury", 0xfee, SIDE_ADMIN);
    world->alice = add_person(world, "alice", 0xa11ce, SIDE_USER);
    world->bob = add_person(world, "bob", 0xb0b, SIDE_USER);
    world->mallory = add_person(world, "mallory", 0xbad, SIDE_ATTACKER);
    world->outsider = add_person(world, "outsider", 0xe15e, SIDE_OUTSIDE);
    return world;
}

void world_free(struct world *world)
{
    machine_free(world->machine);
    g_ptr_array_unref(world->set_up);
    g_hash_table_unref(world->by_address);
    g_hash_table_unref(world->casting);
    g_hash_table_unref(world->failures);
    g_hash_table_unref(world->nonces);
    g_hash_table_unref(world->lessons);
    arena_free(world->arena);
}

void world_add_asset(struct world *world, struct account *token, bool is_priced)
{
    g_autoptr(Action) question = CALL(NULL, token, "decimals()", {WORD_ZERO});
    bool counts_items = artifact_function(token->artifact, "ownerOf(uint256)");

    /* ERC-20 does not ask for decimals(), and nearly every token has 18. */
    Word decimals = question || counts_items ? machine_ask(world->machine, question) : word_of(18);

    if (world->asset_count == ASSET_LIMIT)
        return;
    token->asset = (int)world->asset_count;
    world->assets[world->asset_count++] =
        (struct asset){token, (unsigned)MIN(decimals.limb[0], 36), is_priced};
}

const struct account *world_account_at(const struct world *world, Word address)
{
    return g_hash_table_lookup(world->by_address, &address);
}

const struct account *world_instance_of(const struct world *world, const struct artifact *artifact)
{
    const struct account *found = NULL;

    FOR_EACH (const struct account, account, world->accounts)
        if (account->artifact == artifact && (!found || account->logic == found))
            found = account;
    return found;
}

bool world_do(struct world *world, struct action *action)
{
    bool is_done = action && machine_run(world->machine, action);

    if (is_done)
        g_ptr_array_add(world->set_up, action);
    else
        action_unref(action);
    return is_done;
}

struct action *world_creation(struct world *world, const struct account *sender,
                              const struct artifact *artifact)
{
    struct action *creation = action_new(ACTION_CREATE, sender, NULL, artifact->constructor);

    creation->nonce = GPOINTER_TO_UINT(g_hash_table_lookup(world->nonces, sender));
    return creation;
}

struct account *world_keep_creation(struct world *world, struct action *creation, const char *name,
                                    enum side side)
{
    struct account *made = world_add_account(world, name, world->machine->trace.created, side,
                                             creation->function->artifact);

    g_hash_table_insert(world->nonces, (void *)creation->sender,
                        GUINT_TO_POINTER(creation->nonce + 1));
    creation->to = made;
    g_ptr_array_add(world->set_up, creation);
    return made;
}

const char *variant_assumption(enum variant variant)
{
    static const char *const assumptions[VARIANT_COUNT] = {
        [TOKENS_WITH_HOOKS] = "a token with hooks",
        [TOKENS_WITH_FEES] = "a token that takes a fee on transfer",
        [TOKENS_WITH_SIX_DECIMALS] = "a token with 6 decimals",
        [FAILING_PAYMENTS] = "a token that returns false, or a payee that refuses ether",
        [LATE_INITIALIZERS] = "an attacker who calls the initializer before the deployer does",
    };

    return assumptions[variant];
}
