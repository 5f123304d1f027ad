#include "execution/guess/repair.h"

#include "execution/world/usage.h"

#include <string.h>

enum {
    PERSISTENCE = 100000, /* in calls; a constructor without end uses it up in a few tries */
    SIGNATURE_BYTES = 65,
    REPAIRS_PER_GUESS = 6,
    LONGEST_WAIT = 20 * YEAR
};

/* The words of an action that a repair may change. */
struct knobs {
    struct action *action;
    struct abi_value leaves[LEAF_LIMIT];
    unsigned count;
};

static bool is_number(const struct abi_type *type)
{
    return (type->kind == ABI_UINT || type->kind == ABI_INT) && !type->choices;
}

static void turn(struct abi_value leaf, Word word)
{
    word_write(abi_fit(leaf.type, word), (uint8_t *)leaf.at);
}

/* The admin signs for anyone honest. The attacker has only her own key. */
static bool sign(struct guesser *guesser, struct knobs *knobs, Word digest)
{
    const struct world *world = guesser->machine->world;
    const struct account *signer = knobs->action->sender;
    Word signature[3];

    if (signer->side == SIDE_ATTACKER)
        signer = world->mallory;
    else if (!signer->key || one_in(guesser, 2))
        signer = world->admin->key ? world->admin : world->admin->operator;
    revm.sign(&(Word){{signer->key}}, &digest, signature);
    for (const struct abi_value *leaf = knobs->leaves, *end = leaf + knobs->count; leaf < end;
         leaf++) {
        if (leaf->type->kind == ABI_BYTES && abi_count(*leaf) == SIGNATURE_BYTES) {
            uint8_t *content = (uint8_t *)abi_content(*leaf).data;

            word_write(signature[1], content);
            word_write(signature[2], content + WORD_BYTES);
            content[SIGNATURE_BYTES - 1] = (uint8_t)signature[0].limb[0];
            return true;
        }
        if (end - leaf >= 3 && leaf[0].type->bits == 8 && leaf[1].type->kind == ABI_FIXED_BYTES &&
            leaf[2].type->kind == ABI_FIXED_BYTES) {
            for (int i = 0; i < 3; i++)
                turn(leaf[i], signature[i]);
            return true;
        }
    }
    return false;
}

static bool wait_for(struct guesser *guesser, struct action *action, Word have, Word want)
{
    uint64_t now = guesser->machine->time + action->wait;
    Word gap = word_subtract(want, have);

    if (guesser->sets_up || !word_less(gap, word_of(LONGEST_WAIT)))
        return false;
    if (word_equal(have, word_of(now)))
        action->wait += gap.limb[0] + 1;
    else if (word_equal(have, word_of(block_at(now))) && gap.limb[0] < YEAR)
        action->wait += (gap.limb[0] + 1) * SECONDS_PER_BLOCK;
    else
        return false;
    return true;
}

/* A bridge or a lender calls back. An audited contract must get there by its own code, unless it is
 * the victim of a trade. */
static bool may_call_in(const struct guesser *guesser, const struct account *account,
                        const struct function *function)
{
    if (account && account->side == SIDE_PROJECT)
        return guesser->picks_victim && contract_calls(account->artifact->model, function->name);
    return account && (account->side == SIDE_ADMIN ||
                       (account->artifact && account->artifact->mock == MOCK_STUB));
}

/* Where an input was compared as it is, it takes the other operand's place. */
static bool replace(struct guesser *guesser, struct knobs *knobs, Word have, Word want)
{
    const struct account *named = world_account_at(guesser->machine->world, want);
    bool may_name =
        action_is_by(knobs->action, SIDE_ATTACKER) || (named && named->side != SIDE_ATTACKER);
    Word near = one_in(guesser, 2)      ? want
                : word_less(have, want) ? word_add(want, word_of(1))
                                        : word_subtract(want, word_of(1));
    unsigned first = guess_below(guesser, knobs->count);

    if (!guesser->sets_up && action_is_by(knobs->action, SIDE_ADMIN) &&
        may_call_in(guesser, named, knobs->action->function) &&
        word_equal(have, knobs->action->sender->address)) {
        knobs->action->sender = named;
        return true;
    }
    if (word_equal(have, want))
        near = word_add(want, one_in(guesser, 2) ? word_of(1) : WORD_MAX);
    if (knobs->action->function->is_payable && word_equal(knobs->action->value, have) &&
        (!knobs->count || one_in(guesser, 2))) {
        knobs->action->value = near;
        return true;
    }
    for (unsigned i = 0; i < knobs->count; i++) {
        struct abi_value leaf = knobs->leaves[(first + i) % knobs->count];

        if (leaf.type->is_dynamic || !word_equal(word_read(leaf.at), have) ||
            (leaf.type->kind == ABI_ADDRESS && !may_name))
            continue;
        turn(leaf, is_number(leaf.type) ? near : want);
        return true;
    }
    return wait_for(guesser, knobs->action, have, want);
}

/* Else an operand may be a sum or a multiple of an input, which then moves by their distance. */
static bool approach(struct guesser *guesser, struct knobs *knobs, Word have, Word want)
{
    unsigned chosen = guess_below(guesser, knobs->count + knobs->action->function->is_payable);
    bool is_value = chosen == knobs->count;

    if (is_value ? !knobs->action->function->is_payable : !is_number(knobs->leaves[chosen].type))
        return false;

    Word old = is_value ? knobs->action->value : word_read(knobs->leaves[chosen].at);
    Word moved = word_add(old, word_subtract(want, have));
    if (word_width(moved) == WORD_BITS || one_in(guesser, 2))
        moved = word_scale(old, want, have);
    if (is_value)
        knobs->action->value = moved;
    else
        turn(knobs->leaves[chosen], moved);
    return !word_equal(moved, old);
}

struct action *repair(struct guesser *guesser, const struct action *last)
{
    const struct trace *trace = &guesser->machine->trace;
    struct knobs knobs = {action_copy(last)};
    unsigned kept = MIN(trace->comparison_count, COMPARISONS_KEPT);

    knobs.count = abi_leaves(action_arguments(knobs.action), knobs.leaves, LEAF_LIMIT);
    if (trace->recovered && !one_in(guesser, 4) && sign(guesser, &knobs, trace->digest))
        return knobs.action;
    for (unsigned age = 0; age < kept; age++) {
        struct comparison seen =
            trace->comparisons[(trace->comparison_count - 1 - age) % COMPARISONS_KEPT];

        if (one_in(guesser, 2))
            seen = (struct comparison){seen.right, seen.left};
        if (!one_in(guesser, 5) && (replace(guesser, &knobs, seen.left, seen.right) ||
                                    replace(guesser, &knobs, seen.right, seen.left)))
            return knobs.action;
        if (one_in(guesser, 2) && approach(guesser, &knobs, seen.left, seen.right))
            return knobs.action;
    }
    guess_again(guesser, knobs.action);
    return knobs.action;
}

static bool is_same(const struct action *a, const struct action *b)
{
    return a->sender == b->sender && a->wait == b->wait && word_equal(a->value, b->value) &&
           (!a->arguments->len ||
            memcmp(a->arguments->data, b->arguments->data, a->arguments->len) == 0);
}

static void keep(struct action **place, const struct action *action)
{
    if (!place)
        return;
    action_unref(*place);
    *place = action_ref(action);
}

struct action *attempt(struct guesser *guesser, struct action *action, unsigned repairs,
                       const struct attempts *kept)
{
    g_autoptr(Action) tried = action;

    while (!machine_run(guesser->machine, tried)) {
        if (kept && guesser->machine->trace.is_further)
            keep(kept->furthest, tried);
        if (kept)
            keep(kept->last, tried);

        struct action *next = NULL;
        repairs = guesser->machine->trace.end == EVM_EXHAUSTED ? MIN(repairs, 1) : repairs;
        for (; !next && repairs > 0; repairs--) {
            next = repair(guesser, tried);
            if (is_same(next, tried))
                g_clear_pointer(&next, action_unref);
        }
        if (!next)
            return NULL;
        action_unref(tried);
        tried = next;
    }
    return g_steal_pointer(&tried);
}

struct action *persist(struct guesser *guesser, const struct action *blank, unsigned guesses)
{
    g_autoptr(Action) furthest = NULL;
    uint64_t deadline = guesser->machine->spent + PERSISTENCE;
    bool has_choice = blank->function->inputs->members->len || blank->function->is_payable;

    for (unsigned i = 0; i < (has_choice ? guesses : 1) && guesser->machine->spent < deadline;
         i++) {
        struct action *start = furthest && i % 2 ? action_copy(furthest)
                                                 : guess_arguments(guesser, action_copy(blank),
                                                                   i ? PLAUSIBLE : LIKELIEST);
        struct action *done =
            attempt(guesser, start, REPAIRS_PER_GUESS, &(struct attempts){&furthest});

        if (done)
            return done;
    }
    /* So that the trace tells of the best try. */
    return furthest ? attempt(guesser, g_steal_pointer(&furthest), 0, NULL) : NULL;
}
