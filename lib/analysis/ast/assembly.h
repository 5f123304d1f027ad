/* Parses inline assembly into the nodes that the matching Solidity statements have. */
#pragma once

#include "analysis/ast/reader.h"

/* The block of a NODE_ASSEMBLY, parsed from the source, since compilers before 0.6 give no tree. It
 * is a NODE_UNKNOWN if it has the labels, jumps or stack operations of old compilers, which are not
 * Yul, or if it is nested too deep; that one has the trait IS_TOO_DEEP. */
struct node *read_assembly(struct syntax *syntax, const struct node *assembly);
