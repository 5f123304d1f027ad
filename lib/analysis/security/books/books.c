#include "analysis/security/books/books.h"

#include "analysis/dataflow/formula.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"

struct books {
    GHashTable *by_entry, *by_slot; /* lists of struct movement */
    GPtrArray *none;
};

static GHashTable *table_of_lists(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
}

struct books *books_open_at(const struct entry *entry)
{
    if (!entry_is_first(entry))
        return NULL;

    struct books *books = g_new(struct books, 1);
    *books = (struct books){table_of_lists(), table_of_lists(), g_ptr_array_new()};
    FOR_EACH (const struct entry, each, entry->contract->entries) {
        GPtrArray *movements = entry_movements(each);

        g_hash_table_insert(books->by_entry, (void *)each, movements);
        FOR_EACH (struct movement, movement, movements) {
            if (!g_hash_table_contains(books->by_slot, movement->slot))
                g_hash_table_insert(books->by_slot, (void *)movement->slot, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(books->by_slot, movement->slot), movement);
        }
    }
    return books;
}

void books_close(struct books *books)
{
    g_hash_table_unref(books->by_entry);
    g_hash_table_unref(books->by_slot);
    g_ptr_array_unref(books->none);
    g_free(books);
}

const GPtrArray *books_of_entry(const struct books *books, const struct entry *entry)
{
    return g_hash_table_lookup(books->by_entry, entry);
}

const GPtrArray *books_of_slot(const struct books *books, const struct slot *slot)
{
    const GPtrArray *movements = g_hash_table_lookup(books->by_slot, slot);

    return movements ? movements : books->none;
}

const struct movement *books_moving(const struct books *books, const struct slot *slot,
                                    enum direction direction)
{
    FOR_EACH (const struct movement, movement, books_of_slot(books, slot))
        if (movement->direction == direction && !movement->replaces && !movement->settles)
            return movement;
    return NULL;
}

const struct movement *books_match(const struct books *books, const struct movement *own,
                                   const struct slot *slot)
{
    FOR_EACH (const struct movement, other, books_of_entry(books, own->step->entry))
        if (other != own && other->slot == slot && movements_match(own, other))
            return other;
    return NULL;
}

/* One account raises it for another, and that other spends it. */
static bool is_allowance(const struct books *books, const struct slot *slot)
{
    bool is_granted = false, is_spent = false;

    FOR_EACH (const struct movement, movement, books_of_slot(books, slot)) {
        const struct value *place = movement->place;

        if (place->count < 2 ||
            value_is_caller(place->operands[0]) == value_is_caller(place->operands[1]))
            continue;
        is_granted |= movement->direction == RISES && value_is_caller(place->operands[0]);
        is_spent |= movement->direction == FALLS && value_is_caller(place->operands[1]);
    }
    return is_granted && is_spent;
}

bool books_hold_limit(const struct books *books, const struct slot *slot)
{
    if (slot && is_allowance(books, slot))
        return true;
    FOR_EACH (const struct movement, set, books_of_slot(books, slot)) {
        if (!set->replaces || set->amount->integer || set->step->once ||
            set->step->entry->kind == ENTRY_CONSTRUCTOR || set->amount->taint != FROM_ARGUMENT)
            continue;

        bool is_alone = true;
        FOR_EACH (const struct movement, other, books_of_entry(books, set->step->entry))
            is_alone &= other->slot == slot || other->replaces || !movements_match(set, other);
        if (is_alone)
            return true;
    }
    return false;
}

static bool lies_within(const struct contract *contract, const struct slot *part,
                        const struct slot *whole)
{
    for (whole = slot_as_account(contract, whole); part; part = part->parent)
        if (slot_as_account(contract, part) == whole)
            return true;
    return false;
}

const struct step *write_beside(const struct step *step, const struct slot *slot)
{
    const struct contract *contract = step->entry->contract;

    FOR_EACH_STEP (write, STEP_WRITE, step->entry) {
        const struct slot *written = write->place->slot;

        if ((lies_within(contract, slot, written) || lies_within(contract, written, slot)) &&
            steps_share_path(write, step))
            return write;
    }
    return NULL;
}

/* Assembly that computes a position keeps books of its own there. */
static bool hides_writes(const struct step *step)
{
    if (step->call)
        return step->call->kind == CALL_DELEGATE ||
               (!step->call->is_view && value_is(value_plain(step->call->receiver), OP_THIS));
    return step->kind == STEP_WRITE && step->place->slot->is_unknown && !step->in_assembly;
}

/* An internal function that nothing runs is dead in a contract that can be deployed. */
static bool is_offered(const struct entry *entry)
{
    return entry->kind != ENTRY_INTERNAL ||
           ((entry->function->traits & IS_EXPOSED || !helper_has_callers(entry)) &&
            entry->contract->node->traits & (IS_ABSTRACT | IS_LIBRARY));
}

bool step_is_in_sight(const struct step *step)
{
    const struct entry *entry = step->entry;

    if (!is_offered(entry) || !entry->end || entry->is_opaque || entry->is_cut)
        return false;
    FOR_EACH (const struct step, other, entry->steps)
        if (hides_writes(other) && steps_share_path(other, step))
            return false;
    return true;
}

bool step_is_routine(const struct step *step)
{
    return !step->once && step->entry->kind != ENTRY_CONSTRUCTOR && step_is_in_sight(step);
}
