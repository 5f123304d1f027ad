#include "analysis/ir/build/state/object.h"

#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

bool type_is_in_memory(const char *type)
{
    return g_str_has_suffix(type, " memory") && !g_str_has_prefix(type, "function ");
}

/* The type of a declaration does not say where it lies. */
bool variable_holds_object(const struct node *variable)
{
    const char *type = variable->type;

    return !(variable->traits & IS_POINTER) &&
           (type_is_in_memory(type) || g_str_has_prefix(type, "struct ") ||
            g_str_has_suffix(type, "]") || g_str_equal(type, "bytes") ||
            g_str_equal(type, "string"));
}

/* Without locations. A conversion makes one object both a string and bytes. */
static const char *bare_type(struct builder *builder, const char *type)
{
    g_autoptr(GString) bare = g_string_new(type);

    g_string_replace(bare, " memory", "", 0);
    g_string_replace(bare, "string", "bytes", 0);
    return arena_text(builder->arena, bare->str, bare->len);
}

const struct value **held_by(const struct path *path, const struct object *object)
{
    if (path->heap->len <= object->index)
        g_ptr_array_set_size(path->heap, (int)object->index + 1);
    return (const struct value **)&path->heap->pdata[object->index];
}

struct object *object_new(struct builder *builder, const char *type, const struct value *contents)
{
    struct object *object = arena_alloc(builder->arena, sizeof *object);
    struct value *reference = arena_alloc(builder->arena, sizeof *reference);

    *reference = (struct value){VALUE_UNKNOWN,
                                OP_NONE,
                                "",
                                type,
                                .node = contents->node,
                                .step = builder->entry->steps->pdata[0],
                                .object = object};
    reference->value_number = value_seal(reference)->loose_number;
    object->index = builder->objects->len;
    object->type = bare_type(builder, type);
    object->reference = reference;
    object->family = arena_alloc(builder->arena, sizeof *object->family);
    object->family->objects = arena_list(builder->arena);
    object->holders = arena_list(builder->arena);
    object->parts = arena_list(builder->arena);
    g_ptr_array_add(object->family->objects, object);
    g_ptr_array_add(builder->objects, object);
    *held_by(&builder->path, object) = contents;
    return object;
}

void unite(struct object *one, struct object *other)
{
    bool is_larger = one->family->objects->len >= other->family->objects->len;
    struct family *kept = (is_larger ? one : other)->family;
    const struct family *joining = (is_larger ? other : one)->family;

    if (kept == joining)
        return;
    kept->is_tangled |= joining->is_tangled;
    FOR_EACH (struct object, object, joining->objects) {
        object->family = kept;
        g_ptr_array_add(kept->objects, object);
    }
}

const struct value *reference_to(struct builder *builder, const struct node *node,
                                 const struct value *value)
{
    if (value->object)
        return value;

    struct object *object = object_new(builder, node->type, load(builder, node, value));
    object->is_new = true;
    return object->reference;
}

bool holds_reference(const struct value *value)
{
    for (unsigned i = 0; value_is(value, OP_TUPLE) && i < value->count; i++)
        if (value->operands[i]->object)
            return true;
    return value->object != NULL;
}

const struct value *contents(struct builder *builder, const struct value *value)
{
    if (value->object) {
        const struct value *held = *held_by(&builder->path, value->object);
        return held ? held : unknown(builder, value->node);
    }
    if (!holds_reference(value))
        return value;

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (unsigned i = 0; i < value->count; i++)
        g_ptr_array_add(parts, (void *)contents(builder, value->operands[i]));
    return operation_on(builder, value->node, OP_TUPLE, parts);
}

static bool keys_are_same(const struct value *one, const struct value *other)
{
    return one == other || (one->kind == VALUE_CONSTANT && other->kind == VALUE_CONSTANT &&
                            one->loose_number == other->loose_number);
}

static bool keys_differ(const struct value *one, const struct value *other)
{
    return one->kind == VALUE_CONSTANT && other->kind == VALUE_CONSTANT &&
           one->loose_number != other->loose_number;
}

static void link_objects(struct builder *builder, struct object *whole, const struct value *key,
                         struct object *part)
{
    struct link *link = arena_alloc(builder->arena, sizeof *link);

    *link = (struct link){whole, part, key, builder->path.last};
    g_ptr_array_add(whole->parts, link);
    g_ptr_array_add(part->holders, link);
    unite(whole, part);
}

static bool is_sure(const struct builder *builder, const struct link *link)
{
    return link->since && step_dominates(link->since, builder->path.last);
}

void doubt_links(struct object *whole, const struct value *key)
{
    FOR_EACH (struct link, link, whole->parts)
        if (!key || !keys_differ(link->key, key))
            link->since = NULL;
}

static const struct value *part_at(struct builder *builder, const struct node *node,
                                   const struct value *whole, const struct value *key)
{
    return select_part(builder, node, whole, value_is_string(key) ? key->name : NULL,
                       value_is_string(key) ? NULL : key);
}

const struct value *read_part(struct builder *builder, const struct node *node,
                              const struct value *reference, const struct value *key)
{
    if (!type_is_in_memory(node->type))
        return part_at(builder, node, contents(builder, reference), key);
    FOR_EACH (const struct link, link, reference->object->parts)
        if (keys_are_same(link->key, key) && is_sure(builder, link))
            return link->part->reference;

    struct object *part =
        object_new(builder, node->type, part_at(builder, node, contents(builder, reference), key));
    part->key = key;
    link_objects(builder, reference->object, key, part);
    return part->reference;
}

static bool may_be_one(const struct object *one, const struct object *other)
{
    const struct object *later = one->index > other->index ? one : other;

    if (one == other || !g_str_equal(one->type, other->type))
        return false;
    if (one->family->is_tangled)
        return !(one->is_new && other->is_new);
    return !later->is_new && !(one->key && other->key && keys_differ(one->key, other->key));
}

struct change {
    const struct node *node;
    const struct value *key, *value;
    bool is_sure;
    bool replaces; /* the part is another object now, rather than one with new contents */
};

static const struct value *changed(struct builder *builder, const struct object *object,
                                   const struct value *whole, struct change change)
{
    const struct value *value = change.value;
    const struct node *node = change.node;

    if (value_is_string(change.key) && !change.is_sure)
        value = operation(builder, node, OP_EITHER,
                          OPERANDS(part_at(builder, node, whole, change.key), value));

    struct value *with =
        value_is_string(change.key)
            ? operation_new(builder, node, OP_WITH, OPERANDS(whole, change.key, value))
            : operation_new(builder, node, OP_WITH,
                            OPERANDS(whole, string_constant(builder, node, ""), value, change.key));
    with->type = object->reference->type;
    return value_seal(with);
}

static void spread(struct builder *builder, struct object *object, struct change change);

/* One write changes each object once. A second way to an object is followed no further. */
static void apply(struct builder *builder, struct object *object, struct change change)
{
    const struct value *held = *held_by(&builder->path, object);
    bool is_revisited = object->round == builder->round;

    if (!held || (is_revisited && keys_are_same(object->last_key, change.key)))
        return;
    object->round = builder->round;
    object->last_key = change.key;
    held = changed(builder, object, held, change);
    *held_by(&builder->path, object) = held;
    builder->effort++;
    if (change.replaces)
        doubt_links(object, change.key);
    if (is_revisited) {
        builder->entry->is_blurred |= object->holders->len > 0;
        return;
    }
    FOR_EACH (const struct link, link, object->holders)
        spread(builder, link->whole,
               (struct change){value_is_string(link->key) ? link->key->node : change.node,
                               link->key, held, is_sure(builder, link)});
}

static void spread(struct builder *builder, struct object *object, struct change change)
{
    bool has_spread =
        object->round == builder->round && keys_are_same(object->last_key, change.key);

    apply(builder, object, change);
    change.is_sure = false;
    FOR_EACH (struct object, other, object->family->objects)
        if (!has_spread && may_be_one(object, other))
            apply(builder, other, change);
}

void adopt_part(struct builder *builder, const struct value *reference, const struct value *key,
                const struct value *part)
{
    link_objects(builder, reference->object, key, part->object);
    part->object->family->is_tangled = true;
}

void write_part(struct builder *builder, const struct node *node, const struct value *reference,
                const struct value *key, const struct value *value)
{
    builder->round++;
    spread(builder, reference->object,
           (struct change){node, key, load(builder, node, value), true, true});
    if (value->object)
        adopt_part(builder, reference, key, value);
}

void blur(struct builder *builder, const struct node *node, const struct family *family,
          const struct value *cause)
{
    builder->entry->is_blurred = true;
    FOR_EACH (struct object, object, family->objects) {
        const struct value *held = *held_by(&builder->path, object);

        doubt_links(object, NULL);
        if (held)
            *held_by(&builder->path, object) =
                operation(builder, node, OP_MEMORY, OPERANDS(held, cause));
    }
}

void blur_object(struct builder *builder, const struct node *node, const struct value *value,
                 const struct value *cause)
{
    if (value->object)
        blur(builder, node, value->object->family, cause);
}

const struct value *phi_of_references(struct builder *builder, const struct value *here,
                                      struct path *other, const struct value *there)
{
    const struct value *one = contents(builder, here);

    swap_path(builder, other);
    const struct value *two = contents(builder, there);
    swap_path(builder, other);

    struct object *object =
        object_new(builder, (here->object ? here : there)->type, phi_of(builder, one, two));
    if (here->object)
        unite(object, here->object);
    if (there->object)
        unite(object, there->object);
    return object->reference;
}
