/* A number that the contract takes from or relies on, but that nothing adds to or sets. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/books/sight.h"
#include "analysis/security/books/unbooked.h"

#include <string.h>

enum { QUOTED = 4 };

/* Why a step looks like the place of the missing credit, from the weakest sign to the surest. */
enum sign { SAME_KEYS, IDLE_AMOUNT, SAME_STATE, SAME_RECORD, LONE_MOVEMENT, INVERSE };

/* A search for the places where the credit belongs. */
struct search {
    const struct books *books;
    const struct slot *slot;
    struct place {
        const struct step *step;
        enum sign sign;
    } places[QUOTED]; /* the likeliest first, and one in each function */
    unsigned count;
};

/* Whether a write of a whole struct changes the member by no more than its movements tell. */
static bool leaves_as_it_was(const struct step *write, const struct slot *member)
{
    const struct value *copy = write->value;

    while (value_is(copy, OP_WITH) && member->parent == write->place->slot)
        copy = copy->operands[0];
    return value_is_number(copy, 0) ||
           (copy->kind == VALUE_STATE && copy->slot == write->place->slot);
}

static bool is_never_raised(const struct books *books, const struct slot *slot)
{
    FOR_EACH (const struct movement, movement, books_of_slot(books, slot))
        if (movement->direction == RISES && !value_is_number(movement->amount, 0))
            return false;
    FOR_EACH (const struct step, write, slot->writes)
        if (write->place->slot != slot && !leaves_as_it_was(write, slot))
            return false;
    return true;
}

static const struct movement *first_debit(const struct books *books, const struct slot *slot)
{
    FOR_EACH (const struct movement, debit, books_of_slot(books, slot))
        if (debit->amount && !debit->settles && step_is_routine(debit->step))
            return debit;
    return NULL;
}

/* A function that changes state comes before a view. */
static const struct step *first_use(const struct slot *slot)
{
    const struct step *use = NULL;

    FOR_EACH (const struct step, read, slot->reads) {
        const struct value *state = entry_relies_on_slot(read->entry, slot);

        if (state && state->slot == slot && !read->once && step_site(read)->source->audited &&
            (!use || use->entry->function->traits & IS_VIEW))
            use = state->step;
    }
    return use;
}

/* An event makes no value live, but those who listen rely on it. */
static const struct step *first_telling(const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads)
        FOR_EACH_STEP (event, STEP_EMIT, read->entry)
            if (value_reading(event->value, slot) && step_is_routine(event))
                return event;
    return NULL;
}

/* The type of the outermost mapping that the slot lies in, or NULL. */
static const char *mapping_around(const struct slot *slot)
{
    const char *type = NULL;

    for (; slot; slot = slot->parent)
        if (g_str_has_prefix(slot->type, "mapping"))
            type = slot->type;
    return type;
}

static void note(struct search *search, enum sign sign, const struct step *step)
{
    const struct node *function = node_callable(step_site(step));
    unsigned at = 0;

    if (!function || function->traits & IS_VIEW || !function->source->audited)
        return;
    while (at < search->count && node_callable(step_site(search->places[at].step)) != function)
        at++;
    if (at == search->count && at < QUOTED)
        search->count++;
    else if (search->places[at = MIN(at, QUOTED - 1)].sign >= sign)
        return;
    for (; at > 0 && search->places[at - 1].sign < sign; at--)
        search->places[at] = search->places[at - 1];
    search->places[at] = (struct place){step, sign};
}

static bool are_of_one_account(const struct movement *one, const struct movement *other)
{
    return one->slot == other->slot && (one->slot || funds_are_alike(one, other));
}

/* Whether it undoes something that goes with a debit, as a deposit does a withdrawal's payment. */
static bool is_inverse(const struct search *search, const struct movement *movement)
{
    FOR_EACH (const struct movement, debit, books_of_slot(search->books, search->slot))
        FOR_EACH (const struct movement, other, books_of_entry(search->books, debit->step->entry))
            if (other != debit && are_of_one_account(other, movement) &&
                movements_sign(other, movement) < 0 && movements_match(debit, other))
                return true;
    return false;
}

static bool have_same_key_type(const struct slot *one, const struct slot *other)
{
    const char *first = mapping_around(one), *second = mapping_around(other);

    return first && second && strncmp(first, second, strcspn(first, " ") + 1) == 0;
}

static bool is_written_with_debit(const struct search *search, const struct step *write)
{
    FOR_EACH (const struct movement, debit, books_of_slot(search->books, search->slot))
        if (write->place->count && write_beside(debit->step, write->place->slot))
            return true;
    return false;
}

/* An entry that takes from the slot may accrue to it first, but is not its inverse. */
static void survey(struct search *search, const struct entry *entry, bool only_idle)
{
    g_autoptr(GPtrArray) idle = steps_with_idle_amount(entry);

    FOR_EACH (const struct step, step, idle)
        note(search, IDLE_AMOUNT, step);
    if (only_idle)
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (is_written_with_debit(search, write))
            note(search, SAME_STATE, write);
    FOR_EACH (const struct movement, movement, books_of_entry(search->books, entry)) {
        if (!movement->amount)
            continue;
        if (is_inverse(search, movement))
            note(search, INVERSE, movement->step);
        else if (movement->direction == (movement->slot ? FALLS : RISES) &&
                 !movement->amount->integer && movement_is_alone(search->books, movement))
            note(search, LONE_MOVEMENT, movement->step);
        else if (movement->slot && movement->slot->root == search->slot->root)
            note(search, SAME_RECORD, movement->step);
        else if (movement->slot && !movement->replaces &&
                 have_same_key_type(movement->slot, search->slot))
            note(search, SAME_KEYS, movement->step);
    }
}

static bool debits(const struct books *books, const struct entry *entry, const struct slot *slot)
{
    FOR_EACH (const struct movement, movement, books_of_entry(books, entry))
        if (movement->slot == slot)
            return true;
    return false;
}

/* With no such place, the code is a sketch, or an earlier version behind a proxy filled the slot.
 */
static struct search find_likely_places(const struct books *books, const struct contract *contract,
                                        const struct slot *slot)
{
    struct search search = {books, slot};

    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry->kind != ENTRY_CONSTRUCTOR && !(entry->function->traits & IS_VIEW))
            survey(&search, entry, debits(books, entry, slot));
    return search;
}

static void quote_places(cJSON *finding, const struct search *search)
{
    static const char *const reasons[] = {
        [SAME_STATE] = "sets what the debit's function changes too",
        [SAME_KEYS] = "books an amount under such keys",
        [SAME_RECORD] = "keeps another part of that record",
        [IDLE_AMOUNT] = "has an amount that is booked nowhere",
        [LONE_MOVEMENT] = "moves an amount with no counterpart",
        [INVERSE] = "does the opposite of the debit",
    };

    for (const struct place *place = search->places; place < search->places + search->count;
         place++)
        audit_evidence(finding, place->step, "`%s` %s, and may be where the update is missing",
                       step_text(place->step), reasons[place->sign]);
}

static void check_slot(struct audit *audit, const struct books *books,
                       const struct contract *contract, const struct slot *slot)
{
    const struct movement *debit = first_debit(books, slot);
    const struct step *use = debit ? debit->step : first_use(slot);

    if (!use)
        use = first_telling(slot);

    /* A setting that is left at zero may be meant to, but an account is there to be filled. */
    if (!use || (!debit && !mapping_around(slot)) ||
        sight_of_writers(contract, slot) < (debit ? SIGHT_HEIRS : SIGHT_FULL))
        return;

    struct search search = find_likely_places(books, contract, slot);
    if (!search.count)
        return;

    /* No one use is at fault, so the variable stands for them all. */
    cJSON *finding =
        audit_report(audit, "uncredited-sum", use, slot_declaration(slot),
                     "%s %s `%s`, but nothing in %s adds to it or sets it.", use->entry->name,
                     debit ? "takes from" : "relies on", slot->name, contract->name);
    audit_evidence(finding, use, "`%s` always finds zero", step_text(use));
    quote_places(finding, &search);
}

static bool maps_to_number(const struct node *variable)
{
    const char *last = strrchr(variable->type, ' ');

    return g_str_has_prefix(variable->type, "mapping") && g_str_has_prefix(last, " uint") &&
           !strchr(last, '[');
}

/* A variable that no code touches has no slot. */
static void check_getter(struct audit *audit, const struct books *books, const struct entry *first,
                         const struct node *variable)
{
    const struct contract *contract = first->contract;
    struct slot unused = {.type = variable->type, .root = &unused, .variable = variable};

    FOR_EACH (const struct slot, slot, contract->slots)
        if (slot->variable == variable)
            return;
    if (sight_of_writers(contract, &unused) != SIGHT_FULL)
        return;

    struct search search = find_likely_places(books, contract, &unused);
    if (!search.count)
        return;

    cJSON *finding = audit_report(audit, "empty-ledger", first->steps->pdata[0], variable,
                                  "`%s` is a public ledger, but nothing in %s writes it.",
                                  variable->name, contract->name);
    audit_evidence_at(finding, variable, "its getter tells zero to all who rely on it");
    quote_places(finding, &search);
}

void rule_uncredited_sum(struct audit *audit, const struct entry *first)
{
    g_autoptr(Books) books = books_open_at(first);

    if (!books)
        return;
    FOR_EACH (const struct slot, slot, first->contract->slots)
        if (type_bits(slot->type) && !slot_is_length(slot) && is_never_raised(books, slot) &&
            !(type_is_signed(slot->type) && slot->writes->len))
            check_slot(audit, books, first->contract, slot);
    FOR_EACH (const struct node, base, first->contract->node->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (item->kind == NODE_VARIABLE && item->traits & IS_EXPOSED && maps_to_number(item))
                check_getter(audit, books, first, item);
}
