/* Checks of signatures. */
#include "analysis/standards/signatures.h"

#include "analysis/ast/words.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/standards/calls.h"

enum { DIGEST, V, R, S }; /* the operands of ecrecover */

static const struct value *digest_at(const struct step *step)
{
    if (step->kind == STEP_BUILTIN && value_is(step->value, OP_ECRECOVER) && step->value->count > S)
        return step->value->operands[DIGEST];
    return call_marked(step->call, ROLE_SIGNATURE_CHECK, MARK_DIGEST);
}

static bool is_message(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    for (unsigned i = 0; op_is_encoding(value->op) && i < value->count; i++)
        if (value->operands[i]->kind != VALUE_CONSTANT &&
            !g_str_equal(value->operands[i]->type, "bytes32"))
            return true;
    return value_is(value, OP_KECCAK256) && value->count > 2; /* before 0.5 it packed by itself */
}

const struct value *step_verifies(const struct step *step)
{
    const struct value *digest = digest_at(step);

    if (!digest || digest->taint & FROM_UNKNOWN || !value_find(digest, is_message, NULL) ||
        !entry_effect(step->entry))
        return NULL;
    return digest;
}

/* The whole must be hashed, not merely have another of its members picked. */
static bool is_within_hashed(const struct value *digest, const struct value *part)
{
    for (; value_is(part, OP_INDEX) || value_is(part, OP_MEMBER); part = part->operands[0])
        FOR_EACH (const struct value, user, digest->step->entry->values)
            for (unsigned i = 0; op_is_encoding(user->op) && i < user->count; i++)
                if (value_same(user->operands[i], part->operands[0]) &&
                    value_contains(digest, user))
                    return true;
    return false;
}

/* Two loops over one list reach the same items, each by a counter of its own. */
static bool is_same_part(const struct value *one, const void *context)
{
    const struct value *other = context;

    if (value_is(one, OP_INDEX) && value_is(other, OP_INDEX))
        return one->operands[1]->kind == VALUE_PHI && other->operands[1]->kind == VALUE_PHI &&
               is_same_part(one->operands[0], other->operands[0]);
    if (value_is(one, OP_MEMBER) && value_is(other, OP_MEMBER))
        return g_str_equal(one->name, other->name) &&
               is_same_part(one->operands[0], other->operands[0]);
    return value_same(one, other);
}

bool digest_covers(const struct value *digest, const struct value *value)
{
    value = value_plain(value);
    if (!value)
        return false;
    if (value_contains(digest, value) || value_find(digest, is_same_part, value))
        return true;
    if (!value_is(value, OP_INDEX) && !value_is(value, OP_MEMBER))
        return false;

    return is_within_hashed(digest, value) ||
           (value_is(value, OP_INDEX) && digest_covers(digest, value->operands[0]));
}

static bool is_word_argument(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_ARGUMENT && g_str_equal(value->type, "bytes32");
}

static bool is_bytes_argument(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_ARGUMENT && word_among("bytes", value->type);
}

bool digest_is_given(const struct step *step)
{
    const struct value *digest = digest_at(step);

    return digest && digest->taint == FROM_ARGUMENT && !value_find(digest, is_message, NULL) &&
           value_find(digest, is_word_argument, NULL);
}

bool value_holds_signature(const struct value *value, const struct step *recovery)
{
    if (recovery->kind != STEP_BUILTIN)
        return false;

    const struct value *s = recovery->value->operands[S];
    const struct value *packed = value_find(s, is_bytes_argument, NULL);
    return value_contains(value, packed ? packed : s);
}
