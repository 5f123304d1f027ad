/* Parses inline assembly into the nodes of the like Solidity statements. The labels, jumps and
 * stack operations of old compilers are not Yul, and leave a block unknown. */
#pragma once

#include "analysis/ast/reader.h"

/* The block of a NODE_ASSEMBLY, parsed from the source: compilers before 0.6 give no tree. */
struct node *read_assembly(struct syntax *syntax, const struct node *assembly);
