#include "analysis/standards/calls.h"

#include "analysis/ast/type.h"

#include <string.h>

static bool type_fits(const char *wanted, const char *type)
{
    if (!wanted)
        return true;
    if (g_str_equal(wanted, "address"))
        return type_is_address(type);

    g_autofree char *plain = type_without_location(type);
    if (g_str_has_prefix(plain, "struct "))
        return g_str_has_prefix(wanted, "struct") &&
               g_strcmp0(strchr(wanted, '['), strchr(plain, '[')) == 0;
    return g_str_equal(wanted, plain);
}

static bool declarations_fit(const struct pattern *pattern, const GPtrArray *variables)
{
    bool fit = pattern_admits(pattern, variables->len);

    for (unsigned i = 0; fit && i < pattern->count; i++)
        fit = type_fits(pattern->types[i], ((const struct node *)variables->pdata[i])->type);
    return fit;
}

static bool values_fit(const struct pattern *pattern, const GPtrArray *values)
{
    bool fit = pattern_admits(pattern, values->len);

    for (unsigned i = 0; fit && i < pattern->count; i++)
        fit = type_fits(pattern->types[i], ((const struct value *)values->pdata[i])->type);
    return fit;
}

static bool fits_function(const struct meaning *meaning, const void *context)
{
    const struct node *function = context;

    return declarations_fit(&meaning->arguments, function->parameters) &&
           declarations_fit(&meaning->replies, function->returns);
}

/* A low-level call replies with bytes, whatever the function returns. */
bool meaning_fits_call(const struct meaning *meaning, const void *context)
{
    const struct call *call = context;
    bool is_declared = call->function && call->function->kind == NODE_FUNCTION &&
                       call->function->parameters->len == call->arguments->len;

    return (is_declared ? declarations_fit(&meaning->arguments, call->function->parameters)
                        : values_fit(&meaning->arguments, call->arguments)) &&
           (call->function ? values_fit(&meaning->replies, call->replies)
                           : meaning->replies.count == 0);
}

const struct meaning *call_meaning(const struct call *call, enum role role)
{
    return call ? meaning_find(call->name, role, meaning_fits_call, call) : NULL;
}

bool call_is(const struct call *call, enum role role)
{
    return call_meaning(call, role) != NULL;
}

static const struct value *marked(const struct meaning *meaning, enum mark mark,
                                  const GPtrArray *arguments)
{
    int position = pattern_find(&meaning->arguments, mark);

    return position >= 0 && (guint)position < arguments->len ? arguments->pdata[position] : NULL;
}

const struct value *call_marked(const struct call *call, enum role role, enum mark mark)
{
    const struct meaning *meaning = call_meaning(call, role);

    return meaning ? marked(meaning, mark, call->arguments) : NULL;
}

bool value_replies_to(const struct value *value, enum role role)
{
    return value && value->kind == VALUE_REPLY && call_is(value->step->call, role);
}

bool value_is_marked_reply(const struct value *value, enum role role, enum mark mark)
{
    if (!value_replies_to(value, role))
        return false;

    const struct pattern *replies = &call_meaning(value->step->call, role)->replies;
    return !pattern_has(replies, mark) ||
           (value->position < replies->count && replies->marks[value->position] == mark);
}

const struct step *entry_calling(const struct entry *entry, enum role role)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (call_is(step->call, role))
            return step;
    return NULL;
}

static const struct meaning *entry_meaning(const struct entry *entry, enum role role)
{
    return meaning_find(entry->name, role, fits_function, entry->function);
}

bool entry_is(const struct entry *entry, enum role role)
{
    return entry_meaning(entry, role) != NULL;
}

const struct value *entry_marked(const struct entry *entry, enum role role, enum mark mark)
{
    const struct meaning *meaning = entry_meaning(entry, role);
    const struct frame *own = entry->frames->pdata[0];

    return meaning ? marked(meaning, mark, own->arguments) : NULL;
}

bool contract_declares(const struct node *contract, enum role role)
{
    FOR_EACH (const struct node, item, contract->items)
        if (name_has_role(item->name, role))
            return true;
    return false;
}
