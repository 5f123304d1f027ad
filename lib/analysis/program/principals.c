#include "analysis/program/principals.h"

#include "analysis/ast/type.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"

const char *constant_name(const struct value *value)
{
    const struct node *variable = value->node ? node_within(value->node, NODE_VARIABLE) : NULL;

    return variable && variable->traits & IS_CONSTANT ? variable->name : NULL;
}

static bool has_named_key(const struct value *value, const void *key)
{
    if (value->kind != VALUE_STATE && value->kind != VALUE_REPLY)
        return false;
    for (unsigned i = 0; i < value->count; i++)
        if (!type_is_address(value->operands[i]->type) && constant_name(value->operands[i])) {
            *(const struct value **)key = value->operands[i];
            return true;
        }
    return false;
}

/* A constant such as `address(7)` is folded to a number, and keeps the type of one. */
static bool names_account(const struct predicate *predicate)
{
    const struct value *right = predicate->right;

    return predicate->relation == EQUAL &&
           (type_is_address(right->type) ||
            (right->kind == VALUE_CONSTANT && !value_is_number(right, 0) &&
             type_is_address(predicate->left->type)));
}

static struct principal principal_of(const struct predicate *predicate)
{
    bool is_identity = names_account(predicate);
    const struct value *subject =
        value_plain(is_identity ? predicate->right : predicate_affirms(predicate));
    const struct value *record = predicate_authority(predicate);
    struct principal principal = {.record = record ? record->slot : NULL,
                                  .check = predicate->check,
                                  .predicate = *predicate,
                                  .subject = subject};

    if (is_identity && value_is_caller(value_plain(predicate->left)) &&
        subject->kind == VALUE_STATE && !subject->count)
        principal.account = subject->slot;
    if (value_find(subject, has_named_key, (const void *)&principal.key))
        principal.name = constant_name(principal.key);
    else if (is_identity && subject->kind == VALUE_CONSTANT)
        principal.name = constant_name(subject);
    if (!principal.name)
        principal.name = value_text(subject ? subject : predicate->check->value);
    return principal;
}

struct search {
    enum access least;
    GArray *principals;
};

static bool note_principal(const struct predicate *predicate, const void *context)
{
    const struct search *search = context;
    GArray *principals = search->principals;

    if (predicate_access(predicate) < search->least)
        return false;

    struct principal found = principal_of(predicate);
    for (unsigned i = 0; i < principals->len; i++)
        if (g_str_equal(g_array_index(principals, struct principal, i).name, found.name))
            return false;
    g_array_append_val(principals, found);
    return false;
}

GArray *step_principals(const struct step *step, enum access least)
{
    struct search search = {least, g_array_new(false, false, sizeof(struct principal))};

    FOR_EACH_STEP (check, STEP_CHECK, step->entry)
        if (step == step->entry->end || steps_share_path(check, step))
            check_mentions(check, note_principal, &search);
    return search.principals;
}

static bool admits_one_of(const struct predicate *predicate, const void *context)
{
    const GArray *principals = context;
    const char *name =
        predicate_access(predicate) > ACCESS_ANYONE ? principal_of(predicate).name : NULL;

    for (unsigned i = 0; name && i < principals->len; i++)
        if (g_str_equal(g_array_index(principals, struct principal, i).name, name))
            return true;
    return false;
}

bool principals_guard(const GArray *principals, const struct step *step)
{
    return guard_of(step, admits_one_of, principals) != NULL;
}

GArray *entry_principals(const struct entry *entry)
{
    if (entry->kind == ENTRY_EXTERNAL && entry->end && entry->end->access >= ACCESS_APPOINTED)
        return step_principals(entry->end, ACCESS_APPOINTED);
    return g_array_new(false, false, sizeof(struct principal));
}

bool entry_admits_one(const struct entry *entry, struct principal *principal)
{
    g_autoptr(GArray) principals = entry_principals(entry);

    if (principals->len != 1)
        return false;
    *principal = g_array_index(principals, struct principal, 0);
    return principal->account;
}
