/* An interface describes what others wrote, so its names count where a user's own do not. */
#include "analysis/standards/limits.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"

#include <string.h>

#define NO_AMOUNT                                                                                  \
    "time timestamp duration delay period length lock block blocks gas fee tick index id count "   \
    "bid stake deposit threshold finality confirmations increment version"
#define SPENDING "in input spend spent cost sold sell pay payment price"
#define PROCEEDS "out output received receive return"
#define SETTING "set init initialize create deploy configure register update list"

enum { NESTING_LIMIT = 3 };

struct reading {
    const struct ast *ast;
    struct trade *trade;
    bool has_amount;
    bool may_configure; /* so that a minimum may be a setting to keep */
};

const struct value *struct_field(const struct value *value, unsigned position, const char *name)
{
    for (; value_is(value, OP_WITH); value = value->operands[0]) {
        if (!*value->operands[1]->name)
            return NULL;
        if (g_str_equal(value->operands[1]->name, name))
            return value->operands[2];
    }
    if (value_is(value, OP_TUPLE))
        return position < value->count ? value->operands[position] : NULL;
    return value_is_number(value, 0) ? value : NULL;
}

static const struct node *struct_within(const GPtrArray *scopes, const char *type)
{
    FOR_EACH (const struct node, scope, scopes)
        FOR_EACH (const struct node, item, scope->items) {
            if (item->kind != NODE_STRUCT || !strstr(type, item->name))
                continue;

            g_autofree char *name = scope->kind == NODE_FILE
                                        ? g_strdup(item->name)
                                        : g_strconcat(scope->name, ".", item->name, NULL);
            if (word_among(name, type))
                return item;
        }
    return NULL;
}

const struct node *struct_of_type(const struct ast *ast, const char *type)
{
    const struct node *layout = struct_within(ast->contracts, type);

    return layout ? layout : struct_within(ast->files, type);
}

static void read_number(struct reading *reading, const char *name, const struct value *value)
{
    struct trade *trade = reading->trade;

    if (name_has_word(name, "deadline")) {
        trade->deadline = value_is_number(value, 0) ? NULL : value;
    } else if (name_has_word(name, "min minimum max maximum slippage") &&
               (name_has_word(name, NO_AMOUNT) || reading->may_configure) &&
               !name_has_word(name, PROCEEDS)) {
        return;
    } else if (name_has_word(name, "min minimum minamount minimumamount minout") ||
               (name_has_word(name, "expected") && name_has_word(name, PROCEEDS))) {
        if (!trade->least[1] || !trade->least[1]->taint)
            trade->least[trade->least[0] != NULL] = value;
    } else if (name_has_word(name, "slippage") ||
               (name_has_word(name, "max") && name_has_word(name, "loss"))) {
        trade->tolerance = value;
    } else if (name_has_word(name, "max maximum") &&
               (name_has_word(name, SPENDING) || word_among(name, "max _max"))) {
        trade->most = value;
    } else {
        reading->has_amount |= value->taint != 0;
    }
}

/* False if a number is out of sight, since that may be the limit. */
static bool read_part(struct reading *reading, const struct node *declared,
                      const struct value *value, unsigned depth)
{
    if (g_str_has_prefix(declared->type, "uint")) {
        if (value)
            read_number(reading, declared->name, value);
        return value != NULL;
    }
    if (!g_str_has_prefix(declared->type, "struct") || depth == NESTING_LIMIT)
        return true;

    const struct node *layout = struct_of_type(reading->ast, declared->type);
    for (guint i = 0; layout && i < layout->items->len; i++) {
        const struct node *field = layout->items->pdata[i];
        const struct value *part = struct_field(value, i, field->name);
        bool may_limit = name_has_word(field->name, "min minimum max maximum limit slippage");

        if (!read_part(reading, field, part, depth + 1) && may_limit)
            return false;
    }
    return true;
}

static bool is_approved(const struct step *trade, const struct value *amount)
{
    FOR_EACH_STEP (step, STEP_CALL, trade->entry)
        if (step->index < trade->index && call_is(step->call, ROLE_APPROVAL) &&
            value_alike(call_marked(step->call, ROLE_APPROVAL, MARK_TO), trade->call->receiver) &&
            value_same(call_marked(step->call, ROLE_APPROVAL, MARK_AMOUNT), amount))
            return true;
    return false;
}

/* With no names to go by: the callee may take an amount, and tells how much it gave for it. The
 * number after that amount is then by convention the least to give. */
static const struct value *unnamed_least(const struct step *step)
{
    const struct call *call = step->call;

    for (guint i = 1; call->replies->len == 1 && i < call->function->parameters->len; i++) {
        const struct node *parameter = call->function->parameters->pdata[i];
        if (!*parameter->name && g_str_equal(parameter->type, "uint256") &&
            type_bits(((const struct value *)call->replies->pdata[0])->type) &&
            is_approved(step, call_argument(call, i - 1)))
            return call_argument(call, i);
    }
    return NULL;
}

bool step_declares_limits(const struct step *step, struct trade *trade)
{
    const struct call *call = step->call;
    struct reading reading = {step->entry->contract->ast, trade, call->ether != NULL,
                              name_has_word(call->name, SETTING)};

    *trade = (struct trade){0};
    if (!call_is_to_interface(call) || name_has_word(call->name, "set"))
        return false;
    for (guint i = 0; i < call->function->parameters->len; i++)
        if (!read_part(&reading, call->function->parameters->pdata[i], call_argument(call, i), 0))
            return false;
    if (!trade->least[0])
        trade->least[0] = unnamed_least(step);
    if (trade->least[0])
        trade->most = trade->tolerance = NULL;
    return reading.has_amount && (trade->least[0] || trade->most || trade->tolerance);
}
