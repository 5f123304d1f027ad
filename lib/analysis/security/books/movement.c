#include "analysis/security/books/movement.h"

#include "analysis/ast/type.h"
#include "analysis/ir/call.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* How deep a sum is searched for its terms. */
enum { TERM_DEPTH = 6 };

static bool is_struct_parameter(const struct slot *root)
{
    return root->variable && root->variable->traits & IS_POINTER &&
           g_str_has_prefix(root->type, "struct ");
}

static bool are_same_part(const struct slot *one, const struct slot *other)
{
    if (one->parent && other->parent)
        return g_str_equal(one->key, other->key) && are_same_part(one->parent, other->parent);
    return !one->parent && !other->parent && is_struct_parameter(other) &&
           g_str_equal(one->type, other->type);
}

const struct slot *slot_as_account(const struct contract *contract, const struct slot *slot)
{
    if (is_struct_parameter(slot->root))
        FOR_EACH (const struct slot, first, contract->slots)
            if (are_same_part(slot, first))
                return first;
    return slot;
}

bool slot_is_length(const struct slot *slot)
{
    return slot->parent && g_str_equal(slot->key, "length") &&
           !g_str_has_prefix(slot->parent->type, "struct ");
}

const struct node *slot_declaration(const struct slot *slot)
{
    const struct node *variable = slot->root->variable;

    return variable && variable->source->audited ? variable : NULL;
}

bool token_is_chosen(const struct value *token)
{
    return token && (token->taint & FROM_ARGUMENT || value_plain(token)->count);
}

bool funds_are_alike(const struct movement *one, const struct movement *other)
{
    return one->place == other->place || value_alike(one->place, other->place) ||
           (token_is_chosen(one->place) && token_is_chosen(other->place));
}

static void add(GPtrArray *movements, struct movement movement)
{
    if (movement.slot)
        movement.slot = slot_as_account(movement.step->entry->contract, movement.slot);
    g_ptr_array_add(movements, g_memdup2(&movement, sizeof movement));
}

/* The way from a written value down to one of its terms. */
struct descent {
    const struct value *sum;
    const struct descent *above;
    unsigned depth;
};

/* Adds a movement for each term that the sum adds to the old value or takes from it. Gives false if
 * the old value is no term of the sum. */
static bool add_terms(GPtrArray *movements, struct movement change, struct descent at)
{
    while (value_is(at.sum, OP_CAST))
        at.sum = at.sum->operands[0];

    const struct value *sum = at.sum;
    if (sum->kind == VALUE_STATE)
        return sum->slot == change.slot && values_share_keys(sum, change.place);
    for (const struct descent *above = at.above; above; above = above->above)
        if (above->sum == sum) /* a loop carries it round */
            return true;
    if (at.depth == TERM_DEPTH || sum->count != 2)
        return false;

    const struct descent below[] = {{sum->operands[0], &at, at.depth + 1},
                                    {sum->operands[1], &at, at.depth + 1}};
    if (sum->kind == VALUE_PHI) {
        bool in_first = add_terms(movements, change, below[0]);

        if (sum->step->kind == STEP_LOOP)
            return in_first && add_terms(movements, change, below[1]);
        /* A debit may stop at zero. */
        return add_terms(movements, change, below[1])
                   ? in_first || value_is_number(below[0].sum, 0)
                   : in_first && value_is_number(below[1].sum, 0);
    }

    bool adds = value_is(sum, OP_ADD);
    for (unsigned i = 0; i <= adds && (adds || value_is(sum, OP_SUB)); i++)
        if (add_terms(movements, change, below[i])) {
            change.amount = sum->operands[!i];
            change.direction = adds ? RISES : FALLS;
            add(movements, change);
            return true;
        }
    return false;
}

static const struct value *held_before(const struct movement *change)
{
    FOR_EACH (const struct value, value, change->step->entry->values)
        if (value->kind == VALUE_STATE && value->slot == change->slot &&
            values_share_keys(value, change->place) && step_reaches(value->step, change->step))
            return value;
    return NULL;
}

/* What a copy in memory holds in a member, if that was changed. */
static const struct value *changed_member(const struct value *copy, const char *member)
{
    for (; value_is(copy, OP_WITH); copy = copy->operands[0])
        if (g_str_equal(copy->operands[1]->name, member))
            return copy->operands[2];
    return NULL;
}

static void add_write(GPtrArray *movements, const struct step *write, const struct slot *slot,
                      const struct value *value)
{
    struct movement change = {write, slot, write->place, value, RISES, true};
    bool clears = value_is_number(value, 0);

    if (g_str_has_prefix(slot->type, "struct ")) {
        FOR_EACH (const struct slot, member, write->entry->contract->slots) {
            if (member->parent != slot)
                continue;

            const struct value *part = clears ? value : changed_member(value, member->key);
            if (part)
                add_write(movements, write, member, part);
        }
    } else if (type_bits(slot->type) && !slot_is_length(slot)) {
        struct movement term = {write, slot, write->place, NULL, FALLS, false};

        if (clears) {
            term.amount = held_before(&term);
            add(movements, term);
        } else if (!add_terms(movements, term, (struct descent){value})) {
            add(movements, change);
        }
    }
}

static const struct value *last_number(const struct call *call)
{
    for (unsigned i = call->arguments->len; i-- > 0;)
        if (type_bits(call_argument(call, i)->type) ||
            g_str_has_prefix(call_argument(call, i)->type, "int_const"))
            return call_argument(call, i);
    return NULL;
}

/* Tokens that go from a third party to the caller are paid on the contract's behalf. */
static bool is_income(const struct payment *payment)
{
    return payment->from && !value_is_caller(payment->to);
}

/* To mint a token is to pay with it, and to burn it is to be paid. */
static void add_call(GPtrArray *movements, const struct step *step)
{
    const struct call *call = step->call;
    struct payment payment;

    if (step_pays(step, &payment)) {
        if (payment.asset != ASSET_NFT && !value_is_number(payment.amount, 0))
            add(movements, (struct movement){step, NULL, payment.token, payment.amount,
                                             is_income(&payment) ? RISES : FALLS, false});
    } else if ((call_is(call, ROLE_MINT) || call_is(call, ROLE_BURN)) && last_number(call)) {
        add(movements, (struct movement){step, NULL, call->receiver, last_number(call),
                                         call_is(call, ROLE_BURN) ? RISES : FALLS, false});
    }
}

static void add_ether_sent(GPtrArray *movements, const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value_is(value, OP_MSG_VALUE) && entry->function->traits & IS_PAYABLE) {
            add(movements, (struct movement){value->step, NULL, NULL, value, RISES, false});
            return;
        }
}

/* A request or an order keeps its amount when that is paid, and is only marked as settled. */
static void add_settlements(GPtrArray *movements)
{
    for (unsigned i = 0, count = movements->len; i < count; i++) {
        const struct movement *paid = movements->pdata[i];
        const struct value *amount = value_plain(paid->amount);

        if (amount && paid->direction == FALLS && amount->kind == VALUE_STATE && amount->count &&
            *amount->slot->key != '[' && !slot_is_amount(amount->slot))
            add(movements,
                (struct movement){paid->step, amount->slot, amount, amount, FALLS, false, true});
    }
}

GPtrArray *entry_movements(const struct entry *entry)
{
    GPtrArray *movements = g_ptr_array_new_with_free_func(g_free);

    add_ether_sent(movements, entry);
    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE && !step->place->slot->is_unknown)
            add_write(movements, step, step->place->slot, step->value);
        else if (step->call)
            add_call(movements, step);
    add_settlements(movements);
    return movements;
}

static bool has_term(const struct value *sum, const struct value *term, unsigned depth)
{
    sum = value_plain(sum);
    if (value_same(sum, term) || (sum->kind == VALUE_STATE && value_alike(sum, term)))
        return true;
    if (depth == TERM_DEPTH || sum->count != 2)
        return false;

    bool has_two = sum->kind == VALUE_PHI || value_is(sum, OP_ADD);
    return ((has_two || value_is(sum, OP_SUB)) && has_term(sum->operands[0], term, depth + 1)) ||
           (has_two && has_term(sum->operands[1], term, depth + 1));
}

bool amounts_agree(const struct value *one, const struct value *other)
{
    one = value_plain(one);
    other = value_plain(other);
    return one && other && !one->integer && !other->integer &&
           (has_term(one, other, 0) || has_term(other, one, 0));
}

bool amounts_are_related(const struct value *one, const struct value *other)
{
    one = value_plain(one);
    other = value_plain(other);
    return amounts_agree(one, other) ||
           (one && other && !one->integer && !other->integer &&
            (value_trace(one, value_is_same, other) || value_trace(other, value_is_same, one)));
}

bool movements_meet(const struct movement *one, const struct movement *other)
{
    const struct step *first = one->step, *second = other->step, *loop = first->loop;

    if (first == second || !loop || loop != second->loop)
        return steps_share_path(first, second);
    return step_reaches_without(first, second, loop) || step_reaches_without(second, first, loop);
}

bool movements_match(const struct movement *one, const struct movement *other)
{
    return steps_share_path(one->step, other->step) && amounts_agree(one->amount, other->amount) &&
           movements_meet(one, other);
}
