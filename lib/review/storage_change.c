#include "review/storage_change.h"

#include "analysis/ast/type.h"
#include "sys/list.h"

#include <string.h>

/* Structs may hold each other, so each pair is entered once. */
struct walk {
    GArray *changes;
    GHashTable *entered; /* an earlier struct's type -> the later one */
};

static struct integer first_byte(const struct storage_item *item)
{
    return integer_add(integer_multiply(item->slot, integer_of(SLOT_BYTES)),
                       integer_of(item->offset));
}

static struct integer end_byte(const struct storage_item *item)
{
    return integer_add(first_byte(item), item->type->size);
}

static bool start_together(const struct storage_item *one, const struct storage_item *other)
{
    return integer_compare(first_byte(one), first_byte(other)) == 0;
}

static bool overlap(const struct storage_item *one, const struct storage_item *other)
{
    return integer_compare(first_byte(one), end_byte(other)) < 0 &&
           integer_compare(first_byte(other), end_byte(one)) < 0;
}

static bool share_owner(const struct storage_item *one, const struct storage_item *other)
{
    return g_str_equal(one->variable->parent->name, other->variable->parent->name);
}

/* Bases may each have a private variable of one name, so the surest pairs are made first. */
static bool are_namesakes(const struct storage_item *one, const struct storage_item *other,
                          int round)
{
    if (!g_str_equal(one->variable->name, other->variable->name))
        return false;
    if (round == 0)
        return share_owner(one, other) && start_together(one, other);
    if (round == 1)
        return share_owner(one, other);
    return !storage_item_is_gap(one) && (round == 3 || start_together(one, other));
}

/* From each item of either list to its namesake in the other. */
static GHashTable *pair_items(const GPtrArray *earlier, const GPtrArray *later)
{
    GHashTable *twins = g_hash_table_new(NULL, NULL);

    for (int round = 0; round < 4; round++)
        FOR_EACH (struct storage_item, old, earlier)
            FOR_EACH (struct storage_item, new, later)
                if (are_namesakes(old, new, round) && !g_hash_table_contains(twins, old) &&
                    !g_hash_table_contains(twins, new)) {
                    g_hash_table_insert(twins, old, new);
                    g_hash_table_insert(twins, new, old);
                }
    return twins;
}

/* Names may be added at the end or changed, but none may get another number. */
static bool enum_is_kept(const struct node *earlier, const struct node *later)
{
    for (guint i = 0; i < earlier->items->len; i++)
        for (guint j = 0; j < later->items->len; j++)
            if (i != j && g_str_equal(((const struct node *)earlier->items->pdata[i])->name,
                                      ((const struct node *)later->items->pdata[j])->name))
                return false;
    return later->items->len >= earlier->items->len;
}

static const char *encoding_of(const struct storage_type *value)
{
    if (value->element)
        return encoding_of(value->element);
    if (value->declaration)
        return "uint8";
    if (type_is_address(value->label))
        return "address";
    return g_str_equal(value->label, "string") ? "bytes" : value->label;
}

static bool is_enum(const struct storage_type *type)
{
    return type->declaration && type->declaration->kind == NODE_ENUM;
}

static void compare_items(struct walk *walk, const GPtrArray *earlier, const GPtrArray *later,
                          const struct storage_item *holder);

/* A change within a struct is noted as its member's, and leaves the struct itself alike. */
static bool reads_alike(struct walk *walk, const struct storage_type *earlier,
                        const struct storage_type *later, const struct storage_item *holder)
{
    if (earlier->kind != later->kind)
        return false;
    switch (earlier->kind) {
    case STORAGE_VALUE:
        return is_enum(earlier) && is_enum(later)
                   ? enum_is_kept(earlier->declaration, later->declaration)
                   : g_str_equal(encoding_of(earlier), encoding_of(later));
    case STORAGE_STRUCT:
        if (g_hash_table_lookup(walk->entered, earlier) != later &&
            g_hash_table_insert(walk->entered, (void *)earlier, (void *)later))
            compare_items(walk, earlier->members, later->members, holder);
        return true;
    case STORAGE_MAPPING:
        return reads_alike(walk, earlier->key, later->key, holder) &&
               reads_alike(walk, earlier->element, later->element, holder);
    default:
        /* An element that grows moves all but the first. */
        return integer_compare(earlier->element->size, later->element->size) == 0 &&
               integer_compare(earlier->length, later->length) <= 0 &&
               reads_alike(walk, earlier->element, later->element, holder);
    }
}

static const struct storage_item *newcomer_over(const struct storage_item *old,
                                                const GPtrArray *later, GHashTable *twins)
{
    FOR_EACH (const struct storage_item, new, later)
        if (!g_hash_table_contains(twins, new) && !storage_item_is_gap(new) && overlap(old, new))
            return new;
    return NULL;
}

/* A gap may give slots to variables on either side of it, as long as they end where it did. */
static bool gap_shifts_the_rest(const struct storage_item *old, const struct storage_item *new,
                                const GPtrArray *later, GHashTable *twins)
{
    FOR_EACH (const struct storage_item, item, later) {
        const struct storage_item *twin = g_hash_table_lookup(twins, item);

        if (integer_compare(end_byte(item), end_byte(old)) == 0 && (item == new || !twin))
            return false;
        if (twin && start_together(twin, item) && g_strcmp0(item->namespace, old->namespace) == 0 &&
            integer_compare(first_byte(item), end_byte(old)) >= 0)
            return false;
    }
    return true;
}

/* Fills in `fault`, if there is one. */
static bool has_changed(struct walk *walk, struct storage_change *change)
{
    const struct storage_item *old = change->earlier, *new = change->later;

    if (!g_str_equal(old->variable->name, new->variable->name)) {
        change->fault = STORAGE_REPLACED;
        return !start_together(old, new) ||
               !reads_alike(walk, old->type, new->type, change->holder);
    }
    change->fault = start_together(old, new) ? STORAGE_RETYPED : STORAGE_MOVED;
    return change->fault == STORAGE_MOVED ||
           !reads_alike(walk, old->type, new->type, change->holder);
}

/* `known` counts the changes from before this run of adjacent slots. */
static void note_change(struct walk *walk, struct storage_change change, guint known)
{
    GArray *changes = walk->changes;

    if (changes->len == known || change.fault == STORAGE_RETYPED)
        g_array_append_val(changes, change);
    else if (change.fault == STORAGE_MOVED)
        g_array_index(changes, struct storage_change, changes->len - 1).followers++;
}

static bool ends_region(const GPtrArray *items, guint index)
{
    const struct storage_item *item = items->pdata[index];

    return index + 1 == items->len ||
           g_strcmp0(item->namespace,
                     ((const struct storage_item *)items->pdata[index + 1])->namespace) != 0;
}

static void compare_items(struct walk *walk, const GPtrArray *earlier, const GPtrArray *later,
                          const struct storage_item *holder)
{
    g_autoptr(GHashTable) twins = pair_items(earlier, later);
    guint known = walk->changes->len;

    for (guint i = 0; i < earlier->len; i++) {
        const struct storage_item *old = earlier->pdata[i];
        const struct storage_item *twin = g_hash_table_lookup(twins, old);
        const struct storage_item *newcomer = newcomer_over(old, later, twins);
        struct storage_change change = {.earlier = old, .later = twin, .intruder = newcomer};

        change.later = twin ? twin : newcomer;
        change.holder = holder ? holder : change.later;
        if (storage_item_is_gap(old)) {
            /* Nothing can be laid behind the end of a struct or a namespace. */
            bool has_rest = !ends_region(earlier, i) || !(holder || old->namespace);

            change.fault = STORAGE_GAP_RESIZED;
            if (twin && has_rest && gap_shifts_the_rest(old, twin, later, twins))
                note_change(walk, change, known);
        } else if (change.later && has_changed(walk, &change)) {
            note_change(walk, change, known);
        }
        if (ends_region(earlier, i))
            known = walk->changes->len;
    }
}

GArray *storage_changes(const struct storage_layout *earlier, const struct storage_layout *later)
{
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    struct walk walk = {g_array_new(false, false, sizeof(struct storage_change)), entered};

    compare_items(&walk, earlier->items, later->items, NULL);
    return walk.changes;
}
