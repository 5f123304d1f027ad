/* A write that is computed from an earlier read undoes whatever changed the place in between. */
#include "analysis/dataflow/guard.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

/* The read of its own place that a write builds on: the old value of a sum, or the struct of which
 * a changed copy is put back. */
static const struct value *basis_of(const struct step *write)
{
    const struct value *value = write->value;

    while (value->count && (value_is(value, OP_CAST) || value_is(value, OP_WITH) ||
                            value_is(value, OP_ADD) || value_is(value, OP_SUB)))
        value = value->operands[0];
    return value != write->value && value->kind == VALUE_STATE && !value->slot->is_unknown &&
                   value_alike(value, write->place)
               ? value
               : NULL;
}

static bool tells_apart(const struct predicate *predicate, const void *pair)
{
    const struct value *const *keys = pair;
    const struct value *left = value_plain(predicate->left), *right = value_plain(predicate->right);

    return (predicate->relation == UNEQUAL || predicate->relation == BELOW) &&
           ((value_alike(left, keys[0]) && value_alike(right, keys[1])) ||
            (value_alike(left, keys[1]) && value_alike(right, keys[0])));
}

static bool is_free_choice(const struct value *key)
{
    return key->taint == FROM_ARGUMENT &&
           (key->kind == VALUE_ARGUMENT || value_is(key, OP_INDEX) || value_is(key, OP_MEMBER));
}

/* Whether the caller can make the keys of the two writes equal. */
static bool may_coincide(const struct step *write, const struct step *other)
{
    for (unsigned i = 0; i < MIN(write->place->count, other->place->count); i++) {
        const struct value *keys[] = {value_plain(write->place->operands[i]),
                                      value_plain(other->place->operands[i])};

        if (!value_alike(keys[0], keys[1]) &&
            ((!is_free_choice(keys[0]) && !is_free_choice(keys[1])) || keys[0]->integer ||
             keys[1]->integer || value_is(keys[0], OP_THIS) || value_is(keys[1], OP_THIS) ||
             guard_of(write, tells_apart, keys)))
            return false;
    }
    return true;
}

/* Whether the write takes in what the other one stored, or sets that member anew on purpose. */
static bool allows_for(const struct step *write, const struct step *other)
{
    for (const struct value *copy = write->value; value_is(copy, OP_WITH); copy = copy->operands[0])
        if (other->place->slot != write->place->slot &&
            g_str_equal(copy->operands[1]->name, other->place->slot->key) &&
            !value_reading(copy->operands[2], other->place->slot))
            return true;
    return !other->value->integer && value_contains(write->value, other->value);
}

static void report(struct audit *audit, const struct step *read, const struct step *other,
                   const struct step *write)
{
    const struct node *site = step_site_with(write, other);
    cJSON *finding =
        values_share_keys(write->place, other->place)
            ? audit_report(audit, "stale-write", write, site,
                           "%s writes `%s` from a copy that is older than its last change, and so "
                           "undoes that change.",
                           write->entry->name, value_text(write->place))
            : audit_report(audit, "equal-keys", write, site,
                           "%s reads `%s` before it writes `%s`, and writes it back after. With "
                           "equal keys, the second write undoes the first.",
                           write->entry->name, value_text(write->place), value_text(other->place));

    audit_evidence(finding, read, "`%s` is read", step_text(read));
    audit_evidence(finding, other, "`%s` may change the same place", step_text(other));
    audit_evidence(finding, write, "`%s` builds on the old value", step_text(write));
}

void rule_stale_write(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct value *basis = basis_of(write);

        for (unsigned i = basis ? basis->step->index : write->index; i < write->index; i++) {
            const struct step *other = entry->steps->pdata[i];

            if (other->kind == STEP_WRITE && !other->place->slot->is_unknown &&
                slots_overlap(other->place->slot, basis->slot) && other->node != write->node &&
                step_reaches(basis->step, other) &&
                step_reaches_without(other, write, basis->step) && !allows_for(write, other) &&
                may_coincide(write, other))
                report(audit, basis->step, other, write);
        }
    }
}
