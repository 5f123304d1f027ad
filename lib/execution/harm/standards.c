#include "execution/harm/standards.h"

#define TRANSFER "transfer(address,uint256)"
#define TRANSFER_FROM "transferFrom(address,address,uint256)"

struct trial {
    struct machine *machine;
    struct moment start;
    const GPtrArray *prelude;
    GPtrArray *harms;
    const struct account *token, *alice, *bob;
    struct harm *harm; /* that is being put together */
    bool is_possible;  /* the contract has each function so far, and each call has succeeded */
};

static void begin(struct trial *trial, enum harm_kind kind, const char *text)
{
    trial->harm = harm_new(kind, trial->machine->world);
    trial->harm->text = g_strdup(text);
    script_add_all(trial->harm->prelude, trial->prelude);
    machine_return_to(trial->machine, trial->start);
    trial->is_possible = machine_run_all(trial->machine, trial->prelude);
}

/* These take the call. */
static void prepare(struct trial *trial, struct action *call)
{
    g_autoptr(Action) owned = call;

    trial->is_possible &= call && machine_run(trial->machine, call);
    if (trial->is_possible)
        script_add(trial->harm->prelude, call);
}

static void strike(struct trial *trial, struct action *call)
{
    g_autoptr(Action) owned = call;

    trial->is_possible &= call && harm_strike(trial->harm, trial->machine, call);
    trial->harm->site = trial->machine->trace.store;
}

static void expect(struct trial *trial, GArray *sum, struct action *call, bool is_early)
{
    trial->is_possible &=
        call && call->function->is_view && call->function->outputs->members->len == 1;
    add_term(sum, (struct term){call, .is_early = is_early});
}

static struct action *balance(const struct account *token, const struct account *holder)
{
    return CALL(NULL, token, "balanceOf(address)", {holder->address});
}

static void expect_no_rise(struct trial *trial, const struct account *holder)
{
    expect(trial, trial->harm->left, balance(trial->token, holder), false);
    expect(trial, trial->harm->right, balance(trial->token, holder), true);
}

static void shorten_prelude(struct harm *harm, struct machine *machine)
{
    for (guint i = harm->prelude->len; i-- > 0;) {
        struct action *action = g_ptr_array_steal_index(harm->prelude, i);

        if (harm_shows(harm, machine))
            action_unref(action);
        else
            g_ptr_array_insert(harm->prelude, (int)i, action);
    }
}

static void conclude(struct trial *trial)
{
    g_autoptr(Harm) harm = trial->harm;

    machine_return_to(trial->machine, trial->start);
    if (!trial->is_possible || !harm->site || harm->events & (EVENT_ASKED_STUB | EVENT_WRAPPED) ||
        !harm_shows(harm, trial->machine))
        return;
    shorten_prelude(harm, trial->machine);
    g_ptr_array_add(trial->harms, g_steal_pointer(&harm));
}

static void check_erc20(struct trial *trial, Word held)
{
    const struct account *token = trial->token, *alice = trial->alice, *bob = trial->bob;
    Word half = word_divide(held, word_of(2));

    begin(trial, HARM_ERC20, "a transfer to oneself creates tokens");
    strike(trial, CALL(alice, token, TRANSFER, {alice->address}, {half}));
    expect(trial, trial->harm->left, balance(token, alice), false);
    expect(trial, trial->harm->right, balance(token, alice), true);
    add_term(trial->harm->right, (struct term){.constant = word_divide(half, word_of(2))});
    conclude(trial);

    begin(trial, HARM_ERC20, "a holder can transfer more than she has");
    strike(trial, CALL(alice, token, TRANSFER, {bob->address}, {word_add(held, held)}));
    expect_no_rise(trial, bob);
    add_term(trial->harm->right, (struct term){.constant = held});
    conclude(trial);

    begin(trial, HARM_ERC20, "transferFrom moves tokens without an allowance");
    strike(trial, CALL(bob, token, TRANSFER_FROM, {alice->address}, {bob->address}, {half}));
    expect_no_rise(trial, bob);
    conclude(trial);

    begin(trial, HARM_ERC20, "transferFrom does not spend the allowance");
    prepare(trial, CALL(alice, token, "approve(address,uint256)", {bob->address}, {half}));
    strike(trial, CALL(bob, token, TRANSFER_FROM, {alice->address}, {bob->address}, {half}));
    expect_no_rise(trial, bob);
    expect(trial, trial->harm->left,
           CALL(NULL, token, "allowance(address,address)", {alice->address}, {bob->address}),
           false);
    add_term(trial->harm->right,
             (struct term){.constant = word_add(half, word_divide(half, word_of(2)))});
    conclude(trial);
}

/* A preview may never promise more than the call then gives, nor ask less than it takes. */
static void check_preview(struct trial *trial, const char *preview, Word amount,
                          const struct account *measured, bool is_price)
{
    GArray *promised = trial->harm->left, *given = trial->harm->right;

    expect(trial, is_price ? given : promised, CALL(NULL, trial->token, preview, {amount}), true);
    expect(trial, promised, balance(measured, trial->alice), true);
    expect(trial, given, balance(measured, trial->alice), false);
    conclude(trial);
}

static void check_erc4626(struct trial *trial, const struct account *asset, Word held)
{
    const struct account *vault = trial->token, *alice = trial->alice;
    Word amount = word_add(word_divide(held, word_of(3)), word_of(1)), self = alice->address;

    begin(trial, HARM_ERC4626, "deposit gives fewer shares than previewDeposit promised");
    strike(trial, CALL(alice, vault, "deposit(uint256,address)", {amount}, {self}));
    check_preview(trial, "previewDeposit(uint256)", amount, vault, false);

    begin(trial, HARM_ERC4626, "mint takes more assets than previewMint asked");
    strike(trial, CALL(alice, vault, "mint(uint256,address)", {amount}, {self}));
    check_preview(trial, "previewMint(uint256)", amount, asset, true);

    begin(trial, HARM_ERC4626, "withdraw burns more shares than previewWithdraw asked");
    strike(trial,
           CALL(alice, vault, "withdraw(uint256,address,address)", {amount}, {self}, {self}));
    check_preview(trial, "previewWithdraw(uint256)", amount, vault, true);

    begin(trial, HARM_ERC4626, "redeem gives fewer assets than previewRedeem promised");
    strike(trial, CALL(alice, vault, "redeem(uint256,address,address)", {amount}, {self}, {self}));
    check_preview(trial, "previewRedeem(uint256)", amount, asset, false);
}

/* Takes the call, whose amount must then go through unless the limit is below it. */
static void check_limit(struct trial *trial, const char *limit, struct action *call, bool pauses)
{
    g_autoptr(Action) owned = call;
    g_autofree char *signature = g_strconcat(limit, "(address)", NULL);
    g_autofree char *text = g_strdup_printf("%s reverts for an amount that %s allows%s",
                                            call ? call->function->name : "", limit,
                                            pauses ? ", while the vault is paused" : "");

    if (!call)
        return;
    begin(trial, HARM_ERC4626, text);
    if (pauses)
        prepare(trial, CALL(trial->machine->world->admin, trial->token, "pause()", {WORD_ZERO}));
    expect(trial, trial->harm->left, CALL(NULL, trial->token, signature, {trial->alice->address}),
           true);
    add_term(trial->harm->right, (struct term){.constant = word_subtract(
                                                   word_read(call->arguments->data), word_of(1))});
    trial->harm->expectation = EXPECT_SUCCESS;
    script_add(trial->harm->epilogue, call);
    trial->is_possible &= harm_epilogue_fails(trial->harm, trial->machine) &&
                          !trial->machine->trace.has_left_project &&
                          !trial->machine->trace.has_failed_in_mock;
    conclude(trial);
}

/* The amount is one that a user has put in before, so that no minimum is in the way. */
static void check_limits(struct trial *trial, Word held, bool pauses)
{
    const struct account *vault = trial->token, *alice = trial->alice;
    Word self = alice->address;

    check_limit(trial, "maxDeposit", CALL(alice, vault, "deposit(uint256,address)", {held}, {self}),
                pauses);
    check_limit(trial, "maxRedeem",
                CALL(alice, vault, "redeem(uint256,address,address)", {held}, {self}, {self}),
                pauses);
}

void check_standards(struct machine *machine, struct moment start, const GPtrArray *prelude,
                     GPtrArray *harms)
{
    const struct world *world = machine->world;

    FOR_EACH (const struct account, token, world->contracts) {
        struct trial trial = {machine, start, prelude, harms, token, world->alice, world->bob};
        g_autoptr(Action) underlying = CALL(NULL, token, "asset()", {WORD_ZERO});

        if (!token->asset || !artifact_is_erc20(token->artifact))
            continue;
        machine_return_to(machine, start);
        machine_run_all(machine, prelude);

        Word held = machine_holding(machine, world->alice, &world->assets[token->asset]);
        const struct account *asset = world_account_at(world, machine_ask(machine, underlying));
        if (word_less(held, word_of(4)))
            continue;
        check_erc20(&trial, held);
        if (!asset || !asset->asset)
            continue;
        check_erc4626(&trial, asset, held);
        check_limits(&trial, held, false);
        check_limits(&trial, held, true);
    }
    machine_return_to(machine, start);
}
