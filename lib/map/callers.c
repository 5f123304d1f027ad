#include "map/callers.h"

#include "analysis/ast/type.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "map/names.h"

#include <string.h>

static const char *named_key(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (!type_is_address(place->operands[i]->type) && constant_name(place->operands[i]))
            return constant_name(place->operands[i]);
    return NULL;
}

bool write_concerns(const struct step *write, const char *key)
{
    const char *written = named_key(write->place);

    return !write->place->slot->is_unknown && (!key || !written || g_str_equal(key, written));
}

/* What concerns only the IR or a library is left out: "Books._admins._inner._positions[msg.sender]"
 * is "_admins". */
static const char *plain_name(const char *text, const struct slot *record)
{
    g_autoptr(GString) name = g_string_new(without_namespace(text, record));
    const char *set = strstr(name->str, "._inner.");

    if (set)
        g_string_truncate(name, (size_t)(set - name->str));
    g_string_replace(name, "[msg.sender]", "", 0);
    g_string_replace(name, "[msg.data]", "", 0);
    return phrase_keep(name->str);
}

static bool is_reply(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_REPLY;
}

static bool is_state(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE;
}

static bool is_recovered(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_ECRECOVER);
}

static void add_holder(GArray *holders, struct holder holder)
{
    for (unsigned i = 0; i < holders->len; i++)
        if (g_str_equal(g_array_index(holders, struct holder, i).name, holder.name))
            return;
    g_array_append_val(holders, holder);
}

/* The role that governs all others until the table says otherwise: the one whose key is zero. */
static const char *zero_role(const struct contract *contract)
{
    const GPtrArray *bases = contract->node->parameters;
    struct integer number;

    /* The base that keeps the roles comes before an heir's own constants. */
    for (guint i = bases->len; i-- > 0;)
        FOR_EACH (const struct node, item, ((const struct node *)bases->pdata[i])->items)
            if (item->traits & IS_CONSTANT && type_fixed_bytes(item->type) == 32 &&
                item->right->kind == NODE_LITERAL && integer_parse(item->right->name, 1, &number) &&
                integer_compare_to(number, 0) == 0 && !(item->traits & IS_PRIVATE))
                return item->name;
    return "role 0";
}

/* In `members[admins[role]][msg.sender]`, the slot `admins[]`; else NULL. */
static const struct slot *table_of_admins(const struct principal *principal)
{
    const struct value *lookup = value_reading(principal->subject, principal->record);

    for (unsigned i = 0; lookup && i < lookup->count; i++) {
        const struct value *key = value_plain(lookup->operands[i]);

        if (key->kind == VALUE_STATE && key->count && type_fixed_bytes(key->type) == 32)
            return key->slot;
    }
    return NULL;
}

static void add_admins(GArray *holders, const struct principal *principal,
                       const struct slot *admins, const char *granted)
{
    bool is_replaced = false;

    FOR_EACH (const struct step, write, admins->writes) {
        const char *key = constant_name(write->value);

        if (!write_concerns(write, granted) || write->entry->kind == ENTRY_INTERNAL)
            continue;
        if (key)
            add_holder(holders, (struct holder){key, principal->record, key});
        else
            add_holder(holders,
                       (struct holder){phrase("the role that %s names", write->entry->name)});
        is_replaced |= granted && named_key(write->place) &&
                       (write->entry->kind == ENTRY_CONSTRUCTOR || write->once);
    }
    if (!is_replaced) {
        const char *key = zero_role(principal->check->entry->contract);

        add_holder(holders, (struct holder){key, principal->record, key});
    }
}

static bool is_calldata(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_MSG_DATA);
}

/* A check may be of something other than the caller: a signer, or the call itself in a timelock. */
static const char *say_admission(const struct principal *principal, const char *name)
{
    const struct value *asker = principal->predicate.left, *subject = principal->subject;

    if (value_trace(asker, is_recovered, NULL))
        return phrase("anyone with a signature of %s", name);
    if (subject && subject->kind == VALUE_STATE && subject->count == 1 &&
        !value_is_caller(subject->operands[0]) &&
        value_find(subject->operands[0], is_calldata, NULL))
        return phrase("anyone, once the call is scheduled in %s", name);
    if (value_is(subject, OP_THIS))
        return "the contract itself";
    return value_is(value_plain(asker), OP_TX_ORIGIN) ? phrase("%s, as tx.origin", name) : name;
}

/* The source's word for an account that the IR knows only as a number or a computation, or NULL. */
static const char *spelled_account(const struct principal *principal)
{
    const struct node *spelling = compared_with_caller(principal->check);
    const struct value *account = value_plain(principal->predicate.right);
    bool has_name = account->kind == VALUE_STATE || account->kind == VALUE_REPLY ||
                    account->kind == VALUE_ARGUMENT;

    return spelling && !has_name && principal->predicate.relation == EQUAL ? node_text(spelling)
                                                                           : NULL;
}

static const char *name_of(const struct principal *principal, const struct slot *record)
{
    const struct value *subject = principal->subject;

    if (subject->kind == VALUE_CONSTANT && !constant_name(subject) && spelled_account(principal))
        return spelled_account(principal);
    return plain_name(principal->name, record);
}

static struct holder holder_of(const struct principal *principal)
{
    const struct value *subject = principal->subject, *reply = value_find(subject, is_reply, NULL);
    const struct slot *record = principal->record ? principal->record : subject->slot;

    return (struct holder){
        .name = name_of(principal, record),
        .record = record,
        .key = principal->key ? principal->name : NULL,
        .inquiry = reply ? reply->step : NULL,
        .is_fixed = subject->kind == VALUE_CONSTANT || value_is(subject, OP_THIS),
    };
}

/* Gives the names that it has added, as a phrase. */
static const char *add_principal(GArray *holders, const struct principal *principal,
                                 const char *granted)
{
    const struct slot *admins = principal->record ? table_of_admins(principal) : NULL;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct holder));
    g_autoptr(cJSON) names = cJSON_CreateArray();

    if (admins)
        add_admins(found, principal, admins, granted);
    else
        add_holder(found, holder_of(principal));
    for (unsigned i = 0; i < found->len; i++) {
        add_holder(holders, g_array_index(found, struct holder, i));
        add_name(names, g_array_index(found, struct holder, i).name);
    }
    return phrase("%s%s", say_admission(principal, join_names(names, " or ")),
                  predicate_access(&principal->predicate) == ACCESS_MEMBER ? " (open to outsiders)"
                                                                           : "");
}

/* An owner or a list is a role even where outsiders can get in, which is then worth seeing. */
static bool is_role(const struct principal *principal)
{
    const struct value *subject = principal->subject;

    return predicate_access(&principal->predicate) >= ACCESS_APPOINTED || principal->account ||
           principal->key ||
           (subject && subject->kind == VALUE_STATE && subject->count == 1 &&
            g_str_equal(subject->type, "bool"));
}

/* Of a check that outsiders can pass. A lookup is named by its variable alone, since a balance or
 * an allowance is seldom tested by one comparison. */
static const char *say_membership(const struct principal *principal)
{
    const struct value *asker = principal->predicate.left, *other = principal->predicate.right;
    const struct value *reply = value_find(principal->subject, is_reply, NULL);
    const char *name = plain_name(value_label(other, principal->check), principal->record);
    bool is_identity = principal->predicate.relation == EQUAL && type_is_address(other->type);

    if (spelled_account(principal))
        return phrase("whoever is %s", spelled_account(principal));
    if (is_identity && value_is_caller(value_plain(asker)))
        return phrase("whoever is %s%s", other->kind == VALUE_ARGUMENT ? "given as " : "", name);
    if (is_identity && value_trace(asker, is_recovered, NULL))
        return say_admission(principal, name);
    if (principal->record && value_reading(principal->subject, principal->record))
        return phrase("anyone, subject to their %s",
                      plain_name(slot_variable(principal->record)->name, principal->record));
    return phrase("anyone, subject to %s", reply ? value_label(reply, principal->check) : name);
}

/* Of struct principal: those that each guard the step alone. */
static GArray *required_among(const GArray *principals, const struct step *step)
{
    GArray *required = g_array_new(false, false, sizeof(struct principal));
    g_autoptr(GArray) one = g_array_new(false, false, sizeof(struct principal));

    for (unsigned i = 0; principals->len > 1 && i < principals->len; i++) {
        g_array_append_val(g_array_set_size(one, 0),
                           g_array_index(principals, struct principal, i));
        if (principals_guard(one, step))
            g_array_append_vals(required, one->data, 1);
    }
    return required;
}

static int compare_lengths(const void *one, const void *other)
{
    return COMPARE(strlen(((const struct principal *)one)->name),
                   strlen(((const struct principal *)other)->name));
}

/* Drops those that are only asked about, such as an account that pays no fee. A long name is that
 * of a compound condition, so it gives way to its parts. */
static void drop_bystanders(GArray *principals, const struct step *step)
{
    g_array_sort(principals, compare_lengths);
    for (unsigned i = principals->len; i-- > 0 && principals->len > 1;) {
        struct principal principal = g_array_index(principals, struct principal, i);

        if (!principals_guard(g_array_remove_index(principals, i), step))
            g_array_insert_val(principals, i, principal);
    }
}

static const char *describe_checks(GArray *holders, const struct step *step, const char *granted)
{
    g_autoptr(GArray) all = step_principals(step, MIN(step->access, ACCESS_APPOINTED));
    g_autoptr(GArray) required = required_among(all, step);
    const GArray *principals = required->len ? required : all;
    g_autoptr(cJSON) parts = cJSON_CreateArray();

    if (!required->len)
        drop_bystanders(all, step);
    for (unsigned i = 0; i < principals->len; i++) {
        const struct principal *principal = &g_array_index(principals, struct principal, i);

        if (principal->subject) /* otherwise it is address zero, which never calls */
            add_name(parts, is_role(principal) ? add_principal(holders, principal, granted)
                                               : say_membership(principal));
    }
    return parts->child ? join_names(parts, required->len ? " and " : " or ")
                        : "only an initializer, while it runs";
}

/* The step above which anyone could get: a call that may vet the caller, or unreadable code. */
static const char *describe_unknown(GArray *holders, const struct step *step)
{
    while (step->dominator && step->access == ACCESS_UNKNOWN && !step->gate)
        step = step->dominator;
    if (!step->call || step->access == ACCESS_UNKNOWN)
        return "unknown: it runs code that cannot be followed";

    const struct value *asked = value_trace(step->call->receiver, is_state, NULL);
    struct holder holder = {.record = asked ? asked->slot : NULL, .inquiry = step};
    FOR_EACH (const struct value, argument, step->call->arguments)
        if (type_fixed_bytes(argument->type) == 32 && constant_name(argument))
            holder.key = constant_name(argument);
    holder.name =
        holder.key ? holder.key
                   : phrase("%s.%s()", value_label(step->call->receiver, step), step->call->name);
    add_holder(holders, holder);
    return holder.key ? holder.key : phrase("whoever %s accepts", holder.name);
}

struct callers callers_of(const struct step *step, const char *granted)
{
    struct callers callers = {g_array_new(false, false, sizeof(struct holder)), "anyone"};

    if (step->access == ACCESS_DEPLOYER)
        callers.text = "the deployer";
    else if (step->access == ACCESS_UNKNOWN)
        callers.text = describe_unknown(callers.holders, step);
    else if (step->access != ACCESS_ANYONE)
        callers.text = describe_checks(callers.holders, step, granted);
    if (step->once && step->access == ACCESS_ANYONE)
        callers.text = step_initializes_proxy(step) ? "a proxy's first caller" : "the first caller";
    else if (step->once && step->access != ACCESS_DEPLOYER)
        callers.text = phrase("%s, once", callers.text);
    return callers;
}

void callers_clear(struct callers *callers)
{
    g_array_unref(callers->holders);
}

const struct step *entry_threshold(const struct entry *entry)
{
    const struct step *widest = NULL;

    FOR_EACH (const struct step, step, entry->steps)
        if (step_is_effect(step) && (!widest || step->access < widest->access))
            widest = step;
    return widest && entry->end && widest->access > entry->end->access &&
                   widest->access >= ACCESS_APPOINTED
               ? widest
               : entry->end;
}
