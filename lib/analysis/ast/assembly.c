#include "analysis/ast/assembly.h"

#include "solidity/token.h"
#include "sys/arena.h"

#include <string.h>

/* The parser and the IR builder recurse for each level, and the stack must hold them all. */
enum { NESTING_LIMIT = 200 };

struct parser {
    struct syntax *syntax;
    struct scanner scanner;
    unsigned depth;
    bool failed, is_too_deep;
};

static struct token peek(const struct parser *parser)
{
    struct scanner ahead = parser->scanner;

    return scan_code(&ahead);
}

static bool accept(struct parser *parser, const char *text)
{
    return !parser->failed && scan_if(&parser->scanner, text);
}

static void expect(struct parser *parser, const char *text)
{
    parser->failed |= !accept(parser, text);
}

static void descend(struct parser *parser)
{
    if (++parser->depth > NESTING_LIMIT)
        parser->failed = parser->is_too_deep = true;
}

static struct node *open_node(struct parser *parser, enum node_kind kind)
{
    struct token next = peek(parser);
    const char *start = next.kind == TOKEN_END ? parser->scanner.at : next.start;
    struct node *node = node_new(parser->syntax, kind, start - parser->syntax->source->text, 0);

    node->type = "uint256";
    return node;
}

static struct node *close_node(struct parser *parser, struct node *node)
{
    node->end = MAX(node->start, (size_t)(parser->scanner.at - node->source->text));
    return node;
}

static struct node *parse_token(struct parser *parser, enum node_kind kind)
{
    struct node *node = open_node(parser, kind);
    struct token token = scan_code(&parser->scanner);

    if (token.kind == TOKEN_END || token.kind == TOKEN_SYMBOL)
        parser->failed = true;
    else
        node->name = arena_text(parser->syntax->ast->arena, token.start, token.length);
    if (token.kind == TOKEN_STRING)
        node->traits = IS_STRING;
    return close_node(parser, node);
}

/* Before 0.7, x.slot was spelled x_slot. */
static struct node *parse_name(struct parser *parser)
{
    struct node *member = open_node(parser, NODE_MEMBER);
    struct node *name = parse_token(parser, NODE_IDENTIFIER);

    if (accept(parser, ".")) {
        member->name = parse_token(parser, NODE_IDENTIFIER)->name;
    } else if (parser->syntax->ast->version < 700 && g_str_has_suffix(name->name, "_slot")) {
        member->name = "slot";
        name->name = arena_text(parser->syntax->ast->arena, name->name, strlen(name->name) - 5);
    } else {
        return name;
    }
    member->left = name;
    return close_node(parser, member);
}

static struct node *parse_expression(struct parser *parser)
{
    struct token next = peek(parser);

    if (token_is(next, "hex"))
        scan_code(&parser->scanner);
    else if (next.kind == TOKEN_WORD && !token_is(next, "true") && !token_is(next, "false")) {
        struct node *node = parse_name(parser);

        if (!accept(parser, "("))
            return node;
        node->kind = NODE_OPCODE;
        descend(parser);
        while (!parser->failed && !accept(parser, ")")) {
            node_append(parser->syntax, &node->items, parse_expression(parser));
            accept(parser, ",");
        }
        parser->depth--;
        return close_node(parser, node);
    }
    return parse_token(parser, NODE_LITERAL);
}

static void parse_variables(struct parser *parser, GPtrArray **list)
{
    do
        node_append(parser->syntax, list, parse_token(parser, NODE_VARIABLE));
    while (accept(parser, ","));
}

static bool accept_assignment(struct parser *parser)
{
    if (!accept(parser, ":"))
        return false;
    expect(parser, "=");
    return true;
}

static struct node *parse_block(struct parser *parser);

static void parse_function(struct parser *parser, struct node *node)
{
    node->name = parse_token(parser, NODE_IDENTIFIER)->name;
    expect(parser, "(");
    if (!token_is(peek(parser), ")"))
        parse_variables(parser, &node->parameters);
    expect(parser, ")");
    if (accept(parser, "-") && accept(parser, ">"))
        parse_variables(parser, &node->returns);
    node->body = parse_block(parser);
}

static void parse_switch(struct parser *parser, struct node *node)
{
    node->condition = parse_expression(parser);
    for (bool is_case; (is_case = accept(parser, "case")) || accept(parser, "default");) {
        struct node *clause = open_node(parser, NODE_CLAUSE);

        if (is_case)
            clause->left = parse_expression(parser);
        clause->body = parse_block(parser);
        node_append(parser->syntax, &node->items, close_node(parser, clause));
    }
}

/* A call, or an assignment to one name or several. */
static struct node *parse_evaluation(struct parser *parser)
{
    struct node *assignment = open_node(parser, NODE_ASSIGN);
    struct node *targets = open_node(parser, NODE_TUPLE);
    struct node *first = parse_expression(parser);

    if (first->kind == NODE_OPCODE)
        return first;
    node_append(parser->syntax, &targets->items, first);
    while (accept(parser, ","))
        node_append(parser->syntax, &targets->items, parse_name(parser));
    parser->failed |= !accept_assignment(parser);
    assignment->name = "=";
    assignment->left = targets->items->len > 1 ? targets : first;
    assignment->right = parse_expression(parser);
    return close_node(parser, assignment);
}

static struct node *parse_statement(struct parser *parser)
{
    if (token_is(peek(parser), "{"))
        return parse_block(parser);

    struct node *node = open_node(parser, NODE_EVALUATE);
    if (accept(parser, "let")) {
        node->kind = NODE_DECLARE;
        parse_variables(parser, &node->items);
        if (accept_assignment(parser))
            node->right = parse_expression(parser);
    } else if (accept(parser, "if")) {
        node->kind = NODE_IF;
        node->condition = parse_expression(parser);
        node->body = parse_block(parser);
    } else if (accept(parser, "for")) {
        node->kind = NODE_LOOP;
        node->left = parse_block(parser);
        node->condition = parse_expression(parser);
        node->right = parse_block(parser);
        node->body = parse_block(parser);
    } else if (accept(parser, "switch")) {
        node->kind = NODE_SWITCH;
        parse_switch(parser, node);
    } else if (accept(parser, "function")) {
        node->kind = NODE_FUNCTION;
        parse_function(parser, node);
    } else if (accept(parser, "leave")) {
        node->kind = NODE_RETURN;
    } else if (accept(parser, "break")) {
        node->kind = NODE_BREAK;
    } else if (accept(parser, "continue")) {
        node->kind = NODE_CONTINUE;
    } else {
        node->left = parse_evaluation(parser);
    }
    return close_node(parser, node);
}

static struct node *parse_block(struct parser *parser)
{
    struct node *block = open_node(parser, NODE_BLOCK);

    expect(parser, "{");
    descend(parser);
    while (!parser->failed && !accept(parser, "}"))
        node_append(parser->syntax, &block->items, parse_statement(parser));
    parser->depth--;
    return close_node(parser, block);
}

struct node *read_assembly(struct syntax *syntax, const struct node *assembly)
{
    const char *text = assembly->source->text + assembly->start;
    struct parser parser = {syntax, scanner_on(text, assembly->end - assembly->start)};

    while (peek(&parser).kind != TOKEN_END && !token_is(peek(&parser), "{"))
        scan_code(&parser.scanner);

    struct node *block = parse_block(&parser);
    if (!parser.failed)
        return block;

    struct node *unread = node_new(syntax, NODE_UNKNOWN, assembly->start, assembly->end);
    unread->traits = parser.is_too_deep ? IS_TOO_DEEP : 0;
    return unread;
}
