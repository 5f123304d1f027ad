/* A conversion between integer types that can silently change the number. */
#include "analysis/bounds.h"
#include "analysis/formula.h"
#include "analysis/rule.h"
#include "analysis/search.h"

/* Hashes, addresses and packed words are bits, and cutting them is the point. */
static bool is_bits(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_UNKNOWN || value_is(value, "keccak256") || value_is(value, ">>") ||
           value_is(value, "|") || value_is(value, "^") ||
           (value_is(value, "cast") && !type_bits(value->operands[0]->type) &&
            value->operands[0]->kind != VALUE_CONSTANT);
}

static bool is_unpacked(const struct value *cast)
{
    FOR_EACH (const struct value, value, cast->step->entry->values) {
        if (value_is_binary(value, ">>") && value_same(value->operands[0], cast->operands[0]))
            return true;
        if (value_is(value, "cast") && value->operands[0] == cast && !type_bits(value->type))
            return true;
    }
    return false;
}

/* As in require(int256(x) >= 0) and require(uint64(x) == x). */
static bool tests_result(const struct claim *claim, const void *context)
{
    const struct value *cast = context;

    if (claim->relation == EQUAL)
        return value_same(value_plain(claim->left), value_plain(claim->right)) &&
               value_contains(claim->left, cast);
    return type_is_signed(cast->type) && value_is_number(claim->left, 0) &&
           value_same(claim->right, cast);
}

static bool is_driven(const struct value *number)
{
    bool may_be_negative = type_is_signed(number->type);

    return (may_be_negative ? number->origins : number->influences) & FROM_ARGUMENT;
}

void rule_unsafe_cast(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP(step, STEP_CAST, entry)
    {
        const struct value *cast = step->value;
        if (!value_is(cast, "cast") || step->access > ACCESS_UNKNOWN)
            continue;

        const struct value *number = cast->operands[0];
        if (!is_driven(number) || step_in_numeric_kernel(step) || !likely_to_wrap(step) ||
            value_find(number, is_bits, NULL) || is_unpacked(cast) ||
            entry_comparing(entry, tests_result, cast) || !value_use(cast))
            continue;

        bool is_grave = outsider_can_reach(step) && !(entry->function->traits & IS_VIEW);
        cJSON *finding =
            audit_report(audit, is_grave ? "unsafe-cast" : "unsafe-cast-in-view", step, NULL,
                         "`%s` converts %s to %s with no check that the number fits, so a caller "
                         "of %s can have it changed silently.",
                         step_text(step), number->type, cast->type, entry->name);
        audit_evidence(finding, step, "the number is cut to %s", cast->type);
        audit_evidence(finding, value_use(cast), "the changed number is used");
    }
}
