/* Finds the pragmas, imports, contracts and functions of a source, without a compiler. */
#pragma once

#include "solidity/source.h"

/* Fills the source's empty lists from its text and lines. Broken code gives a partial outline. */
void outline_source(struct source *source);
