/* Questions about types, as solc spells them. */
#pragma once

#include <stdbool.h>

/* The width of an integer type, or 0 for any other. */
int type_bits(const char *type);

/* The N of bytesN, or 0 for any other type. */
unsigned type_fixed_bytes(const char *type);

bool type_is_signed(const char *type);

bool type_is_address(const char *type); /* contracts too */

/* A type without its data location. The caller frees it. */
char *type_without_location(const char *type);
