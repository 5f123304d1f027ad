/* The contract ABI: its types, and the encoding of values. */
#pragma once

#include "evm/evm.h"
#include "stream/json.h"
#include "sys/arena.h"

enum { SELECTOR_BYTES = 4 };

enum abi_kind {
    ABI_UINT,
    ABI_INT,
    ABI_ADDRESS,
    ABI_BOOL,
    ABI_FIXED_BYTES,
    ABI_BYTES,
    ABI_STRING,
    ABI_ARRAY,
    ABI_TUPLE,
};

struct abi_type {
    enum abi_kind kind;
    const char *name;     /* of the parameter or member; an array's element has the array's */
    const char *spelling; /* as in a signature: "(address,uint256)[]" */
    const char *declared; /* as in the source: "contract IVault", "struct Pool.Key" */
    unsigned bits;        /* of a type that is one word */
    unsigned length;      /* of an array; 0 if it is dynamic */
    unsigned choices;     /* of an enum, if the caller has filled it in; else 0 */
    size_t leaves;        /* in a value whose dynamic arrays have two elements each */
    bool is_dynamic;
    size_t words; /* that it takes in place; for a dynamic type, that is its offset */
    const struct abi_type *element;
    GPtrArray *members; /* of struct abi_type */
    int meaning;        /* for the caller to fill and use */
};

/* The tuple for the "inputs" or "outputs" of solc's ABI. NULL if it has a type that cannot be made
 * up, such as a function, or has more than 1024 leaves. */
struct abi_type *abi_tuple(struct arena *arena, const cJSON *parameters);

/* Where an encoder gets its values, in the order of the source. */
struct abi_source {
    Word (*word)(void *context, const struct abi_type *type);
    unsigned (*length)(void *context, const struct abi_type *array);
    void (*bytes)(void *context, const struct abi_type *type, GByteArray *content);
    void *context;
};

void abi_encode(GByteArray *out, const struct abi_type *type, const struct abi_source *source);

/* The nearest value that the type can hold, as the ABI pads it. */
Word abi_fit(const struct abi_type *type, Word word);

/* A value within an encoding that abi_encode made. */
struct abi_value {
    const struct abi_type *type;
    const uint8_t *at;
};

/* The members of a tuple, the elements of an array, or the bytes of a string. */
unsigned abi_count(struct abi_value value);
struct abi_value abi_part(struct abi_value value, unsigned index);
struct bytes abi_content(struct abi_value value);

/* Puts up to `limit` of the values that are neither tuple nor array in `leaves`, and counts them.
 */
unsigned abi_leaves(struct abi_value value, struct abi_value *leaves, unsigned limit);

uint32_t abi_selector_of(const char *signature);

/* The selector that calldata or an error begins with; 0 if it is too short. */
uint32_t abi_selector_in(struct bytes data);
