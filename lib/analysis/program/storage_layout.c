#include "analysis/program/storage_layout.h"

#include "analysis/ast/named_type.h"
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "sys/arena.h"
#include "sys/keccak.h"
#include "sys/list.h"

#include <stdlib.h>
#include <string.h>

enum { ADDRESS_BYTES = 20, INTERNAL_FUNCTION_BYTES = 8, EXTERNAL_FUNCTION_BYTES = 24 };

struct builder {
    const struct ast *ast;
    struct arena *arena;
    GHashTable *structs; /* a struct's node -> its type */
    GPtrArray *pending;  /* of struct pending */
};

/* The element of a mapping or a dynamic array. It may hold the struct that is being laid out, so it
 * waits until that has a size. */
struct pending {
    struct storage_type *container;
    const char *label;
    const struct node *user;
};

/* The first free byte. */
struct cursor {
    struct integer slot;
    unsigned offset;
};

static struct integer divide_up(struct integer dividend, double divisor)
{
    return integer_divide(integer_add(dividend, integer_of(divisor - 1)), integer_of(divisor));
}

static struct integer bytes_of_slots(struct integer slots)
{
    return integer_multiply(slots, integer_of(SLOT_BYTES));
}

static const struct storage_type *type_of(struct builder *builder, const char *label,
                                          const struct node *user);

static struct storage_item *place(struct builder *builder, struct cursor *cursor,
                                  const struct node *variable)
{
    g_autofree char *label = type_without_location(variable->type);
    struct storage_item *item = arena_alloc(builder->arena, sizeof *item);

    item->variable = variable;
    item->contract = node_within(variable, NODE_CONTRACT);
    item->type = type_of(builder, label, variable);

    double size = integer_to_double(item->type->size);
    if (cursor->offset && cursor->offset + size > SLOT_BYTES)
        *cursor = (struct cursor){integer_add(cursor->slot, integer_of(1))};
    item->slot = cursor->slot;
    item->offset = cursor->offset;
    if (size < SLOT_BYTES)
        cursor->offset += (unsigned)size;
    else
        cursor->slot = integer_add(cursor->slot, divide_up(item->type->size, SLOT_BYTES));
    return item;
}

static void lay_out_struct(struct builder *builder, struct storage_type *type)
{
    struct cursor cursor = {0};

    type->kind = STORAGE_STRUCT;
    g_hash_table_insert(builder->structs, (void *)type->declaration, type);
    FOR_EACH (const struct node, member, type->declaration->items)
        g_ptr_array_add(type->members, place(builder, &cursor, member));

    struct integer slots = integer_add(cursor.slot, integer_of(cursor.offset > 0));
    type->size = bytes_of_slots(integer_max(slots, integer_of(1)));
}

static void defer_element(struct builder *builder, struct storage_type *container,
                          const char *start, const char *end, const struct node *user)
{
    struct pending *pending = arena_alloc(builder->arena, sizeof *pending);

    *pending = (struct pending){container, arena_text(builder->arena, start, end - start), user};
    g_ptr_array_add(builder->pending, pending);
}

static void lay_out_array(struct builder *builder, struct storage_type *type,
                          const struct node *user)
{
    const char *bracket = strrchr(type->label, '[');
    g_autofree char *length = g_strndup(bracket + 1, strcspn(bracket + 1, "]"));
    g_autofree char *element = g_strndup(type->label, bracket - type->label);

    if (!integer_parse(length, 1, &type->length)) {
        type->kind = STORAGE_DYNAMIC_ARRAY;
        defer_element(builder, type, type->label, bracket, user);
        return;
    }
    type->kind = STORAGE_FIXED_ARRAY;
    type->element = type_of(builder, element, user);

    double size = integer_to_double(type->element->size);
    if (size > 0 && size < SLOT_BYTES)
        type->size = bytes_of_slots(divide_up(type->length, (int)(SLOT_BYTES / size)));
    else
        type->size = integer_multiply(type->length, type->element->size);
}

static void lay_out_mapping(struct builder *builder, struct storage_type *type,
                            const struct node *user)
{
    const char *start = type->label + strlen("mapping("), *arrow = strstr(start, " => ");
    g_autofree char *key = g_strndup(start, arrow - start);

    type->kind = STORAGE_MAPPING;
    type->key = type_of(builder, key, user);
    defer_element(builder, type, arrow + strlen(" => "), strrchr(arrow, ')'), user);
}

/* Its parameters and results may be functions too, so only the words outside them count. */
static bool is_external_function(const char *label)
{
    for (int depth = 0; *label; label++) {
        depth += (*label == '(') - (*label == ')');
        if (!depth && g_str_has_prefix(label, " external"))
            return true;
    }
    return false;
}

static unsigned value_bytes(const char *label)
{
    if (type_bits(label))
        return type_bits(label) / 8;
    if (type_fixed_bytes(label))
        return type_fixed_bytes(label);
    if (g_str_has_prefix(label, "function "))
        return is_external_function(label) ? EXTERNAL_FUNCTION_BYTES : INTERNAL_FUNCTION_BYTES;
    if (type_is_address(label))
        return ADDRESS_BYTES;
    if (g_regex_match_simple("^u?fixed\\d", label, 0, 0))
        return strtoul(strchr(label, 'd') + 1, NULL, 10) / 8;
    return g_str_equal(label, "bool") ? 1 : SLOT_BYTES;
}

static const struct node *declaration_of(const struct ast *ast, const char *label,
                                         const struct node *user)
{
    if (strpbrk(label, "[(") || type_bits(label) || type_is_address(label))
        return NULL;
    return type_named(ast, user, strchr(label, ' ') ? strchr(label, ' ') + 1 : label);
}

static const struct storage_type *type_of(struct builder *builder, const char *label,
                                          const struct node *user)
{
    const struct node *declaration = declaration_of(builder->ast, label, user);
    struct storage_type *type = g_hash_table_lookup(builder->structs, declaration);

    if (type)
        return type;
    type = arena_alloc(builder->arena, sizeof *type);
    type->label = arena_text(builder->arena, label, strlen(label));
    type->declaration = declaration;
    type->members = arena_list(builder->arena);
    type->size = integer_of(SLOT_BYTES);
    if (g_str_has_suffix(label, "]"))
        lay_out_array(builder, type, user);
    else if (g_str_has_prefix(label, "mapping("))
        lay_out_mapping(builder, type, user);
    else if (!declaration)
        type->size = integer_of(value_bytes(label));
    else if (declaration->kind == NODE_STRUCT)
        lay_out_struct(builder, type);
    else if (declaration->kind == NODE_ENUM)
        type->size = integer_of(declaration->items->len > 256 ? 2 : 1);
    else if ((type->element = type_of(builder, declaration->left->type, declaration)))
        type->size = type->element->size;
    return type;
}

/* keccak256(keccak256(id) - 1) & ~0xff */
static struct integer namespace_slot(const char *id)
{
    uint8_t inner[KECCAK_BYTES], outer[KECCAK_BYTES];
    g_autoptr(GString) digits = g_string_new("0x");
    struct integer slot;

    keccak256(id, inner);
    for (int i = KECCAK_BYTES - 1; i >= 0 && inner[i]-- == 0; i--)
        continue;
    keccak256_bytes(inner, sizeof inner, outer);
    outer[KECCAK_BYTES - 1] = 0;
    for (int i = 0; i < KECCAK_BYTES; i++)
        g_string_append_printf(digits, "%02x", outer[i]);
    integer_parse(digits->str, 1, &slot);
    return slot;
}

/* The constant after `layout at`. The compiler has computed it, unless it is long or has a name. */
static struct integer base_slot(const struct node *node)
{
    struct integer slot = {0};

    if (g_str_has_prefix(node->type, "int_const ") &&
        integer_parse(node->type + strlen("int_const "), 1, &slot))
        return slot;
    if (node->declaration)
        return base_slot(node->declaration->right);
    if (node->kind == NODE_CALL && node->items->len == 1) {
        const struct node *argument = node->items->pdata[0];

        if (!g_str_equal(node->left->name, "erc7201"))
            return base_slot(argument);
        return namespace_slot(
            (argument->declaration ? argument->declaration->right : argument)->name);
    }
    if (node->kind == NODE_TUPLE && node->items->len == 1)
        return base_slot(node->items->pdata[0]);
    if (node->kind == NODE_UNARY)
        return integer_subtract(integer_of(node->op == OP_BIT_NOT ? -1 : 0), base_slot(node->left));
    if (node->kind == NODE_BINARY)
        return integer_operate(node->op, base_slot(node->left), base_slot(node->right));
    return integer_parse(node->name, 1, &slot) ? slot : integer_of(0);
}

/* The id in the comments between `from` and a struct. Only solc 0.8.20 and later give them. */
static const char *namespace_of(struct builder *builder, const struct node *type, size_t from)
{
    g_autofree char *comments =
        g_strndup(type->source->text + from, type->start > from ? type->start - from : 0);
    g_auto(GStrv) parts = g_regex_split_simple(
        "@custom:storage-location\\s+erc7201:(\\S+?)(?=\\s|\\*/)", comments, G_REGEX_RAW, 0);

    return parts[0] && parts[1] ? arena_text(builder->arena, parts[1], strlen(parts[1])) : NULL;
}

static void add_namespaces(struct builder *builder, const struct node *contract, GPtrArray *items)
{
    size_t from = contract->start;

    FOR_EACH (const struct node, type, contract->items) {
        const char *id = type->kind == NODE_STRUCT ? namespace_of(builder, type, from) : NULL;

        from = type->end;
        if (!id)
            continue;

        struct cursor cursor = {namespace_slot(id)};
        FOR_EACH (const struct node, member, type->items) {
            struct storage_item *item = place(builder, &cursor, member);

            item->namespace = id;
            g_ptr_array_add(items, item);
        }
    }
}

static bool takes_storage(const struct node *item)
{
    return item->kind == NODE_VARIABLE &&
           !(item->traits & (IS_CONSTANT | IS_IMMUTABLE | IS_TRANSIENT));
}

struct storage_layout *storage_layout_new(const struct ast *ast, const struct node *contract)
{
    struct arena *arena = arena_new();
    struct storage_layout *layout = arena_alloc(arena, sizeof *layout);
    g_autoptr(GHashTable) structs = g_hash_table_new(NULL, NULL);
    struct builder builder = {ast, arena, structs, arena_list(arena)};
    struct cursor cursor = {base_slot(contract->left->left)};
    const GPtrArray *bases = contract->parameters;

    *layout = (struct storage_layout){arena_list(arena), arena};
    for (unsigned i = bases->len; i-- > 0;)
        FOR_EACH (const struct node, item, ((const struct node *)bases->pdata[i])->items)
            if (takes_storage(item))
                g_ptr_array_add(layout->items, place(&builder, &cursor, item));
    for (unsigned i = bases->len; i-- > 0;)
        add_namespaces(&builder, bases->pdata[i], layout->items);
    FOR_EACH (const struct pending, pending, builder.pending)
        pending->container->element = type_of(&builder, pending->label, pending->user);
    return layout;
}

void storage_layout_free(struct storage_layout *layout)
{
    if (layout)
        arena_free(layout->arena);
}

bool storage_item_is_gap(const struct storage_item *item)
{
    return item->type->kind == STORAGE_FIXED_ARRAY && name_has_word(item->variable->name, "gap");
}

char *storage_slot_text(struct integer slot)
{
    char text[sizeof "0x" + INTEGER_BITS / 4];

    if (slot.is_infinite || integer_compare_to(slot, 0x1p64) < 0)
        return integer_text(slot);
    gmp_snprintf(text, sizeof text, "0x%064Nx", slot.limbs, (mp_size_t)slot.size);
    return g_strdup(text);
}
