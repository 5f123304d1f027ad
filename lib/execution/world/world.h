/* A world: the audited contracts deployed and set up, with mocks around them, users and an
 * attacker. build.h makes one; after that it never changes, so threads share it. */
#pragma once

#include "execution/code/codebase.h"
#include "execution/machine/action.h"

/* What is unusual about a world. A proof that needs it says so. */
enum variant {
    PLAIN_WORLD,
    TOKENS_WITH_HOOKS,
    TOKENS_WITH_FEES,
    TOKENS_WITH_SIX_DECIMALS,
    FAILING_PAYMENTS,  /* tokens return false, and the payees that the admin names refuse ether */
    LATE_INITIALIZERS, /* those that no proxy can call as it is made are not called yet */
    VARIANT_COUNT
};

enum {
    ASSET_LIMIT = 24,
    START_TIME = 1767225600,
    START_BLOCK = 24000000,
    SECONDS_PER_BLOCK = 12,
    USER_FUNDS = 1000,      /* of each asset, in whole units */
    ATTACKER_FUNDS = 10000, /* what is past USER_FUNDS counts as borrowed */
    POOL_RESERVES = 1000,
};

/* Ether, or a token. A priced one is worth one ether for each whole unit. */
struct asset {
    const struct account *token; /* NULL for ether */
    unsigned decimals;
    bool is_priced;
};

static inline const char *asset_name(const struct asset *asset)
{
    return asset->token ? asset->token->name : "ether";
}

/* A function that changes state, in one deployed contract. */
struct entry_point {
    const struct account *account;
    const struct function *function;
    unsigned index;
    GPtrArray *feeders;   /* of struct entry_point: those that write what this one reads */
    GPtrArray *followers; /* and those that read what it writes */
};

struct world {
    const struct codebase *codebase;
    enum variant variant;
    struct machine *machine; /* in the state that `set_up` leaves */
    GPtrArray *set_up;       /* the script that builds it */

    GPtrArray *accounts; /* of struct account */
    GHashTable *by_address;
    const struct account *admin, *treasury, *alice, *bob, *outsider;
    const struct account *mallory, *attacker; /* a person, and her contract */
    const struct account *destroyer, *refuser;
    GPtrArray *contracts; /* of struct account: the audited ones that are ready for calls */
    GPtrArray *pools;     /* of struct account */
    struct asset assets[ASSET_LIMIT]; /* ether first */
    unsigned asset_count;

    GPtrArray *entry_points;
    GHashTable *casting;  /* the struct abi_type of a parameter -> the account that suits it */
    GHashTable *failures; /* struct artifact -> why it could not be deployed */
    GHashTable *nonces;   /* struct account -> how many contracts it has created */
    GHashTable *lessons;  /* what mocks were taught and holders have approved, to do each once */
    struct arena *arena;
};

typedef struct world World;

/* With its people, and nothing else. */
struct world *world_new(const struct codebase *codebase, enum variant variant);
void world_free(struct world *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(World, world_free)

/* The name is made unique, and to begin in lower case. */
struct account *world_add_account(struct world *world, const char *name, Word address,
                                  enum side side, const struct artifact *artifact);
void world_add_asset(struct world *world, struct account *token, bool is_priced);

/* Each may give NULL. */
const struct account *world_account_at(const struct world *world, Word address);
const struct account *world_instance_of(const struct world *world, const struct artifact *artifact);

/* Runs an action, which it takes, and keeps it in the set-up if it succeeds. False for NULL. */
bool world_do(struct world *world, struct action *action);

/* For a creation: gives it the sender's next nonce. Once it has run, world_keep_creation takes it
 * and names what it made. */
struct action *world_creation(struct world *world, const struct account *sender,
                              const struct artifact *artifact);
struct account *world_keep_creation(struct world *world, struct action *creation, const char *name,
                                    enum side side);

/* "a token with hooks"; NULL for the plain world. */
const char *variant_assumption(enum variant variant);
