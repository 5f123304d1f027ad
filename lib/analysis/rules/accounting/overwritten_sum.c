/* An amount that is paid in takes the place of one that was paid in before under the same keys. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/books.h"

static bool is_counter(const struct value *value, const void *entry)
{
    if (value->kind == VALUE_STATE)
        FOR_EACH (const struct step, write, value->slot->writes)
            if (write->entry == entry)
                return true;
    return value->kind == VALUE_REPLY || value->kind == VALUE_UNKNOWN;
}

/* The entry may make sure that the keys are new, by a counter or by a look at anything that is
 * stored under them. */
static bool may_be_new(const struct value *place, const struct entry *entry)
{
    for (unsigned i = 0; i < place->count; i++)
        if (value_find(place->operands[i], is_counter, entry))
            return true;

    const struct value *key = value_plain(place->operands[place->count - 1]);
    FOR_EACH (const struct value, state, entry->values)
        for (unsigned i = 0; state->kind == VALUE_STATE && state->matters && i < state->count; i++)
            if (value_alike(value_plain(state->operands[i]), key) &&
                (state->slot->root == place->slot->root || !value_is_caller(key) ||
                 write_beside(state->step, state->slot)))
                return true;
    return false;
}

static const struct movement *income_for(const GPtrArray *movements, const struct movement *own)
{
    FOR_EACH (const struct movement, other, movements)
        if (other->direction == RISES && !other->replaces && !other->slot &&
            movements_match(own, other))
            return other;
    return NULL;
}

/* A payment or a debit by the stored amount shows that it is a claim, and no mere note. */
static const struct step *redemption_of(const struct books *books, const struct slot *slot)
{
    FOR_EACH (const struct movement, funds, books_of_slot(books, NULL))
        if (funds->direction == FALLS && value_reading(funds->amount, slot))
            return funds->step;

    const struct movement *debit = books_moving(books, slot, FALLS);
    return debit && debit->amount ? debit->step : NULL;
}

static void check_replacement(struct audit *audit, const struct books *books,
                              const struct movement *own)
{
    const struct entry *entry = own->step->entry;
    const struct movement *income = income_for(books_of_entry(books, entry), own);
    const struct step *redemption = income ? redemption_of(books, own->slot) : NULL;

    if (!redemption || may_be_new(own->place, entry))
        return;

    const struct value *id = value_plain(own->place->operands[own->place->count - 1]);
    const struct movement *kept = books_moving(books, own->slot, RISES);
    cJSON *finding =
        value_is_hash(id, NULL)
            ? audit_report(audit, "colliding-id", own->step, NULL,
                           "%s files a payment under a hash that two calls can share, and does not "
                           "check that it is free. The second payment wipes out the first.",
                           entry->name)
            : audit_report(audit, "overwritten-sum", own->step, NULL,
                           "%s sets `%s` to the amount that is paid in, and so wipes out what was "
                           "paid in before.",
                           entry->name, own->slot->name);

    if (kept)
        audit_evidence(finding, kept->step, "in %s, `%s` adds to it", kept->step->entry->name,
                       step_text(kept->step));
    audit_evidence(finding, own->step, "`%s` replaces the earlier amount", step_text(own->step));
    audit_evidence(finding, redemption, "%s gives back only the last one", redemption->entry->name);
}

void rule_overwritten_sum(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct entry, entry, first->contract->entries)
        FOR_EACH (const struct movement, own, books_of_entry(books, entry))
            if (own->replaces && own->place->count && step_is_routine(own->step))
                check_replacement(audit, books, own);
}
