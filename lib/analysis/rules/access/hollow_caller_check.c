/* A check that looks like one of the caller, and stops no one: it asks the caller, or a contract of
 * their choice, to vouch for them, or it is of the form `a || b` where one side holds whenever the
 * other does not, or it is a modifier that never reverts. What it exposes is told in its evidence.
 */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/anonymous.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/payments.h"

static bool is_callers_answer(const struct value *value, const void *unused)
{
    (void)unused;
    return value->kind == VALUE_REPLY && value->step->call->is_view &&
           value_is_caller(value->operands[0]);
}

/* The entry keeps its books apart for that contract, looks it up, or deals in its tokens. */
static bool is_dealt_with(const struct value *contract)
{
    FOR_EACH (const struct step, step, contract->step->entry->steps) {
        if (step->call && step_is_effect(step) && value_same(step->call->receiver, contract))
            return true;
        if (step->place && (value_contains(step->value, contract) ||
                            value_trace(step->place, value_is_same, contract)))
            return true;
    }
    return false;
}

static bool takes_callers_word(const struct predicate *predicate, const void *unused)
{
    const struct value *answer = predicate->left;

    if (predicate->relation != EQUAL || answer->kind != VALUE_REPLY ||
        !type_is_address(answer->type))
        return false;
    if (value_is_caller(predicate->right))
        return answer->operands[0]->kind == VALUE_ARGUMENT && payout_after(predicate->check) &&
               !is_dealt_with(answer->operands[0]) &&
               !value_is_vetted(answer->operands[0], predicate->check);
    return is_callers_answer(answer, unused) && predicate->right->taint &&
           !(predicate->right->taint & FROM_SENDER);
}

static bool is_comparison(const struct value *value, enum op strict, enum op loose)
{
    return (value_is(value, strict) || value_is(value, loose)) && value->operands[1]->integer;
}

static bool is_tautology(const struct value *condition)
{
    if (!value_is(condition, OP_OR))
        return false;

    const struct value *one = condition->operands[0], *other = condition->operands[1];
    if (one->count != 2 || other->count != 2 || !value_same(one->operands[0], other->operands[0]))
        return false;
    if (value_is(one, OP_NE) && value_is(other, OP_NE))
        return value_is_caller(one->operands[0]);
    return is_comparison(one, OP_GT, OP_GE) && is_comparison(other, OP_LT, OP_LE) &&
           integer_compare(*one->operands[1]->integer, *other->operands[1]->integer) < 0 &&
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

static bool only_goes_on(const struct node *modifier)
{
    const GPtrArray *statements = modifier->body->items;

    return statements->len == 1 && !(modifier->traits & IS_VIRTUAL) &&
           ((const struct node *)statements->pdata[0])->kind == NODE_PLACEHOLDER;
}

static bool is_about_caller(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate_access(predicate) >= ACCESS_APPOINTED;
}

/* It tells a stranger from the rightful caller, and then treats both alike. */
static bool only_looks(const struct entry *entry, const struct frame *modifier)
{
    bool looks = false;

    FOR_EACH (const struct step, step, entry->steps) {
        if (!frame_runs_within(step->frame, modifier))
            continue;
        if (step->required || step_is_effect(step) || step->call)
            return false;
        looks |= step->kind == STEP_CHECK && check_mentions(step, is_about_caller, NULL);
    }
    return looks;
}

static bool is_shared(const struct node *modifier, const struct entry *entry)
{
    FOR_EACH (const struct entry, other, entry->contract->entries)
        FOR_EACH (const struct frame, frame, other->frames)
            if (frame->function == modifier && other != entry)
                return true;
    return false;
}

static void check_modifier(struct audit *audit, const struct entry *entry,
                           const struct frame *frame)
{
    const struct node *modifier = frame->function;

    if (modifier->kind != NODE_MODIFIER || !modifier->source->audited ||
        !(only_goes_on(modifier) || only_looks(entry, frame)))
        return;

    const struct step *effect = shared_effect_after(entry->steps->pdata[0]);
    if (!effect || !step_is_anonymous(effect))
        return;

    cJSON *finding = audit_report(
        audit, "hollow-caller-check", effect, is_shared(modifier, entry) ? modifier : NULL,
        "The modifier %s stops no one, so anyone can call the functions that rely on it.",
        modifier->name);
    audit_blame(audit);
    audit_evidence(finding, effect, "the attacker then reaches `%s`", step_text(effect));
}

void rule_hollow_caller_check(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        check_modifier(audit, entry, frame);
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        if (!check->required || !(check->value->transitive_taint & FROM_CALLER))
            continue;

        bool always_holds = check->truth && is_tautology(check->value);
        if (!always_holds &&
            !(check->access == ACCESS_ANYONE && check_mentions(check, takes_callers_word, NULL)))
            continue;

        const struct step *effect = shared_effect_after(check);
        if (!effect)
            continue;

        cJSON *finding = audit_report(
            audit, "hollow-caller-check", check, NULL,
            always_holds ? "`%s` looks like a check of the caller, but every caller passes it."
                         : "`%s` trusts the answer of a contract that the caller chooses, and an "
                           "attacker's contract can give any answer.",
            step_text(check));
        audit_blame(audit);
        audit_evidence(finding, check, "an attacker without any rights passes this check");
        audit_evidence(finding, effect, "the attacker then reaches `%s`", step_text(effect));
    }
}
