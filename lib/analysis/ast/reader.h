/* What the readers of the compact AST, the legacy AST and inline assembly have in common. */
#pragma once

#include "analysis/ast/node.h"
#include "stream/json.h"
#include "sys/list.h"

struct syntax {
    struct ast *ast;
    const struct source *source; /* the file being read */
    struct node *empty;
    GPtrArray *no_nodes;
    GHashTable *by_id;      /* the compiler's id -> struct node */
    GHashTable *references; /* struct node -> the id of its declaration */
    GHashTable *bases;      /* a contract's node -> the JSON array of the ids of its bases */
};

/* A node of the file being read, with empty strings, lists and children. */
struct node *node_new(struct syntax *syntax, enum node_kind kind, size_t start, size_t end);

/* A node for a JSON object that has `id` and `src`. */
struct node *node_from_json(struct syntax *syntax, enum node_kind kind, const cJSON *json);

/* Empty lists are all one object, so a list gets its own memory with its first item. */
void node_append(struct syntax *syntax, GPtrArray **list, void *item);

/* A copy that lives as long as the AST. NULL becomes "". */
const char *syntax_text(struct syntax *syntax, const char *text);
