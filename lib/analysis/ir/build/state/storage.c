#include "analysis/ir/build/state/storage.h"

#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <stdint.h>
#include <string.h>

/* How many keys a place may have. */
enum { KEY_LIMIT = 16 };

static struct slot *slot_named(struct builder *builder, const struct slot *parent, const char *name,
                               const struct node *variable, const char *type)
{
    FOR_EACH (struct slot, slot, builder->contract->slots)
        if (slot->parent == parent && slot->variable == variable && g_str_equal(slot->key, name)) {
            slot->type = *slot->type ? slot->type : type; /* assembly gives none */
            return slot;
        }

    struct slot *slot = arena_alloc(builder->arena, sizeof *slot);
    slot->key = name;
    slot->name = name;
    if (parent)
        slot->name =
            arena_printf(builder->arena, "%s%s%s", parent->name, *name == '[' ? "" : ".", name);
    slot->type = type;
    slot->parent = parent;
    slot->root = parent ? parent->root : slot;
    slot->variable = variable;
    slot->reads = arena_list(builder->arena);
    slot->writes = arena_list(builder->arena);
    g_ptr_array_add(builder->contract->slots, slot);
    return slot;
}

static const struct value *place_in(struct builder *builder, const struct node *node,
                                    const struct slot *slot)
{
    struct value *place = value_new(builder, VALUE_PLACE, node, "", 0, NULL);

    place->slot = slot;
    return value_seal(place);
}

static const struct value *unknown_place(struct builder *builder, const struct node *node)
{
    struct slot *slot = slot_named(builder, NULL, "(unknown)", NULL, "");

    slot->is_unknown = true;
    return place_in(builder, node, slot);
}

bool is_place(const struct value *value)
{
    return value->kind == VALUE_PLACE || (value->kind == VALUE_PHI && value->slot);
}

const struct value *place_of_variable(struct builder *builder, const struct node *node,
                                      const struct node *variable)
{
    return place_in(builder, node,
                    slot_named(builder, NULL, variable->name, variable, variable->type));
}

static bool varies(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind != VALUE_CONSTANT &&
           (value->kind != VALUE_OPERATION || value_is(value, OP_MEMORY));
}

/* An element of a mapping lies at the hash of its key and the mapping's own position. */
static const struct value *element_at(struct builder *builder, const struct node *node,
                                      const struct value *position)
{
    const struct value *words =
        value_is(position, OP_KECCAK256) && position->count == 1 ? position->operands[0] : NULL;

    if (!words || !value_is(words, OP_MEMORY) || words->count < 2)
        return NULL;

    const struct value *const *last = words->operands + words->count - 2;
    bool key_is_first = last[1]->kind == VALUE_PLACE;
    const struct value *mapping = last[key_is_first];
    return mapping->kind == VALUE_PLACE && g_str_has_prefix(mapping->slot->type, "mapping")
               ? select_part(builder, node, mapping, NULL, last[!key_is_first])
               : NULL;
}

/* Transient storage has no mappings, so assembly makes its own, at the hashes of their keys. They
 * cannot be told apart, and are taken for one. */
static const struct value *transient_element_at(struct builder *builder, const struct node *node,
                                                const struct value *position, const char *space)
{
    const struct value *hash = value_plain(position);

    if (!value_is(hash, OP_KECCAK256) || !value_find(hash, varies, NULL))
        return NULL;

    struct slot *table = slot_named(builder, NULL, space, NULL, "");
    table->name = "transient";
    return select_part(builder, node, place_in(builder, node, table), NULL, hash);
}

/* A fixed hash, as in ERC-1967 or ERC-7201, is a variable of its own, but a small number may be any
 * declared one. */
const struct value *place_at(struct builder *builder, const struct node *node,
                             const struct value *position, const char *space)
{
    if (is_place(position))
        return position;

    const struct value *element = *space ? transient_element_at(builder, node, position, space)
                                         : element_at(builder, node, position);
    if (element)
        return element;

    bool is_small = value_is_at_most(value_plain(position), UINT32_MAX) && !*space;
    if (is_small || value_find(position, varies, NULL))
        return unknown_place(builder, node);

    const char *key =
        arena_printf(builder->arena, "%s%" G_GINT64_MODIFIER "x", space, position->loose_number);
    struct slot *slot = slot_named(builder, NULL, key, NULL, "");
    const struct node *named = node_within(position->node, NODE_VARIABLE);
    if (slot->name == key)
        slot->name = named ? named->name : node_text(position->node);
    return place_in(builder, node, slot);
}

static bool is_name_taken(const struct builder *builder, const char *name)
{
    FOR_EACH (const struct slot, slot, builder->contract->slots)
        if (g_str_equal(slot->name, name))
            return true;
    return false;
}

/* Its struct says more of a namespace than its hash does: "Books" for "struct Bank.Books storage
 * pointer", or "Bank.Books" if there are other books. One struct may lie at several positions, and
 * those keep their names. */
static void name_after_struct(struct builder *builder, struct slot *slot, const char *type)
{
    const char *start = type + strlen("struct ");
    const char *full = arena_text(builder->arena, start, strcspn(start, " "));
    const char *brief = strchr(full, '.') ? strchr(full, '.') + 1 : full;

    FOR_EACH (const struct slot, other, builder->contract->slots)
        if (!other->variable && !other->parent && !g_strcmp0(other->layout, type))
            return;
    slot->name = is_name_taken(builder, brief) ? full : brief;
}

/* Assembly may lay two structs over one position, so that a field has two names. */
const struct value *place_as(struct builder *builder, const struct node *node,
                             const struct value *position, const char *type)
{
    const struct value *place = place_at(builder, node, position, "");
    struct slot *slot = (struct slot *)place->slot;

    if (slot->is_unknown || !g_str_has_prefix(type, "struct "))
        return place;
    if (!slot->layout && !slot->variable && !slot->parent)
        name_after_struct(builder, slot, type);
    if (!slot->layout)
        slot->layout = !slot->parent && g_str_has_prefix(slot->type, "struct ") ? slot->type : type;
    builder->contract->overlays_storage |= !g_str_equal(slot->layout, type);
    return place;
}

/* A part of a place, or of a copy of one in memory. */
static const struct value *narrow(struct builder *builder, const struct node *node,
                                  const struct value *whole, const char *member,
                                  const struct value *key)
{
    const struct value *keys[KEY_LIMIT + 1];
    unsigned count = whole->count;

    if (whole->slot->is_unknown || !within_limit(builder, count < KEY_LIMIT))
        return whole->kind == VALUE_PLACE ? unknown_place(builder, node) : unknown(builder, node);
    memcpy(keys, whole->operands, count * sizeof(void *));
    if (key)
        keys[count++] = key;

    struct value *part = value_new(builder, whole->kind, node, "", count, keys);
    part->slot =
        slot_named(builder, whole->slot, key ? "[]" : member, whole->slot->variable, node->type);
    if (whole->kind == VALUE_STATE && part->step)
        part->step = whole->step;
    return value_seal(part);
}

/* A phi of other values, at the same join as `phi`. */
static const struct value *phi_beside(struct builder *builder, const struct node *node,
                                      const struct value *phi, const struct value *one,
                                      const struct value *other)
{
    struct value *value = value_new(builder, VALUE_PHI, node, "", OPERANDS(one, other));

    value->step = value->step ? phi->step : NULL;
    value->slot = is_place(one) ? one->slot : NULL;
    return value_seal(value);
}

static unsigned choice_depth(const struct value *place, unsigned depth)
{
    if (place->kind != VALUE_PHI || depth > CHOICE_LIMIT)
        return depth;

    unsigned one = choice_depth(place->operands[0], depth + 1);
    unsigned other = choice_depth(place->operands[1], depth + 1);
    return MAX(one, other);
}

static bool can_follow(struct builder *builder, const struct value *place)
{
    return within_limit(builder, choice_depth(place, 0) <= CHOICE_LIMIT);
}

/* The struct whose constructor made this tuple, or NULL. */
static const struct node *struct_of(const struct value *tuple)
{
    const struct node *declaration = tuple->node->left->declaration;

    return value_is(tuple, OP_TUPLE) && declaration && declaration->kind == NODE_STRUCT
               ? declaration
               : NULL;
}

const struct node *field_at(const struct node *structure, unsigned position)
{
    FOR_EACH (const struct node, field, structure->items)
        if (!g_str_has_prefix(field->type, "mapping") && position-- == 0)
            return field;
    return NULL;
}

/* A phi at a loop's head is not complete yet. */
static bool is_plain_choice(const struct value *value, unsigned depth)
{
    return value->kind == VALUE_PHI && depth < CHOICE_LIMIT && value->step &&
           value->step->kind == STEP_JOIN;
}

static const struct value *member_in_memory(struct builder *builder, const struct node *node,
                                            const struct value *whole, const char *member,
                                            unsigned depth)
{
    const struct value *found = NULL;

    for (; !found && value_is(whole, OP_WITH) && *whole->operands[1]->name;
         whole = whole->operands[0])
        if (g_str_equal(whole->operands[1]->name, member))
            found = whole->operands[2];
    for (unsigned i = 0; !found && struct_of(whole) && i < whole->count; i++)
        if (field_at(struct_of(whole), i) &&
            g_str_equal(field_at(struct_of(whole), i)->name, member))
            found = whole->operands[i];
    if (!found && whole->kind == VALUE_STATE)
        return narrow(builder, node, whole, member, NULL);
    if (!found && is_plain_choice(whole, depth)) {
        const struct value *one =
            member_in_memory(builder, node, whole->operands[0], member, depth + 1);
        const struct value *other =
            member_in_memory(builder, node, whole->operands[1], member, depth + 1);
        return one == other ? one : phi_beside(builder, node, whole, one, other);
    }
    /* Assembly may have changed memory unseen, so no branch must be cut on its contents. */
    if (found && found->kind != VALUE_CONSTANT)
        return found;
    return named_value(builder, VALUE_OPERATION, node, OP_MEMBER,
                       arena_printf(builder->arena, ".%s", member),
                       OPERANDS(found ? found : whole));
}

const struct value *select_part(struct builder *builder, const struct node *node,
                                const struct value *whole, const char *member,
                                const struct value *key)
{
    if (is_place(whole) && whole->kind == VALUE_PHI) {
        if (!can_follow(builder, whole))
            return unknown_place(builder, node);

        const struct value *one = select_part(builder, node, whole->operands[0], member, key);
        return phi_beside(builder, node, whole, one,
                          select_part(builder, node, whole->operands[1], member, key));
    }
    if (whole->kind == VALUE_PLACE || (whole->kind == VALUE_STATE && key))
        return narrow(builder, node, whole, member, key);
    return key ? operation(builder, node, OP_INDEX, OPERANDS(whole, key))
               : member_in_memory(builder, node, whole, member, 0);
}

const struct value *load(struct builder *builder, const struct node *node,
                         const struct value *place)
{
    if (!is_place(place))
        return contents(builder, place);
    if (!can_follow(builder, place))
        place = unknown_place(builder, node);
    if (place->kind == VALUE_PHI) {
        const struct value *one = load(builder, node, place->operands[0]);
        return phi_beside(builder, node, place, one, load(builder, node, place->operands[1]));
    }

    struct step *step = add_step(builder, STEP_READ, node, NULL);
    struct value *state = value_new(builder, VALUE_STATE, node, "", place->count, place->operands);
    state->slot = place->slot;
    step->place = place;
    return step->value = value_seal(state);
}

void store(struct builder *builder, const struct node *node, const struct value *place,
           const struct value *value)
{
    if (!is_place(place) || !can_follow(builder, place))
        place = unknown_place(builder, node);
    if (place->kind == VALUE_PHI) {
        struct path other = branch(builder, node, operation(builder, node, OP_MEMORY, 0, NULL));

        store(builder, node, place->operands[0], value);
        swap_path(builder, &other);
        store(builder, node, place->operands[1], value);
        rejoin(builder, node, &other);
    } else if (struct_of(value) && value->count) {
        for (unsigned i = 0; i < value->count && field_at(struct_of(value), i); i++) {
            const struct node *field = field_at(struct_of(value), i);
            store(builder, node, narrow(builder, field, place, field->name, NULL),
                  value->operands[i]);
        }
    } else {
        add_step(builder, STEP_WRITE, node, value)->place = place;
    }
}
