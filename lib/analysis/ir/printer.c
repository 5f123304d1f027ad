#include "analysis/ir/printer.h"

#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <math.h>

enum { DEPTH_SHOWN = 5, LENGTH_SHOWN = 300 };

static void spell(GString *text, const struct value *value, int depth);

static void spell_list(GString *text, const struct value *value, unsigned first, int depth)
{
    g_string_append_c(text, '(');
    for (unsigned i = first; i < value->count; i++) {
        g_string_append(text, i > first ? ", " : "");
        spell(text, value->operands[i], depth);
    }
    g_string_append_c(text, ')');
}

/* Gives the number of keys that it has used. */
static unsigned spell_place(GString *text, const struct value *place, const struct slot *slot,
                            int depth)
{
    if (!slot->parent) {
        g_string_append(text, slot->name);
        return 0;
    }

    unsigned keys = spell_place(text, place, slot->parent, depth);
    if (*slot->key != '[' || keys >= place->count) {
        g_string_append_printf(text, ".%s", slot->key);
        return keys;
    }
    g_string_append_c(text, '[');
    spell(text, place->operands[keys], depth);
    g_string_append_c(text, ']');
    return keys + 1;
}

static bool is_infix(const struct value *value)
{
    return value->kind == VALUE_OPERATION && value->count == 2 && !g_ascii_isalpha(*value->name) &&
           *value->name != '[';
}

static void spell_operand(GString *text, const struct value *operand, int depth)
{
    g_string_append(text, is_infix(operand) ? "(" : "");
    spell(text, operand, depth);
    g_string_append(text, is_infix(operand) ? ")" : "");
}

static void spell_operation(GString *text, const struct value *value, int depth)
{
    if (is_infix(value)) {
        spell_operand(text, value->operands[0], depth);
        g_string_append_printf(text, " %s ", value->name);
        spell_operand(text, value->operands[1], depth);
    } else if (value_is(value, "[]")) {
        spell_operand(text, value->operands[0], depth);
        g_string_append_c(text, '[');
        spell(text, value->operands[1], depth);
        g_string_append_c(text, ']');
    } else if (value->count == 1 && *value->name == '.') {
        spell_operand(text, value->operands[0], depth);
        g_string_append(text, value->name);
    } else if (value->count == 1 && !g_ascii_isalpha(*value->name)) {
        g_string_append(text, value->name);
        spell_operand(text, value->operands[0], depth);
    } else {
        g_string_append(text, value_is(value, "cast") ? value->type : value->name);
        spell_list(text, value, 0, depth);
    }
}

static void spell_constant(GString *text, const struct value *value)
{
    if (g_str_equal(value->type, "bool"))
        g_string_append(text, value->number != 0 ? "true" : "false");
    else if (isnan(value->number))
        g_string_append_printf(text, "\"%.60s\"", value->name);
    else if (*value->name)
        g_string_append(text, node_text(value->node));
    else
        g_string_append_printf(text, "%.0Lf", value->number);
}

static void spell(GString *text, const struct value *value, int depth)
{
    if ((++depth > DEPTH_SHOWN && value->count) || text->len > LENGTH_SHOWN) {
        g_string_append(text, "...");
        return;
    }
    switch (value->kind) {
    case VALUE_CONSTANT:
        spell_constant(text, value);
        break;
    case VALUE_PLACE:
    case VALUE_STATE:
        spell_place(text, value, value->slot, depth);
        break;
    case VALUE_REPLY:
    case VALUE_SUCCESS:
        spell_operand(text, value->operands[0], depth);
        g_string_append_printf(text, ".%s", *value->name ? value->name : "call");
        spell_list(text, value, 1, depth);
        break;
    case VALUE_OPERATION:
        spell_operation(text, value, depth);
        break;
    case VALUE_MERGE:
        g_string_append(text, "either");
        spell_list(text, value, 0, depth + 1);
        break;
    default:
        g_string_append(text, *value->name ? value->name : "?");
    }
}

const char *value_spelling(const struct value *value)
{
    g_autoptr(GString) text = g_string_new("");

    spell(text, value, 0);

    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return value->step ? pool_printf(value->step->entry->contract->pool, "%s", valid) : "?";
}
