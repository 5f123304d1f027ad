/* A factory that anyone may call files each contract that it makes under some of its arguments. A
 * stranger repeats those, chooses the others, and takes the place of the first contract. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static const struct step *creation_of(const struct value *value)
{
    value = value_plain(value);
    return value->kind == VALUE_REPLY && value->step->call->kind == CALL_CREATE ? value->step
                                                                                : NULL;
}

static bool has_free_keys(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (value_plain(place->operands[i])->taint != FROM_ARGUMENT)
            return false;
    return place->count;
}

static bool is_same(const struct value *value, const void *other)
{
    return value == other;
}

static bool is_no_key(const struct value *value, const void *place)
{
    return value->kind == VALUE_ARGUMENT && !value_trace(place, is_same, value);
}

/* If all arguments are keys, a second contract is like the first, or its address is taken. */
static const struct value *free_argument(const struct step *creation, const struct value *place)
{
    FOR_EACH (const struct value, argument, creation->call->arguments) {
        const struct value *found = value_find(argument, is_no_key, place);

        if (found)
            return found;
    }
    return NULL;
}

/* Whether a check looks at the registry, or at anything else that is stored under its keys. */
static bool is_looked_up(const struct step *write)
{
    FOR_EACH (const struct value, state, write->entry->values)
        if (state->kind == VALUE_STATE && state->matters && !state->stored &&
            (state->slot->root == write->place->slot->root ||
             (state->count == write->place->count && values_share_keys(state, write->place) &&
              write_beside(write, state->slot))))
            return true;
    return false;
}

void rule_replaced_instance(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct step *creation = creation_of(write->value);

        if (!creation || write->access != ACCESS_ANYONE || write->once ||
            !has_free_keys(write->place) || is_looked_up(write))
            continue;

        const struct value *argument = free_argument(creation, write->place);
        if (!argument)
            continue;

        cJSON *finding = audit_report(audit, "replaced-instance", write, NULL,
                                      "%s lets anyone replace the contract that `%s` holds, by one "
                                      "with a `%s` of their choice.",
                                      entry->name, write->place->slot->name, argument->name);
        audit_evidence(finding, creation, "`%s` goes into the new contract, but not into the keys",
                       argument->name);
        audit_evidence(finding, write, "`%s` does not ask whether the place is taken",
                       step_text(write));
    }
}
