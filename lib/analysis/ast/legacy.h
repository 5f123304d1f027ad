/* Reads the legacy AST, the only one up to solc 0.4.11. Its children are a bare list without the
 * absent ones, so the source text must sometimes tell which is which. */
#pragma once

#include "analysis/ast/reader.h"

struct node *read_legacy(struct syntax *syntax, const cJSON *json);
