/* Arithmetic that the compiler does not check, and that an outsider can drive past its type. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/rounds.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/estimate.h"

enum { AMOUNT_BITS = 96 }; /* narrower numbers are ticks and indexes, which callers have bounded */

static bool is_set_by_outsider(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && value->slot->writers <= ACCESS_MEMBER &&
           value->slot->taint & FROM_ARGUMENT;
}

static bool is_length(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_member(value, "length");
}

static bool is_loaded(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_MEMORY);
}

/* What assembly loads, or a minimum taken with bits, may be bounded in ways that we cannot see. */
static bool is_obscure(const struct value *operation)
{
    return value_is(operation->operands[1], OP_BIT_XOR) || value_find(operation, is_loaded, NULL);
}

/* A list's length less one is an index, and a wrong one reverts. */
static bool is_stated(const struct value *value)
{
    return value->taint && !(value->taint & ~(FROM_ARGUMENT | FROM_PAYMENT)) &&
           !value_find(value, is_length, NULL);
}

static bool is_stated_plus_fee(const struct value *value)
{
    return value_is_binary(value, OP_ADD) &&
           (is_stated(value->operands[0]) || is_stated(value->operands[1]));
}

static bool reads_slot(const struct predicate *predicate, const void *slot)
{
    return value_reading(predicate->check->value, slot) != NULL;
}

/* An account is charged a price for what the caller asks, and nothing looks at what it holds. */
static bool debits_blindly(const struct step *step)
{
    const struct value *account = step->value->operands[0], *price = step->value->operands[1];

    return account->kind == VALUE_STATE && account->count == 1 &&
           value_is_caller(account->operands[0]) && price->taint & FROM_ARGUMENT &&
           !value_reading(price, account->slot) && !check_beside(step, reads_slot, account->slot);
}

static bool is_marked_unchecked(const struct step *step)
{
    return node_within(step->node, NODE_UNCHECKED);
}

static bool is_part_of(const struct value *value, const void *whole)
{
    if (!value_is_binary(value, OP_DIV))
        return false;

    const struct value *product = value_formula(value->operands[0]);
    return value_is_binary(product, OP_MUL) &&
           (value_same(product->operands[0], whole) || value_same(product->operands[1], whole));
}

static bool is_library_math(const struct step *step)
{
    const struct node *home = node_within(step->node, NODE_CONTRACT);

    return step->frame->function->traits & IS_PURE && home && home->traits & IS_LIBRARY;
}

/* A full word has room for any amount that the code has worked out for itself. */
static bool has_room(const struct step *step)
{
    return !step_computes(step, OP_SUB) && type_bits(step->value->type) == 256 &&
           !is_stated(step->value->operands[0]) && !is_stated(step->value->operands[1]);
}

/* Gas bounds the number of things that a loop makes one by one. */
static bool tallies_rounds(const struct step *step)
{
    const struct value *const *operands = step->value->operands;

    return step_computes(step, OP_ADD)
               ? !is_stated(operands[0]) && value_counts_rounds(operands[1], step->entry)
               : step_computes(step, OP_MUL) && !operands[1]->taint &&
                     value_counts_rounds(operands[0], step->entry);
}

/* Whoever writes `unchecked` has a bound in mind. It is believed in a dependency, in a library's
 * mathematics, in what only the deployer is meant to call, where there is room to spare, and where
 * a fee is taken from the amount that it is a part of. */
static bool is_vouched_for(const struct step *step)
{
    const struct value *const *operands = step->value->operands;

    return is_marked_unchecked(step) && (!step->node->source->audited || is_library_math(step) ||
                                         step->once || has_room(step) || tallies_rounds(step) ||
                                         (step_computes(step, OP_SUB) && !is_stated(operands[1]) &&
                                          value_find(operands[1], is_part_of, operands[0])));
}

/* Amounts computed from state are usually in order by an invariant that we cannot see, so a
 * subtraction needs an operand that the caller states outright. */
static bool outsider_drives(const struct step *step)
{
    bool counts = value_is_number(step->value->operands[1], 1) &&
                  (step->loop || (step_computes(step, OP_ADD) && is_marked_unchecked(step)));

    if (counts || is_obscure(step->value))
        return false;
    if (step_computes(step, OP_SUB))
        return is_stated(step->value->operands[0]) || is_stated(step->value->operands[1]) ||
               is_stated_plus_fee(value_formula(step->value->operands[1])) || debits_blindly(step);
    return (step_computes(step, OP_ADD) || step_computes(step, OP_MUL)) &&
           (step->value->taint & FROM_ARGUMENT ||
            value_find(step->value, is_set_by_outsider, NULL));
}

/* Code that compares a result with its operand, or divides it by one, is looking for the wrap. */
static bool is_examined(const struct value *result)
{
    FOR_EACH (const struct value, value, result->step->entry->values) {
        if (!op_is_ordering(value->op) && value->op != OP_DIV)
            continue;
        for (unsigned i = 0; i < 4; i++)
            if (value_same(value->operands[i / 2], result) &&
                value_same(value->operands[1 - i / 2], result->operands[i % 2]))
                return true;
    }
    return false;
}

/* A balance cannot pass a total that is checked, nor a total fall below a balance, and what one
 * account gains another has lost. */
static bool is_bounded_by_ledger(const struct step *step)
{
    const struct value *account = step->value->operands[0], *amount = step->value->operands[1];

    FOR_EACH_STEP (other, STEP_ARITHMETIC, step->entry) {
        if (other == step || other->value->count != 2 || account->kind != VALUE_STATE)
            continue;

        const struct value *its = other->value->operands[0];
        if (its->kind != VALUE_STATE ||
            !value_alike(value_plain(other->value->operands[1]), value_plain(amount)))
            continue;

        bool covers = step_computes(other, OP_SUB)
                          ? step_computes(step, OP_ADD) || its->count > account->count
                          : step_computes(step, OP_ADD) && its->count < account->count;
        if (covers && (!other->wraps || !likely_to_wrap(other)))
            return true;
    }
    return false;
}

static bool checks_copy(const struct predicate *predicate, const void *context)
{
    const struct value *difference = context, *stock = value_plain(predicate->right);

    return predicate->relation >= BELOW && value_same(predicate->left, difference->operands[1]) &&
           value_plain(difference->operands[0])->kind != VALUE_STATE &&
           (stock->kind == VALUE_STATE ? value_reading(difference->operands[0], stock->slot) != NULL
                                       : value_contains(difference->operands[0], stock));
}

/* Callers out of sight answer for a helper's state, and for its small numbers. */
static bool is_open_to_callers(const struct step *step)
{
    return type_bits(step->value->type) >= AMOUNT_BITS && !helper_has_callers(step->entry) &&
           (step->entry->function->traits & IS_EXPOSED || !(step->value->taint & FROM_STATE));
}

void rule_overflow(struct audit *audit, const struct entry *entry)
{
    /* An internal function that says `unchecked` leaves the bounds to callers out of sight. */
    bool is_helper = entry_is_helper(entry) &&
                     (entry->function->traits & IS_EXPOSED || entry->contract->ast->version < 800);
    const char *check = is_helper                           ? "overflow-in-helper"
                        : entry->function->traits & IS_VIEW ? "overflow-in-view"
                                                            : "overflow";

    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step->wraps || !(is_helper ? is_open_to_callers(step) : outsider_can_reach(step)) ||
            !outsider_drives(step) || is_vouched_for(step) || step_in_numeric_kernel(step) ||
            !likely_to_wrap(step) || is_examined(step->value) || is_bounded_by_ledger(step) ||
            (step_computes(step, OP_SUB) && guard_before(step, checks_copy, step->value)))
            continue;

        cJSON *finding = audit_report(
            audit, check, step, NULL,
            "A caller of %s can make `%s` %s: nothing bounds its operands, and it is not checked.",
            entry->name, step_text(step),
            step_computes(step, OP_SUB) ? "fall below its type's least value and wrap around"
                                        : "pass its type's greatest value and wrap around");
        audit_evidence(finding, step, "the %s result wraps around", step->value->type);
        audit_evidence(finding, value_use(step->value), "the wrapped result is used here");
    }
}
