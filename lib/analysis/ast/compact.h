/* Reads the compact AST, which solc has written since 0.4.12. */
#pragma once

#include "analysis/ast/reader.h"

struct node *read_compact(struct syntax *syntax, const cJSON *json);
