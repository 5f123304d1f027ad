/* Two numbers that move by one amount elsewhere are a total and its part, or a ledger and its
 * funds. They drift apart where one of them moves, and nothing takes the place of the other. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/books/books.h"
#include "analysis/security/effects.h"

enum { QUOTED = 3 };

/* The belief that `partner` moves whenever `slot` does. */
struct pairing {
    const struct books *books;
    const struct slot *slot, *partner; /* the partner is NULL for funds */
    int sign;                          /* as movements_sign */
    bool is_total;                     /* their keys differ, so one may be the sum of the other */
    bool is_exact; /* somewhere the two amounts are the same, with no fee or interest between */
    GPtrArray *keepers; /* the partner's movements that bear it out, one for each site */
};

static void pairing_free(void *pairing)
{
    g_ptr_array_unref(((struct pairing *)pairing)->keepers);
    g_free(pairing);
}

static gboolean has_site(const void *movement, const void *site)
{
    return step_site(((const struct movement *)movement)->step) == site;
}

static void add_site(GPtrArray *movements, const struct movement *movement)
{
    if (!g_ptr_array_find_with_equal_func(movements, step_site(movement->step), has_site, NULL))
        g_ptr_array_add(movements, (void *)movement);
}

static bool is_sum(const struct books *books, const struct slot *slot)
{
    return books_moving(books, slot, RISES) || books_moving(books, slot, FALLS);
}

static struct pairing *pairing_of(GPtrArray *pairings, const struct books *books,
                                  const struct movement *own, const struct movement *other)
{
    int sign = movements_sign(own, other);

    FOR_EACH (struct pairing, pairing, pairings)
        if (pairing->partner == other->slot && pairing->sign == sign)
            return pairing;

    bool is_total =
        other->slot && sign > 0 &&
        (other->place->count != own->place->count || !values_share_keys(other->place, own->place));
    struct pairing pairing = {books,    own->slot, other->slot,      sign,
                              is_total, false,     g_ptr_array_new()};
    g_ptr_array_add(pairings, g_memdup2(&pairing, sizeof pairing));
    return pairings->pdata[pairings->len - 1];
}

static GPtrArray *learn_pairings(const struct books *books, const struct slot *slot)
{
    GPtrArray *pairings = g_ptr_array_new_with_free_func(pairing_free);

    FOR_EACH (const struct movement, own, books_of_slot(books, slot))
        FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry)) {
            if (other->slot == slot || other->settles || other->replaces ||
                !movements_match(own, other))
                continue;

            struct pairing *pairing = pairing_of(pairings, books, own, other);
            pairing->is_exact |= value_alike(value_plain(own->amount), value_plain(other->amount));
            add_site(pairing->keepers, other);
        }
    return pairings;
}

/* A token's account of itself is drawn on by those whom it calls, such as an exchange. */
static bool is_own_account(const struct pairing *pairing)
{
    FOR_EACH (const struct movement, keeper, pairing->keepers)
        if (keeper->place->count != 1 ||
            !value_is(value_plain(keeper->place->operands[0]), OP_THIS))
            return false;
    return true;
}

/* Whether the partner changes in this call, other than for some other movement of the slot. */
static bool partner_moves(const struct pairing *pairing, const struct movement *own)
{
    const struct entry *entry = own->step->entry;
    bool is_spoken_for = false;

    if (!pairing->partner)
        return entry_calls_out(entry) || entry->function->traits & IS_PAYABLE;
    if (is_own_account(pairing) && entry_calls_out(entry))
        return true;
    FOR_EACH (const struct movement, other, books_of_entry(pairing->books, entry)) {
        if (other->slot != pairing->partner || !steps_share_path(own->step, other->step))
            continue;
        if (movements_meet(own, other) && (amounts_agree(own->amount, other->amount) ||
                                           !books_match(pairing->books, other, pairing->slot)))
            return true;
        is_spoken_for = true;
    }
    return !is_spoken_for && write_beside(own->step, pairing->partner);
}

static bool moves_with(const struct books *books, const struct movement *own,
                       const struct slot *slot)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry))
        if (other != own && other->slot == slot && movements_meet(own, other) &&
            amounts_are_related(own->amount, other->amount))
            return true;
    return false;
}

/* How many of the places that keep the pairing move that slot too. */
static unsigned count_keepers_with(const struct pairing *pairing, const struct slot *slot)
{
    unsigned count = 0;

    FOR_EACH (const struct movement, keeper, pairing->keepers)
        count += moves_with(pairing->books, keeper, slot);
    return count;
}

/* Whether the amount only passes from one key of the slot to another. */
static bool is_transfer(const struct books *books, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry))
        if (other != own && other->slot == own->slot && movements_meet(own, other) &&
            (movements_sign(own, other) < 0 || other->replaces) &&
            (amounts_are_related(own->amount, other->amount) || !other->amount ||
             !books_match(books, other, NULL)) &&
            own->place->count)
            return true;
    return false;
}

/* Whether the amount is cut from what another key of the slot gets, as a fee is. */
static bool is_cut_of_other(const struct books *books, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry)) {
        const struct value *rest = value_plain(other->amount);

        if (other->slot == own->slot && value_is_binary(rest, OP_SUB) &&
            amounts_agree(rest->operands[1], own->amount) && movements_meet(own, other))
            return true;
    }
    return false;
}

static bool has_counterpart(const struct books *books, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry))
        if (other->slot && other->slot != own->slot && movements_match(own, other))
            return true;
    return false;
}

/* Whether the amount may come from that account, or go to it, instead of the partner. */
static bool stands_in(const struct pairing *pairing, const struct movement *own,
                      const struct movement *other)
{
    const struct books *books = pairing->books;
    int sign = movements_sign(own, other);

    if (other->slot == own->slot || other->settles ||
        !amounts_are_related(own->amount, other->amount))
        return false;
    /* A part is no stand-in where it has an amount and a total of its own, as collateral has. */
    if (other->slot && pairing->is_total && !amounts_agree(own->amount, other->amount) &&
        has_counterpart(books, other))
        return false;
    if (!other->slot)
        return pairing->sign < 0 && sign > 0 &&
               count_keepers_with(pairing, NULL) < pairing->keepers->len;
    if (!pairing->partner && sign < 0)
        return true;
    if (sign != pairing->sign && other->place->count != own->place->count)
        return false;

    /* What leaves one total for another must still leave the part. */
    bool is_diverted = sign != pairing->sign && !(pairing->is_total && pairing->keepers->len > 1);
    return books_moving(books, other->slot, FALLS) && !books_hold_limit(books, other->slot) &&
           (is_diverted || !count_keepers_with(pairing, other->slot));
}

static bool has_stand_in(const struct pairing *pairing, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(pairing->books, own->step->entry))
        if (other->step != own->step && movements_meet(own, other) &&
            stands_in(pairing, own, other))
            return true;
    return false;
}

/* Whether something else that goes with the pair, such as a payment, is here as well. */
static bool has_same_company(const struct pairing *pairing, const struct movement *own)
{
    FOR_EACH (const struct movement, other, books_of_entry(pairing->books, own->step->entry))
        if (other->slot != own->slot && !other->settles && movements_match(own, other) &&
            count_keepers_with(pairing, other->slot) == pairing->keepers->len)
            return true;
    return false;
}

/* A sum that only rises may be meant to count all time, unless the contract acts on it. */
static bool is_acted_on(const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads) {
        const struct value *state = entry_relies_on_slot(read->entry, slot);

        if (state && state->slot == slot && !g_ptr_array_find(read->entry->results, state, NULL))
            return true;
    }
    return false;
}

/* A sum for each day or round starts again from zero, whatever its parts hold. */
static bool is_reset(const struct pairing *pairing)
{
    FOR_EACH (const struct movement, other, books_of_slot(pairing->books, pairing->partner))
        if (value_is_number(other->step->value, 0) && step_is_routine(other->step) &&
            !write_beside(other->step, pairing->slot))
            return true;
    return false;
}

/* One place may show a pair by chance. It counts if it is the inverse of this one: a total and its
 * part, or two sums and the same payment, that go the other way. */
static bool is_well_founded(const struct pairing *pairing, const struct movement *own)
{
    const struct movement *first = pairing->keepers->pdata[0];
    bool has_company = has_same_company(pairing, own);
    bool is_repeated = false;
    unsigned alike = 0;

    FOR_EACH (const struct movement, keeper, pairing->keepers) {
        alike += (int)keeper->direction == (int)own->direction * pairing->sign;
        is_repeated |= keeper->step->frame->function != first->step->frame->function;
    }
    if (!is_sum(pairing->books, own->slot))
        return has_company && pairing->sign > 0 && books_match(pairing->books, own, NULL);
    if (pairing->sign < 0)
        return alike >= 2 || (has_company && alike < pairing->keepers->len);
    if (is_repeated)
        return true;
    return !alike && (has_company || (pairing->is_total && !moves_with(pairing->books, own, NULL)));
}

static bool is_at_fault(const struct pairing *pairing, const struct movement *own)
{
    const struct books *books = pairing->books;
    const struct value *amount = value_plain(own->amount);

    if (!amount || amount->integer)
        return false;
    if (own->replaces &&
        (!own->place->count || value_is(amount, OP_ADD) || value_is(amount, OP_SUB)))
        return false;
    /* A whole part is taken out of the total when it is switched off, and kept for later. */
    if (amount->kind == VALUE_STATE && amount->slot == pairing->partner)
        return false;
    if (!pairing->partner)
        return pairing->sign > 0 && outsider_can_reach(own->step) && !own->replaces &&
               own->amount->taint & FROM_ARGUMENT && step_is_routine(own->step);
    if (!is_well_founded(pairing, own) ||
        !(pairing->is_total && !own->replaces ? step_is_in_sight : step_is_routine)(own->step))
        return false;
    if ((int)own->direction * pairing->sign == RISES)
        return books_moving(books, pairing->partner, RISES) &&
               (pairing->sign > 0 || books_moving(books, pairing->partner, FALLS));
    return !is_reset(pairing) && (books_moving(books, pairing->partner, FALLS) ||
                                  (pairing->sign > 0 && is_acted_on(pairing->partner)));
}

static void report(struct audit *audit, const struct pairing *pairing, const struct movement *own)
{
    const char *verb = own->settles              ? "pays out"
                       : own->replaces           ? "sets"
                       : own->direction == RISES ? "raises"
                                                 : "lowers";
    g_autofree char *omission =
        pairing->partner ? g_strdup_printf("leaves `%s` as it is", pairing->partner->name)
                         : g_strdup("moves no funds");
    cJSON *finding =
        audit_report(audit, "unmatched-update", own->step, NULL,
                     "%s %s `%s` but %s, although the two move by the same amount elsewhere.",
                     own->step->entry->name, verb, own->slot->name, omission);

    for (unsigned i = 0; i < MIN(pairing->keepers->len, QUOTED); i++) {
        const struct step *kept = ((const struct movement *)pairing->keepers->pdata[i])->step;

        audit_evidence(finding, kept, "in %s, `%s` goes with a change of `%s`", kept->entry->name,
                       step_text(kept), own->slot->name);
    }
    audit_evidence(finding, own->step, "`%s` has no such counterpart", step_text(own->step));
}

static unsigned count_keys(const struct slot *slot)
{
    return slot ? (*slot->key == '[') + count_keys(slot->parent) : 0;
}

/* A total may have other parts. But where the same statement of it runs both with this part and
 * without, a function has merely put two operations together. */
static bool is_for_other_part(const struct pairing *pairing, const struct movement *total)
{
    unsigned keys = count_keys(total->slot);

    if (pairing->sign < 0 || keys >= count_keys(pairing->slot) ||
        g_ptr_array_find_with_equal_func(pairing->keepers, step_site(total->step), has_site, NULL))
        return false;
    FOR_EACH (const struct movement, part, books_of_entry(pairing->books, total->step->entry))
        if (count_keys(part->slot) > keys && movements_sign(part, total) > 0 &&
            movements_match(part, total))
            return true;
    return false;
}

/* The places at which the partner moves without the slot speak against the pairing. */
static unsigned count_objections(const struct pairing *pairing)
{
    g_autoptr(GPtrArray) sites = g_ptr_array_new();

    if (!pairing->partner || !is_sum(pairing->books, pairing->slot))
        return 0;
    FOR_EACH (const struct movement, other, books_of_slot(pairing->books, pairing->partner))
        if (other->amount && !other->settles && step_is_routine(other->step) &&
            !books_match(pairing->books, other, pairing->slot) &&
            !is_transfer(pairing->books, other) && !is_for_other_part(pairing, other))
            add_site(sites, other);
    return sites->len;
}

/* A sole exception needs only a majority against it. Several need twice their number. */
static bool outweighs(const struct pairing *pairing, unsigned exceptions)
{
    unsigned doubts = exceptions + count_objections(pairing);

    return pairing->keepers->len >= (exceptions == 1 ? doubts : 2 * doubts);
}

static void check_pairing(struct audit *audit, const struct pairing *pairing)
{
    const struct books *books = pairing->books;
    g_autoptr(GPtrArray) lone = g_ptr_array_new();

    if (!pairing->is_exact || (pairing->partner && books_hold_limit(books, pairing->partner)))
        return;
    FOR_EACH (const struct movement, own, books_of_slot(books, pairing->slot))
        if (!partner_moves(pairing, own) && !is_transfer(books, own) &&
            !is_cut_of_other(books, own) && !has_stand_in(pairing, own) &&
            (own->replaces ? step_is_routine : step_is_in_sight)(own->step) &&
            (is_sum(books, own->slot) || has_same_company(pairing, own)))
            add_site(lone, own);

    if (!lone->len || !outweighs(pairing, lone->len))
        return;
    FOR_EACH (const struct movement, own, lone)
        if (is_at_fault(pairing, own))
            report(audit, pairing, own);
}

void rule_unmatched_update(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct slot, slot, first->contract->slots) {
        if (type_is_signed(slot->type) || (is_sum(books, slot) && books_hold_limit(books, slot)))
            continue;

        g_autoptr(GPtrArray) pairings = learn_pairings(books, slot);
        FOR_EACH (const struct pairing, pairing, pairings)
            check_pairing(audit, pairing);
    }
}
