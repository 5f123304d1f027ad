/* The compiler's typed AST, in one shape for every version of Solidity, inline assembly included.
 *
 * No string, list or child of a node is NULL: an absent child is a NODE_EMPTY, and one of a kind
 * that is new to us a NODE_UNKNOWN. */
#pragma once

#include "analysis/ast/operator.h"
#include "solidity/source.h"

/* Each comment names the fields that hold the children of that kind. */
enum node_kind {
    NODE_UNKNOWN,
    NODE_EMPTY, /* an absent child, or a gap in a tuple */

    NODE_FILE,       /* items */
    NODE_CONTRACT,   /* items; modifiers: its `is` list; parameters: its bases, itself first;
                        left: `layout at`, as a NODE_EVALUATE */
    NODE_FUNCTION,   /* parameters, returns, modifiers, body; items: all its local variables */
    NODE_MODIFIER,   /* parameters, body; items likewise */
    NODE_INVOCATION, /* of a modifier or a base constructor: left(items) */
    NODE_VARIABLE,   /* right: the initial value of a state variable or a constant */
    NODE_STRUCT,     /* items */
    NODE_ENUM,       /* items */
    NODE_ENUM_VALUE,
    NODE_EVENT,
    NODE_ERROR,
    NODE_USING,      /* left: the library */
    NODE_VALUE_TYPE, /* type name is left */

    NODE_BLOCK,     /* items */
    NODE_UNCHECKED, /* items */
    NODE_ASSEMBLY,  /* body */
    NODE_IF,        /* condition, body, otherwise */
    NODE_LOOP,      /* for (left; condition; right) body */
    NODE_DO_WHILE,  /* body, condition */
    NODE_TRY,       /* left: the call; items: its clauses */
    NODE_CLAUSE,    /* parameters, body; in a switch, left is the case */
    NODE_SWITCH,    /* condition; items: its clauses */
    NODE_RETURN,    /* left */
    NODE_REVERT,    /* left: the error */
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_PLACEHOLDER,
    NODE_DECLARE,  /* (items) = right */
    NODE_EVALUATE, /* left */

    NODE_LITERAL,
    NODE_IDENTIFIER,
    NODE_TYPE_NAME,
    NODE_MEMBER,      /* left.name */
    NODE_INDEX,       /* left[right] */
    NODE_SLICE,       /* left[right:otherwise] */
    NODE_UNARY,       /* name left */
    NODE_BINARY,      /* left name right */
    NODE_ASSIGN,      /* left name right */
    NODE_CONDITIONAL, /* condition ? left : right */
    NODE_TUPLE,       /* items */
    NODE_CALL,        /* left(items); labels, if the arguments are named */
    NODE_OPTIONS,     /* left{labels: items} */
    NODE_NEW,         /* left: the type */
    NODE_OPCODE,      /* name(items), in assembly */
};

enum trait {
    IS_EXPOSED = 1 << 0, /* public or external */
    IS_PRIVATE = 1 << 1,
    IS_VIEW = 1 << 2, /* or pure */
    IS_PURE = 1 << 3,
    IS_PAYABLE = 1 << 4,
    IS_CONSTRUCTOR = 1 << 5,
    IS_CONSTANT = 1 << 6,
    IS_LIBRARY = 1 << 7,
    IS_INTERFACE = 1 << 8,
    IS_ABSTRACT = 1 << 9,
    IS_PREFIX = 1 << 10,     /* ++x */
    IS_CONVERSION = 1 << 11, /* uint8(x) */
    IS_ARRAY = 1 << 12,      /* [x, y] */
    IS_VIRTUAL = 1 << 13,
    IS_POINTER = 1 << 14, /* a variable that refers to storage */
    IS_STRING = 1 << 15,
    IS_IMMUTABLE = 1 << 16,
    IS_TOO_DEEP = 1 << 17, /* assembly that was left unread for its nesting */
    IS_TRANSIENT = 1 << 18,
};

struct node {
    enum node_kind kind;
    unsigned traits;
    enum op op;            /* of an operator, of a name that may be a built-in, or OP_ADD for += */
    const char *name;      /* a name, an operator, or the text of a literal */
    const char *type;      /* as solc spells it: "uint256", "struct Bank.Account storage ref" */
    const char *signature; /* of a function: "pay(address,uint256)" */
    const struct source *source;
    size_t start, end;
    int line;

    struct node *parent;
    const struct node *declaration; /* what a name refers to, or NULL */
    struct node *left, *right, *condition, *body, *otherwise;
    GPtrArray *items, *parameters, *returns, *modifiers; /* of struct node */
    GPtrArray *labels;                                   /* of char */
    unsigned local; /* a local variable's position in the items of its function */
};

struct ast {
    GPtrArray *files;     /* of struct node */
    GPtrArray *contracts; /* of struct node, from all files */
    int version;          /* 0.8.20 is 820 */
    struct arena *arena;
};

/* Calls `visit` on a node and, wherever it returns true, on the node's children. */
void node_walk(const struct node *node, bool (*visit)(const struct node *, void *), void *context);

/* The nearest node of that kind around this one, itself included, or NULL. */
const struct node *node_within(const struct node *node, enum node_kind kind);

/* The function or modifier around a node, or NULL. Functions of assembly do not count. */
const struct node *node_callable(const struct node *node);

/* The function or modifier that a call of `declared` runs in `contract`. With `above`, as for
 * `super`, only the bases that come after that one count. */
const struct node *node_override(const struct node *contract, const struct node *declared,
                                 const struct node *above);

int node_end_line(const struct node *node);

/* Its source text on one line, cut to fit in a sentence. It lives as long as the process. */
const char *node_text(const struct node *node);
