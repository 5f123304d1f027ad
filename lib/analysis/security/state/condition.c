#include "analysis/security/state/condition.h"

#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"

static bool is_stored(const struct value *value)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown && !value->stored;
}

static bool is_setting(const struct value *value)
{
    return is_stored(value) && value->slot->writers >= ACCESS_APPOINTED;
}

/* A yes or a no from a contract that this one keeps the address of. */
static bool is_answer(const struct value *value)
{
    return value->kind == VALUE_REPLY && value->step->call->is_view &&
           g_str_equal(value->type, "bool") && is_setting(value_plain(value->operands[0]));
}

static bool changes_after_setup(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (write->entry->kind == ENTRY_EXTERNAL &&
            !(write->once && write->access < ACCESS_APPOINTED))
            return true;
    return false;
}

static bool classify_equality(const struct predicate *predicate, struct condition *condition)
{
    const struct value *subject = predicate->left;

    if (!predicate->right->integer || (!is_stored(subject) && !is_answer(subject)))
        return false;

    bool is_flag = g_str_equal(subject->type, "bool");
    bool has_keys = subject->count > (subject->kind == VALUE_REPLY);
    condition->subject = subject;
    condition->kind = CONDITION_STATUS;
    if (!has_keys && is_stored(subject) && !changes_after_setup(subject->slot))
        return false;
    if (is_flag && !has_keys && (is_answer(subject) || is_setting(subject)))
        condition->kind = predicate->relation == EQUAL ? CONDITION_PAUSE : CONDITION_PERMIT;
    return is_flag || g_str_has_prefix(subject->type, "enum ") ||
           (has_keys && !slot_is_amount(subject->slot));
}

static bool classify_order(const struct predicate *predicate, struct condition *condition)
{
    const struct value *sides[] = {value_plain(predicate->left), value_plain(predicate->right)};

    for (int i = 0; i < 2; i++) {
        const struct value *bound = sides[i], *other = sides[!i];

        if (value_is_clock(other) && value_is_binary(bound, OP_ADD))
            bound = value_plain(bound->operands[0]);
        condition->subject = bound;
        condition->kind = value_is_clock(other) ? CONDITION_TIME
                          : i                   ? CONDITION_MAXIMUM
                                                : CONDITION_MINIMUM;
        if (value_is_clock(other)
                ? is_stored(bound)
                : is_setting(bound) && other->taint & (FROM_ARGUMENT | FROM_PAYMENT) &&
                      !slot_is_amount(bound->slot) && !g_str_equal(bound->slot->key, "length"))
            return true;
    }
    return false;
}

GArray *entry_conditions(const struct entry *entry)
{
    GArray *conditions = g_array_new(false, false, sizeof(struct condition));
    g_autoptr(GArray) requirements = entry_requirements(entry);

    FOR_EACH_PREDICATE(predicate, requirements)
    {
        struct condition condition = {.check = predicate->check};

        if ((predicate->relation >= BELOW ? classify_order(predicate, &condition)
                                          : classify_equality(predicate, &condition)) &&
            step_site(predicate->check)->source->audited &&
            predicate_access(predicate) == ACCESS_ANYONE)
            g_array_append_val(conditions, condition);
    }
    return conditions;
}

static const struct value *last_key(const struct value *subject)
{
    return subject->count > (subject->kind == VALUE_REPLY)
               ? value_plain(subject->operands[subject->count - 1])
               : NULL;
}

const struct value *condition_key(const struct condition *condition)
{
    return last_key(condition->subject);
}

const char *condition_name(const struct condition *condition)
{
    const struct value *subject = condition->subject;

    return subject->kind == VALUE_STATE ? subject->slot->name : subject->name;
}

bool condition_guards(const struct condition *condition, const struct step *step)
{
    return step_dominates(condition->check, step) ||
           step_dominates(condition->check, step->entry->end);
}

struct question {
    const struct value *subject, *key;
};

static bool is_plain_party(const struct value *key)
{
    return key->kind == VALUE_ARGUMENT || value_is_caller(key);
}

/* Only arguments and the caller are told apart: any other key may be the one that is meant. */
static bool asks(const struct value *value, const void *context)
{
    const struct question *question = context;
    const struct value *subject = question->subject, *key = question->key;

    if (value->kind != subject->kind ||
        (value->kind == VALUE_STATE ? value->slot != subject->slot
                                    : !g_str_equal(value->name, subject->name)))
        return false;
    return !key || !last_key(value) || !is_plain_party(key) || !is_plain_party(last_key(value)) ||
           value_alike(key, last_key(value));
}

bool entry_tests_for(const struct entry *entry, const struct value *subject,
                     const struct value *key)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_trace(check->value, asks, &(struct question){subject, key}))
            return true;
    return false;
}

bool entry_tests(const struct entry *entry, const struct value *subject)
{
    return entry_tests_for(entry, subject, NULL);
}
