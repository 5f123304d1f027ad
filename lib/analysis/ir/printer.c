#include "analysis/ir/printer.h"

#include "analysis/ir/value.h"
#include "sys/arena.h"

enum { DEPTH_SHOWN = 5, LENGTH_SHOWN = 300 };

static void print(GString *text, const struct value *value, int depth);

static void print_list(GString *text, const struct value *value, unsigned first, int depth)
{
    g_string_append_c(text, '(');
    for (unsigned i = first; i < value->count; i++) {
        g_string_append(text, i > first ? ", " : "");
        print(text, value->operands[i], depth);
    }
    g_string_append_c(text, ')');
}

/* Gives the number of keys that it has used. */
static unsigned print_place(GString *text, const struct value *place, const struct slot *slot,
                            int depth)
{
    if (!slot->parent) {
        g_string_append(text, slot->name);
        return 0;
    }

    unsigned keys = print_place(text, place, slot->parent, depth);
    if (*slot->key != '[' || keys >= place->count) {
        g_string_append_printf(text, ".%s", slot->key);
        return keys;
    }
    g_string_append_c(text, '[');
    print(text, place->operands[keys], depth);
    g_string_append_c(text, ']');
    return keys + 1;
}

static bool is_infix(const struct value *value)
{
    return value->count == 2 && op_is_symbol(value->op);
}

static void print_operand(GString *text, const struct value *operand, int depth)
{
    g_string_append(text, is_infix(operand) ? "(" : "");
    print(text, operand, depth);
    g_string_append(text, is_infix(operand) ? ")" : "");
}

static void print_operation(GString *text, const struct value *value, int depth)
{
    if (is_infix(value)) {
        print_operand(text, value->operands[0], depth);
        g_string_append_printf(text, " %s ", value->name);
        print_operand(text, value->operands[1], depth);
    } else if (value_is(value, OP_INDEX)) {
        print_operand(text, value->operands[0], depth);
        g_string_append_c(text, '[');
        print(text, value->operands[1], depth);
        g_string_append_c(text, ']');
    } else if (value_is(value, OP_MEMBER)) {
        print_operand(text, value->operands[0], depth);
        g_string_append(text, value->name);
    } else if (value->count == 1 && op_is_symbol(value->op)) {
        g_string_append(text, value->name);
        print_operand(text, value->operands[0], depth);
    } else {
        g_string_append(text, value_is(value, OP_CAST) ? value->type : value->name);
        print_list(text, value, 0, depth);
    }
}

/* A long number says more as it is written, such as type(uint256).max. */
static void print_constant(GString *text, const struct value *value)
{
    bool is_short = value_is_at_least(value, 1 - 0x1p53) && value_is_at_most(value, 0x1p53 - 1);
    g_autofree char *digits = is_short ? integer_text(*value->integer) : NULL;

    if (g_str_equal(value->type, "bool"))
        g_string_append(text, value_is_number(value, 0) ? "false" : "true");
    else if (value_is_string(value))
        g_string_append_printf(text, "\"%.60s\"", value->name);
    else
        g_string_append(text, digits ? digits : node_text(value->node));
}

static void print(GString *text, const struct value *value, int depth)
{
    if ((++depth > DEPTH_SHOWN && value->count) || text->len > LENGTH_SHOWN) {
        g_string_append(text, "...");
        return;
    }
    switch (value->kind) {
    case VALUE_CONSTANT:
        print_constant(text, value);
        break;
    case VALUE_PLACE:
    case VALUE_STATE:
        print_place(text, value, value->slot, depth);
        break;
    case VALUE_REPLY:
    case VALUE_SUCCESS:
        print_operand(text, value->operands[0], depth);
        g_string_append_printf(text, ".%s", *value->name ? value->name : "call");
        print_list(text, value, 1, depth);
        break;
    case VALUE_OPERATION:
        print_operation(text, value, depth);
        break;
    case VALUE_PHI:
        g_string_append(text, "either");
        print_list(text, value, 0, depth + 1);
        break;
    default:
        g_string_append(text, *value->name ? value->name : "?");
    }
}

const char *value_text(const struct value *value)
{
    g_autoptr(GString) text = g_string_new("");

    print(text, value, 0);

    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return value->step ? arena_printf(value->step->entry->contract->arena, "%s", valid) : "?";
}
