/* Values as a model writes them: 5, "1.5 ether", "2e6", "max", "0xff", "alice", or a list. */
#pragma once

#include "evm/abi.h"

/* A whole number of at most 256 bits. A negative one is given in two's complement. */
bool literal_number(const cJSON *literal, Word *number);

/* Tells the address that a name stands for, if any does. */
typedef bool address_book(const void *context, const char *name, Word *address);

/* Appends the ABI's encoding of the literal. False if it is not of that type, or is too large. */
bool literal_encode(GByteArray *out, const struct abi_type *type, const cJSON *literal,
                    address_book *look_up, const void *context);
