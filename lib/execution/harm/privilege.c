#include "execution/harm/privilege.h"

#include "analysis/ast/words.h"

/* A right that is paid or signed for is not taken. */
static bool is_free(const struct visit *visit)
{
    return word_is_zero(visit->action->value) && !(visit->trace.events & EVENT_PAID) &&
           !visit->trace.recovered;
}

static bool makes_restricted_call(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct visit *last = last_visit(harm);
    g_autoptr(Action) rightful = action_copy(last->action);
    bool was_free = true;

    FOR_EACH (const struct visit, visit, harm->visits) {
        was_free &= visit == last || is_free(visit);
        harm->site = visit != last && visit->trace.store ? visit->trace.store : harm->site;
    }
    rightful->sender = harm->world->admin;
    replay_without_attacker(court, harm);
    if (machine_run(machine, last->action))
        return false;

    bool is_admins = machine_run(machine, rightful);
    harm->text = g_strdup_printf("the attacker can call %s, which %s", rightful->function->name,
                                 is_admins ? "only the admin could" : "is for one account alone");
    return is_admins || (was_free && rightful->function->is_exclusive);
}

static bool is_attackers(const struct world *world, Word word)
{
    const struct account *account = world_account_at(world, word);

    return account && account->side == SIDE_ATTACKER;
}

/* The getter's keys are the call's first arguments. Under her own address she may set what she
 * likes, so that gives NULL too. */
static struct action *question_for(const struct world *world, const struct function *getter,
                                   const struct action *call)
{
    const GPtrArray *keys = getter->inputs->members, *given = call->function->inputs->members;

    if (!getter->is_view || getter->outputs->is_dynamic || (keys->len && keys->len >= given->len))
        return NULL;
    for (guint i = 0; i < keys->len; i++) {
        const struct abi_type *key = keys->pdata[i], *argument = given->pdata[i];

        if (key->kind > ABI_FIXED_BYTES || !g_str_equal(key->spelling, argument->spelling) ||
            is_attackers(world, word_read(call->arguments->data + (size_t)i * WORD_BYTES)))
            return NULL;
    }

    struct action *question = action_new(ACTION_CALL, NULL, call->to, getter);
    g_byte_array_append(question->arguments, call->arguments->data, keys->len * WORD_BYTES);
    return question;
}

/* A zero or a one could be there by chance, unless it is a flag. */
static bool is_argument_of(const struct action *call, Word word)
{
    struct abi_value leaves[LEAF_LIMIT];

    for (unsigned i = abi_leaves(action_arguments(call), leaves, LEAF_LIMIT); i-- > 0;)
        if (word_equal(word_read(leaves[i].at), word) &&
            (leaves[i].type->kind == ABI_BOOL || word_width(word) > 1))
            return true;
    return false;
}

/* The new value must be of her choosing: an open `update()` that only brings a figure up to date is
 * no privilege. */
static bool is_usurped(const struct world *world, const struct action *call,
                       const struct function *getter, Word before, Word after)
{
    const struct account *was = world_account_at(world, before);
    const char *verb = call->function->name;

    if (word_equal(before, after) || name_has_word(getter->name, "last latest previous"))
        return false;
    if (g_str_equal(getter->signature, "paused()"))
        return name_has_word(verb, "pause unpause paused");
    if (g_str_equal(getter->signature, "totalSupply()"))
        return word_less(before, after) && is_argument_of(call, word_subtract(after, before));
    if (!getter->inputs->members->len && was && was->side != SIDE_USER &&
        is_attackers(world, after))
        return true;
    return name_has_word(verb, "set update change configure") && is_argument_of(call, after);
}

static GByteArray *answer_to(struct machine *machine, const struct action *question)
{
    struct moment before = machine_now(machine);
    GByteArray *answer = g_byte_array_new();

    if (machine_run(machine, question))
        g_byte_array_append(answer, machine->trace.output.data, (guint)machine->trace.output.size);
    machine_return_to(machine, before);
    return answer;
}

/* The machine is where the call is to be made, and comes back there. */
static bool shows_in(struct machine *machine, const struct action *question,
                     const struct action *call)
{
    struct moment start = machine_now(machine);
    g_autoptr(GByteArray) before = answer_to(machine, question);
    g_autoptr(GByteArray) after =
        machine_run(machine, call) ? answer_to(machine, question) : g_byte_array_new();

    machine_return_to(machine, start);
    for (guint at = 0; at + WORD_BYTES <= MIN(before->len, after->len); at += WORD_BYTES)
        if (is_usurped(machine->world, call, question->function, word_read(before->data + at),
                       word_read(after->data + at)))
            return true;
    return false;
}

static bool changes_setting(const struct court *court, struct harm *harm)
{
    const struct visit *last = last_visit(harm);
    bool keeps_to_itself = last->trace.frames <= 1U + (last->action->to->logic != NULL);

    if (harm->attack->len > 1 || !is_free(last) || !last->trace.store)
        return false;
    replay_prelude(court, harm);
    FOR_EACH (const struct function, getter, last->action->to->artifact->functions) {
        g_autoptr(Action) question = question_for(harm->world, getter, last->action);

        /* Tokens that another contract is asked about may be earned, or swapped for. */
        if (!question || (g_str_equal(getter->name, "totalSupply") && !keeps_to_itself) ||
            !shows_in(court->guesser->machine, question, last->action))
            continue;
        harm->site = last->trace.store;
        harm->text =
            g_strdup_printf("the attacker, who holds no role, changes %s at will", getter->name);
        return true;
    }
    return false;
}

bool shows_privilege(const struct court *court, struct harm *harm)
{
    const struct visit *last = attacker_ends_with(harm, 0);

    harm->expectation = EXPECT_REFUSAL;
    if (!last || admin_takes_part(harm))
        return false;
    return last->action->function->is_restricted ? makes_restricted_call(court, harm)
                                                 : changes_setting(court, harm);
}
