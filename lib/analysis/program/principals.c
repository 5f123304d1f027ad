#include "analysis/program/principals.h"

#include "analysis/ast/type.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"

static const struct node *constant_behind(const struct value *value)
{
    const struct node *variable = value->node ? node_within(value->node, NODE_VARIABLE) : NULL;

    return variable && variable->traits & IS_CONSTANT ? variable : NULL;
}

static bool has_named_key(const struct value *value, const void *key)
{
    if (value->kind != VALUE_STATE && value->kind != VALUE_REPLY)
        return false;
    for (unsigned i = 0; i < value->count; i++)
        if (!type_is_address(value->operands[i]->type) && constant_behind(value->operands[i])) {
            *(const struct value **)key = value->operands[i];
            return true;
        }
    return false;
}

static struct principal principal_of(const struct predicate *predicate)
{
    bool is_identity = predicate->relation == EQUAL && type_is_address(predicate->right->type);
    const struct value *subject =
        value_plain(is_identity ? predicate->right : predicate_affirms(predicate));
    const struct value *key = NULL, *record = predicate_authority(predicate);
    struct principal principal = {.record = record ? record->slot : NULL,
                                  .check = predicate->check};

    if (is_identity && value_is_caller(value_plain(predicate->left)) &&
        subject->kind == VALUE_STATE && !subject->count)
        principal.account = subject->slot;
    if (value_find(subject, has_named_key, (const void *)&key))
        principal.name = constant_behind(key)->name;
    else
        principal.name = value_text(subject ? subject : predicate->check->value);
    return principal;
}

static bool note_principal(const struct predicate *predicate, const void *context)
{
    GArray *principals = (GArray *)context;

    if (predicate_access(predicate) < ACCESS_APPOINTED)
        return false;

    struct principal found = principal_of(predicate);
    for (unsigned i = 0; i < principals->len; i++)
        if (g_str_equal(g_array_index(principals, struct principal, i).name, found.name))
            return false;
    g_array_append_val(principals, found);
    return false;
}

GArray *entry_principals(const struct entry *entry)
{
    GArray *principals = g_array_new(false, false, sizeof(struct principal));

    if (entry->kind == ENTRY_EXTERNAL && entry->end && entry->end->access >= ACCESS_APPOINTED)
        FOR_EACH_STEP (check, STEP_CHECK, entry)
            check_mentions(check, note_principal, principals);
    return principals;
}

bool entry_admits_one(const struct entry *entry, struct principal *principal)
{
    g_autoptr(GArray) principals = entry_principals(entry);

    if (principals->len != 1)
        return false;
    *principal = g_array_index(principals, struct principal, 0);
    return principal->account;
}
