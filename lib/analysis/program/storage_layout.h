/* Where a contract keeps its state, by the compiler's rules of packing, for any version of solc.
 *
 * The layout has the state variables, and then the members of each ERC-7201 namespace: a struct of
 * the contract or of a base that is annotated `@custom:storage-location erc7201:ID`. */
#pragma once

#include "analysis/ast/node.h"
#include "analysis/ir/integer.h"

enum { SLOT_BYTES = 32 };

enum storage_kind {
    STORAGE_VALUE, /* strings and `bytes` too */
    STORAGE_STRUCT,
    STORAGE_FIXED_ARRAY,
    STORAGE_DYNAMIC_ARRAY,
    STORAGE_MAPPING,
};

/* Types may form a cycle, through a mapping or a dynamic array. */
struct storage_type {
    enum storage_kind kind;
    const char *label;              /* as solc's storageLayout spells it: "struct Bank.Account[]" */
    struct integer size;            /* in bytes; whole slots for all but a value */
    const struct node *declaration; /* of a struct, an enum or a user-defined value type */
    const struct storage_type *key; /* of a mapping */
    const struct storage_type *element; /* of an array or a mapping; what a value type wraps */
    struct integer length;              /* of a fixed array */
    GPtrArray *members;                 /* of struct storage_item, from slot 0; never NULL */
};

struct storage_item {
    const struct node *variable;
    const struct node *contract; /* that declares it; NULL in a struct at file level */
    const struct storage_type *type;
    struct integer slot;
    unsigned offset;       /* in bytes, from the low end of the slot */
    const char *namespace; /* the ERC-7201 id, or NULL */
};

typedef struct storage_layout {
    GPtrArray *items; /* of struct storage_item */
    struct arena *arena;
} StorageLayout;

/* It points into the tree. Constants, immutables and transient variables are left out. */
struct storage_layout *storage_layout_new(const struct ast *ast, const struct node *contract);
void storage_layout_free(struct storage_layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StorageLayout, storage_layout_free)

/* Whether it only reserves slots for later versions, as `uint256[50] __gap` does. */
bool storage_item_is_gap(const struct storage_item *item);

/* In decimal, but a slot that comes from a hash in hexadecimal. The caller frees it. */
char *storage_slot_text(struct integer slot);
