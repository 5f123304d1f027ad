#include "analysis/ir/build/state/pointer.h"

#include "analysis/ir/build/state/object.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

struct pointer {
    const struct value *address;
    struct object *object; /* NULL for the start of free memory */
    unsigned objects_before;
};

static const struct value *note_pointer(struct builder *builder, const struct value *address,
                                        struct object *object)
{
    struct pointer *pointer = arena_alloc(builder->arena, sizeof *pointer);

    *pointer = (struct pointer){address, object, builder->objects->len};
    g_ptr_array_add(builder->pointers, pointer);
    return address;
}

/* An address stands for the contents, unless they would fold into a sum like a number. */
const struct value *address_of(struct builder *builder, const struct node *node,
                               const struct value *reference)
{
    const struct value *held = contents(builder, reference);

    if (held->kind == VALUE_CONSTANT)
        held = operation(builder, node, OP_MEMORY, OPERANDS(held));
    return note_pointer(builder, held, reference->object);
}

const struct value *free_memory(struct builder *builder, const struct node *node)
{
    return note_pointer(builder, operation(builder, node, OP_MEMORY, 0, NULL), NULL);
}

static bool gather(const struct value *value, const void *parts)
{
    g_hash_table_add((GHashTable *)parts, (void *)value);
    return false;
}

static GHashTable *parts_of(const struct value *address)
{
    GHashTable *parts = g_hash_table_new(NULL, NULL);

    value_find(address, gather, parts);
    return parts;
}

/* To add a huge number is to go back. */
static bool is_offset(const struct value *value)
{
    return value_is_at_most(value, G_MAXUINT32);
}

static const struct value *without_offsets(const struct value *address)
{
    while (value_is(address, OP_ADD) &&
           (is_offset(address->operands[0]) || is_offset(address->operands[1])))
        address = address->operands[is_offset(address->operands[0])];
    return address;
}

/* Whether it lies a fixed way into memory that was free, and that no object has taken since. */
static bool is_free(const struct builder *builder, const struct value *address)
{
    const struct value *base = without_offsets(address);

    FOR_EACH (const struct pointer, pointer, builder->pointers)
        if (pointer->address == base && !pointer->object)
            return pointer->objects_before == builder->objects->len;
    return false;
}

static bool is_scratch(const struct value *address, const struct value *size)
{
    return address->integer && size->integer &&
           integer_compare_to(integer_add(*address->integer, *size->integer), FIRST_OBJECT) <= 0;
}

void overwrite(struct builder *builder, const struct node *node, const struct value *address,
               const struct value *size, const struct value *value)
{
    /* To move the free pointer back lets new objects lie over old ones. */
    if (value_is_number(address, FREE_POINTER) && !is_free(builder, value))
        builder->entry->is_blurred |= value->kind == VALUE_CONSTANT || builder->objects->len;
    if (value_is_number(size, 0) || is_scratch(address, size) || is_free(builder, address))
        return;

    g_autoptr(GHashTable) parts = parts_of(address);
    g_autoptr(GHashTable) blurred = g_hash_table_new(NULL, NULL);
    bool is_placed = false;
    FOR_EACH (const struct pointer, pointer, builder->pointers) {
        if (!g_hash_table_contains(parts, pointer->address))
            continue;
        is_placed = true;
        if (pointer->object && g_hash_table_add(blurred, pointer->object->family))
            blur(builder, node, pointer->object->family, value);
    }
    FOR_EACH (const struct object, object, builder->objects)
        if (!is_placed && g_hash_table_add(blurred, object->family))
            blur(builder, node, object->family, value);
    builder->entry->is_blurred |= builder->objects->len > 0;
}

const struct value *object_at(struct builder *builder, const struct node *variable,
                              const struct value *address)
{
    g_autoptr(GHashTable) parts = parts_of(address);
    struct object *object = object_new(builder, variable->type, address);

    FOR_EACH (const struct pointer, pointer, builder->pointers)
        if (pointer->object && g_hash_table_contains(parts, pointer->address))
            unite(object, pointer->object);
    object->family->is_tangled = builder->entry->is_blurred = true;
    return object->reference;
}
