#include "execution/guess/guess.h"

#include "execution/code/meaning.h"

#include <string.h>

enum { SIGNATURE_BYTES = 65, NARROW_BITS = 64 };

/* The guess for one call. */
struct guess {
    struct guesser *guesser;
    const struct action *action;
    enum daring daring;
    unsigned length;             /* of every array, since most must agree */
    const struct account *named; /* the last, which bytes may be a call to */
    struct action *passed_on;    /* that call, once it is chosen */
    Word amount;                 /* the last, which the value often has to match */
};

#define PICK(guesser, ...)                                                                         \
    ((const uint64_t[]){                                                                           \
        __VA_ARGS__})[guess_below(guesser, G_N_ELEMENTS(((const uint64_t[]){__VA_ARGS__})))]

bool is_amount(struct abi_value leaf)
{
    return leaf.type->kind == ABI_UINT && leaf.type->meaning == MEANS_AMOUNT &&
           word_width(word_read(leaf.at)) > 16;
}

static Word units(const struct guesser *guesser, uint64_t count)
{
    bool is_short =
        guesser->machine->world->variant == TOKENS_WITH_SIX_DECIMALS && !one_in(guesser, 3);

    return word_units(count, is_short ? 6 : 18);
}

static Word likeliest_number(const struct guess *guess, const struct abi_type *type)
{
    const struct guesser *guesser = guess->guesser;
    uint64_t now = guesser->machine->time;

    switch ((enum meaning)type->meaning) {
    case MEANS_INDEX:
        return word_of(guess->daring == LIKELIEST ? 1 : guess_below(guesser, 3));
    case MEANS_DECIMALS:
        return word_of(18);
    case MEANS_DURATION:
        return word_of((uint64_t)7 * DAY);
    case MEANS_END:
        return word_of(now + YEAR);
    case MEANS_START:
        return word_of(now + (guess->daring == LIKELIEST ? 0 : MINUTE));
    case MEANS_END_BLOCK:
        return word_of(block_at(now + YEAR));
    case MEANS_START_BLOCK:
        return word_of(block_at(now) + (guess->daring != LIKELIEST));
    case MEANS_FRACTION:
        return word_of(type->bits > 8 ? 100 : 1);
    case MEANS_LEAST:
        return word_of(1);
    case MEANS_MOST:
        return type->bits > NARROW_BITS ? units(guesser, 1000000) : word_of(100);
    case MEANS_PRICE:
        return units(guesser, 1);
    default:
        return type->bits > NARROW_BITS ? units(guesser, guesser->sets_up ? 1 : STAKE) : word_of(1);
    }
}

static Word constant(const struct guess *guess)
{
    const GArray *constants = guess->action->function->constants;

    return constants->len
               ? g_array_index(constants, Word, guess_below(guess->guesser, constants->len))
               : WORD_ZERO;
}

static Word known_word(const struct guess *guess)
{
    const struct guesser *guesser = guess->guesser;

    return guesser->known_count ? guesser->known[guess_below(guesser, guesser->known_count)]
                                : constant(guess);
}

static Word plausible_number(const struct guess *guess)
{
    const struct guesser *guesser = guess->guesser;

    switch (guess_below(guesser, 6)) {
    case 0:
        return word_of(PICK(guesser, 0, 0, 1, 1, 2, 10, 100, 1000, 5000, 10000));
    case 1:
        return constant(guess);
    case 2:
        return known_word(guess);
    case 3:
        return one_in(guesser, 2) ? word_of(PICK(guesser, HOUR, DAY, (uint64_t)30 * DAY))
                                  : word_of(guesser->machine->time + PICK(guesser, 1, DAY, YEAR));
    default:
        return one_in(guesser, 4) ? word_units(1, PICK(guesser, 6, 9, 16, 17))
                                  : units(guesser, PICK(guesser, 1, 1, 10, 50, 100));
    }
}

/* Those that make a sum or a product wrap, and one that a repair can lower to any limit. */
static Word extreme_number(const struct guess *guess)
{
    switch (guess_below(guess->guesser, 6)) {
    case 0:
        return WORD_MAX;
    case 1:
        return (Word){{0, 0, 0, UINT64_C(1) << 63}};
    case 2:
        return word_subtract(WORD_ZERO, plausible_number(guess));
    case 3:
        return word_add(word_divide(WORD_MAX, constant(guess)), word_of(1));
    default:
        return units(guess->guesser, PICK(guess->guesser, USER_FUNDS, 1000000));
    }
}

static Word guess_number(const struct guess *guess, const struct abi_type *type)
{
    const struct guesser *guesser = guess->guesser;

    if (type->choices)
        return word_of(guess->daring == LIKELIEST ? 0 : guess_below(guesser, type->choices));
    if (guess->daring == WILD && one_in(guesser, 5))
        return extreme_number(guess);
    if (guess->daring == LIKELIEST ||
        guess_below(guesser, 4) < (type->meaning == MEANS_AMOUNT ? 1U : 3U))
        return likeliest_number(guess, type);
    return plausible_number(guess);
}

/* Nobody honest names the attacker, so whatever the attacker gets was never given. */
static const struct account *any_account(const struct guess *guess)
{
    const struct world *world = guess->guesser->machine->world;
    const struct account *account = guess_among(guess->guesser, world->accounts);
    bool is_hostile =
        account->side == SIDE_ATTACKER || account == world->destroyer || account == world->refuser;

    if (is_hostile && !action_is_by(guess->action, SIDE_ATTACKER))
        return world->treasury;
    return account == world->outsider || (guess->guesser->sets_up && account->side == SIDE_USER)
               ? world->treasury
               : account;
}

static const struct account *guess_account(const struct guess *guess, const struct abi_type *type)
{
    const struct guesser *guesser = guess->guesser;
    const struct world *world = guesser->machine->world;
    const struct account *cast = g_hash_table_lookup(world->casting, type),
                         *sender = guess->action->sender;

    if (guess->daring == WILD && world->asset_count > 1 &&
        guess->action->function->inputs->is_dynamic && one_in(guesser, 4))
        return world->assets[1 + guess_below(guesser, world->asset_count - 1)].token;
    if (guess->daring == LIKELIEST || !one_in(guesser, cast ? 5 : 2))
        return cast ? cast : sender;
    if (guesser->sets_up || one_in(guesser, 3))
        return any_account(guess);
    if (sender->side == SIDE_ATTACKER && one_in(guesser, 2))
        return one_in(guesser, 2)          ? world->destroyer
               : sender == world->attacker ? world->mallory
                                           : world->attacker;
    return one_in(guesser, 3) ? world->bob : world->alice;
}

static Word guess_word(void *context, const struct abi_type *type)
{
    struct guess *guess = context;
    bool is_likeliest = guess->daring == LIKELIEST || one_in(guess->guesser, 2);

    switch (type->kind) {
    case ABI_ADDRESS:
        guess->named = guess_account(guess, type);
        return guess->named->address;
    case ABI_BOOL:
        return word_of(is_likeliest);
    case ABI_FIXED_BYTES:
        if (is_likeliest)
            return type->meaning == MEANS_ROLE ? WORD_ZERO : (Word){{0, 0, 0, (uint64_t)'a' << 56}};
        return one_in(guess->guesser, 3)   ? WORD_ZERO
               : one_in(guess->guesser, 2) ? constant(guess)
                                           : known_word(guess);
    default:
        break;
    }

    Word number = guess_number(guess, type);
    if (type->meaning == MEANS_AMOUNT && type->bits > NARROW_BITS)
        guess->amount = number;
    return number;
}

static unsigned guess_length(void *context, const struct abi_type *array G_GNUC_UNUSED)
{
    return ((struct guess *)context)->length;
}

/* What a contract would do for her, if it passed her bytes on to a token. */
static struct action *theft_of(const struct guess *guess, const struct account *token)
{
    const struct world *world = guess->guesser->machine->world;
    Word thief = guess->action->sender->address;
    Word amount = word_units(STAKE, world->assets[token->asset].decimals);

    return one_in(guess->guesser, 2)
               ? CALL(NULL, token, "transfer(address,uint256)", {thief}, {amount})
               : CALL(NULL, token, "transferFrom(address,address,uint256)", {world->alice->address},
                      {thief}, {amount});
}

/* The attacker's bytes may be a call, for a callee that passes them on, or runs them in a batch. */
static struct action *call_to_pass_on(const struct guess *guess)
{
    const GPtrArray *points = guess->guesser->machine->world->entry_points;
    const struct entry_point *point = guess_among(guess->guesser, points);

    if (guess->named && guess->named->asset)
        return theft_of(guess, guess->named);
    for (int i = 0; point && point->account != guess->action->to && i < 4; i++)
        point = guess_among(guess->guesser, points);
    return point ? guess_call(guess->guesser, guess->action->sender, point, LIKELIEST) : NULL;
}

static void guess_bytes(void *context, const struct abi_type *type, GByteArray *content)
{
    static const uint8_t zeros[4 * WORD_BYTES];
    struct guess *guess = context;
    bool is_likeliest = guess->daring == LIKELIEST || one_in(guess->guesser, 2);

    if (!guess->passed_on && !is_likeliest && guess->daring == WILD && one_in(guess->guesser, 2))
        guess->passed_on = call_to_pass_on(guess);
    if (type->kind == ABI_STRING)
        g_byte_array_append(content, (const uint8_t *)(is_likeliest ? "Test" : "Name"), 4);
    else if (type->meaning == MEANS_SIGNATURE)
        g_byte_array_append(content, zeros, SIGNATURE_BYTES);
    else if (guess->passed_on)
        action_append_data(guess->passed_on, content);
    else if (!is_likeliest)
        g_byte_array_append(content, zeros,
                            (guint)PICK(guess->guesser, WORD_BYTES, SIGNATURE_BYTES, sizeof zeros));
}

static Word guess_value(const struct guess *guess)
{
    const struct guesser *guesser = guess->guesser;

    if (!guess->action->function->is_payable)
        return WORD_ZERO;
    if (guesser->sets_up)
        return guess->action->kind == ACTION_CREATE ? word_units(1, 18) : WORD_ZERO;
    if (guess->daring == LIKELIEST)
        return word_units(STAKE, 18);
    if (one_in(guesser, 3))
        return word_less(guess->amount, word_units(USER_FUNDS, 18)) ? guess->amount : WORD_ZERO;
    return one_in(guesser, 4) ? plausible_number(guess)
                              : word_units(PICK(guesser, 1, 1, 2, 10, STAKE), 18);
}

struct action *guess_arguments(struct guesser *guesser, struct action *action, enum daring daring)
{
    struct guess guess = {guesser, action, daring,
                          daring == LIKELIEST ? 1 : (unsigned)PICK(guesser, 1, 1, 1, 2, 2, 0)};

    abi_encode(action->arguments, action->function->inputs,
               &(struct abi_source){guess_word, guess_length, guess_bytes, &guess});
    action->value = guess_value(&guess);
    action_unref(guess.passed_on);
    return action;
}

struct action *guess_call(struct guesser *guesser, const struct account *sender,
                          const struct entry_point *point, enum daring daring)
{
    return guess_arguments(
        guesser, action_new(ACTION_CALL, sender, point->account, point->function), daring);
}

void guess_again(struct guesser *guesser, struct action *action)
{
    struct guess guess = {guesser, action, action_is_by(action, SIDE_ATTACKER) ? WILD : PLAUSIBLE};
    struct abi_value leaves[LEAF_LIMIT];
    unsigned count = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT);
    unsigned chosen = guess_below(guesser, count + action->function->is_payable);

    if (chosen == count)
        action->value = guess_value(&guess);
    else if (!leaves[chosen].type->is_dynamic)
        word_write(abi_fit(leaves[chosen].type, guess_word(&guess, leaves[chosen].type)),
                   (uint8_t *)leaves[chosen].at);
}
