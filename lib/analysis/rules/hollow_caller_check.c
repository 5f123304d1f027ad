/* A check that looks like one of the caller, and stops no one: it asks the caller to vouch for
 * itself, or it is of the form `a || b` where one side holds whenever the other does not. */
#include "analysis/effects.h"
#include "analysis/rule.h"

static bool is_callers_answer(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_REPLY && value->step->call->is_view &&
           value_is_caller(value->operands[0]);
}

static bool takes_callers_word(const struct claim *claim, const void *unused)
{
    return claim->relation == EQUAL && is_callers_answer(claim->left, unused) &&
           type_is_address(claim->left->type) && !(claim->right->origins & FROM_SENDER) &&
           claim->right->origins;
}

static bool is_comparison(const struct value *value, const char *strict, const char *loose)
{
    return (value_is(value, strict) || value_is(value, loose)) &&
           value->operands[1]->kind == VALUE_CONSTANT;
}

static bool is_tautology(const struct value *condition)
{
    if (!value_is(condition, "||"))
        return false;

    const struct value *one = condition->operands[0], *other = condition->operands[1];
    if (one->count != 2 || other->count != 2 || !value_same(one->operands[0], other->operands[0]))
        return false;
    if (value_is(one, "!=") && value_is(other, "!="))
        return value_is_caller(one->operands[0]);
    return is_comparison(one, ">", ">=") && is_comparison(other, "<", "<=") &&
           one->operands[1]->number < other->operands[1]->number &&
           one->operands[0]->kind == VALUE_STATE && keyed_by(one->operands[0], FROM_CALLER);
}

/* What a stranger does to state under their own address harms no one else. */
static const struct step *shared_effect_after(const struct step *check)
{
    FOR_EACH (const struct step, step, check->entry->steps)
        if (step_is_effect(step) && step->access <= ACCESS_MEMBER && step_dominates(check, step) &&
            !(step->place && keyed_by(step->place, FROM_CALLER)))
            return step;
    return NULL;
}

void rule_hollow_caller_check(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        if (!check->required || !(check->value->influences & FROM_CALLER))
            continue;

        bool always_holds = check->truth && is_tautology(check->value);
        if (!always_holds &&
            !(check->access == ACCESS_ANYONE && check_mentions(check, takes_callers_word, NULL)))
            continue;

        const struct step *effect = shared_effect_after(check);
        if (!effect)
            continue;

        cJSON *finding =
            audit_report(audit, "hollow-caller-check", check, NULL,
                         always_holds ? "`%s` holds for every caller."
                                      : "`%s` believes what the caller says of itself, "
                                        "and an attacker's contract can say anything.",
                         step_text(check));
        audit_evidence(finding, check, "a stranger passes the check");
        audit_evidence(finding, effect, "and reaches `%s`", step_text(effect));
    }
}
