/* Tells draws from the honest uses of block data: deadlines, periods and unique ids. */
#include "analysis/security/randomness.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

#include <math.h>
#include <stdint.h>

static bool note_stored(const struct value *value, const void *context)
{
    unsigned *found = (unsigned *)context;

    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++)
        *found |= ((const struct step *)value->slot->writes->pdata[i])->value->taint & BLOCK_DATA;
    return false;
}

unsigned block_data_in(const struct value *value)
{
    unsigned found = value->taint & BLOCK_DATA;

    if (value->transitive_taint & BLOCK_DATA)
        value_find(value, note_stored, &found);
    return found;
}

static bool is_scrambled(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return (op_is_hash(value->op) && block_data_in(value)) || value_is(value, OP_PREVRANDAO) ||
           value_is(value, OP_DIFFICULTY) || value_is(value, OP_BLOCKHASH);
}

static bool is_stored_scrambled(const struct value *value, const void *context)
{
    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++)
        if (value_find(((const struct step *)value->slot->writes->pdata[i])->value, is_scrambled,
                       context))
            return true;
    return is_scrambled(value, context);
}

/* The time modulo a day, or modulo 2^32, is a clock. Modulo a few, or a list's length, it is dice.
 */
static bool counts_outcomes(const struct value *modulus)
{
    modulus = value_plain(modulus);
    if (modulus->kind == VALUE_CONSTANT)
        return value_is_at_most(modulus, 1000) &&
               fmod(integer_to_double(*modulus->integer), 60) != 0;
    return g_str_has_suffix(modulus->kind == VALUE_STATE ? modulus->slot->name : modulus->name,
                            ".length");
}

static bool is_stored_time(const struct value *value)
{
    for (guint i = 0; value->kind == VALUE_STATE && i < value->slot->writes->len; i++)
        if (value_is(((const struct step *)value->slot->writes->pdata[i])->value, OP_TIMESTAMP))
            return true;
    return false;
}

static bool is_dice(const struct value *number, const struct value *modulus)
{
    return value_find(number, is_stored_scrambled, NULL) ||
           ((number->taint & BLOCK_DATA || is_stored_time(number)) &&
            !value_is(value_formula(number), OP_DIV) && !value_is(value_formula(number), OP_SUB) &&
            counts_outcomes(modulus));
}

/* As in x - x % 10. */
static bool rounds_down(const struct value *remainder)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, remainder->step->entry)
        if (step_computes(step, OP_SUB) && step->value->operands[1] == remainder)
            return value_same(step->value->operands[0], remainder->operands[0]);
    return false;
}

/* Handing out a block's hash as it is, as a library or a multicall does, draws nothing. */
static bool is_only_passed_on(const struct value *hash)
{
    FOR_EACH (const struct value, value, hash->step->entry->values)
        for (unsigned i = 0; value->kind == VALUE_OPERATION && i < value->count; i++)
            if (value->operands[i] == hash && !value_is(value, OP_TUPLE))
                return false;
    return true;
}

static bool is_beacon(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_PREVRANDAO) || value_is(value, OP_DIFFICULTY);
}

/* The number of the current day or epoch, whose hash names that period's slot. */
static bool is_period(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value, OP_DIV) && value_is_clock(value->operands[0]);
}

/* A hash that is taken for a number is a draw, unless it names something. */
static bool is_taken_for_number(const struct value *hash)
{
    bool is_number = false;

    FOR_EACH (const struct value, value, hash->step->entry->values) {
        for (unsigned i = 0; i < value->count; i++) {
            if (value_plain(value->operands[i]) != hash)
                continue;
            if (value->kind == VALUE_PLACE || value->kind == VALUE_REPLY ||
                value->kind == VALUE_SUCCESS)
                return false;
            is_number |= value_is(value, OP_CAST) && type_bits(value->type) == 256;
        }
    }
    return is_number && !value_find(hash, is_period, NULL);
}

static bool is_used_as_key(const struct value *key)
{
    FOR_EACH (const struct value, value, key->step->entry->values)
        for (unsigned i = 0; value->kind == VALUE_PLACE && i < value->count; i++)
            if (value->operands[i] == key)
                return true;
    return false;
}

/* Block data that only makes an id unique. */
static bool only_names(const struct value *part)
{
    bool names = false;

    FOR_EACH_STEP (step, STEP_BUILTIN, part->step->entry)
        if (op_is_hash(step->value->op) && value_contains(step->value, part)) {
            if (!is_used_as_key(step->value))
                return false;
            names = true;
        }
    return names;
}

/* Passing on the ether that has just come in puts nothing at stake. */
static bool contract_pays_out(const struct contract *contract)
{
    struct payment payment;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (call, STEP_CALL, entry)
            if (step_pays_out(call, &payment) && !value_is(payment.amount, OP_MSG_VALUE))
                return true;
    return false;
}

/* A hash that is only recorded, or compared with a header or a proof, draws nothing. It must become
 * a number, or else there must be funds to win by guessing it. */
static bool is_read_as_outcome(const struct value *hash)
{
    const struct entry *entry = hash->step->entry;

    FOR_EACH (const struct value, value, entry->values)
        if (value_is(value, OP_CAST) && type_bits(value->type) && value_contains(value, hash))
            return true;
    return contract_pays_out(entry->contract);
}

/* State may hold a word from an oracle, or a secret that was revealed. */
static bool may_be_secret(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE &&
           value->slot->taint & (FROM_ARGUMENT | FROM_REPLY | FROM_UNKNOWN);
}

static bool opens_commitment(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL &&
           predicate->left->taint & (FROM_ARGUMENT | FROM_SIGNATURE) &&
           predicate->right->taint & FROM_STATE;
}

/* A hash of what the caller knows or chooses: their address, a counter, a seed of their own. */
static bool is_foreseeable(const struct value *number, const struct step *draw)
{
    if (!op_is_hash(value_plain(number)->op) || !number->taint ||
        number->taint & (FROM_REPLY | FROM_UNKNOWN) || value_find(number, may_be_secret, NULL))
        return false;
    return !(number->taint & FROM_ARGUMENT) || (outsider_can_reach(draw) && payout_after(draw) &&
                                                !guard_of(draw, opens_commitment, NULL));
}

/* The lowest bits of the time or of a hash of block data, or one byte of such a hash. */
static bool takes_bits(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    bool is_mask =
        value_is_binary(value, OP_BIT_AND) && value_is_at_most(value->operands[1], UINT8_MAX);

    if (!is_mask && !value_is_binary(value, OP_INDEX))
        return false;

    const struct value *whole = value_plain(value->operands[0]);
    return is_scrambled(whole, NULL) ||
           (is_mask && whole->kind == VALUE_GLOBAL && whole->taint & BLOCK_DATA);
}

/* As in ring[block.number % 256] = x. */
static bool indexes_ring(const struct value *remainder)
{
    FOR_EACH_STEP (write, STEP_WRITE, remainder->step->entry)
        if (write->place->count && write->place->operands[write->place->count - 1] == remainder)
            return remainder->operands[0]->kind == VALUE_GLOBAL;
    return false;
}

static const struct value *number_drawn(const struct step *step)
{
    const struct value *value = step->value;

    if (step_computes(step, OP_MOD) && is_foreseeable(value->operands[0], step))
        return value->operands[0];
    if (step->kind == STEP_CHECK && value->taint & BLOCK_DATA &&
        value_find(value, takes_bits, NULL))
        return value_find(value, takes_bits, NULL);
    if (step->kind == STEP_CHECK)
        return value->taint & FROM_BLOCK && !value_find(value, value_is_hash, NULL)
                   ? value_find(value, is_beacon, NULL)
                   : NULL;
    if (!value || !(value->transitive_taint & BLOCK_DATA) || value->count == 0)
        return NULL;
    if (step_computes(step, OP_MOD) && is_dice(value->operands[0], value->operands[1]) &&
        !rounds_down(value) && !indexes_ring(value))
        return value->operands[0];
    if (step->kind == STEP_CAST && type_bits(value->type) <= 64 &&
        is_scrambled(value_plain(value), NULL))
        return value;
    if (step->kind != STEP_BUILTIN || only_names(value))
        return NULL;
    if (value_is(value, OP_BLOCKHASH))
        return is_only_passed_on(value) || !is_read_as_outcome(value) ? NULL : value;
    if (!op_is_hash(value->op))
        return NULL;
    return (value->taint & FROM_BLOCK && is_read_as_outcome(value)) ||
                   (value->taint & BLOCK_DATA && is_taken_for_number(value))
               ? value
               : NULL;
}

/* Block data may only make the address of a new contract unique. */
static bool only_salts(const struct step *draw)
{
    FOR_EACH_STEP (call, STEP_CALL, draw->entry)
        if (call->call->kind == CALL_CREATE && step_reaches(draw, call))
            return !step_computes(draw, OP_MOD) && !contract_pays_out(draw->entry->contract);
    return false;
}

const struct value *step_draws(const struct step *step)
{
    const struct value *number = number_drawn(step);

    return number && !only_salts(step) ? number : NULL;
}
