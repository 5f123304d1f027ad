/* A bound on a piece of state that one function keeps, and another that changes it does not. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"

/* A requirement of the write's entry which holds what is written against a constant or a setting.
 */
struct bound {
    const struct step *write, *check;
    const struct value *limit;
    bool is_upper;
};

static const struct value *uncast(const struct value *value)
{
    while (value_is(value, OP_CAST))
        value = value->operands[0];
    return value;
}

/* Whether the value is what the write leaves in its place, however the sum is spelled. */
static bool is_outcome(const struct value *value, const struct step *write)
{
    struct tally tally;

    value = value_plain(value);
    if (value_alike(value, value_plain(write->value)))
        return true;
    if (!write_tallies(write, &tally) || !tally.adds)
        return false;
    if (value_is_binary(value, OP_ADD))
        return value_alike(value->operands[0], write->place) ||
               value_alike(value->operands[1], write->place);
    return value_alike(value, write->place);
}

static bool is_limit(const struct value *value, const struct step *write)
{
    if (value->integer)
        return value_is_at_least(value, 2) && value_is_at_most(value, 0x1p100) &&
               integer_compare(*value->integer, integer_greatest(write->value->type)) < 0;
    return value->kind == VALUE_STATE && !value->slot->is_unknown &&
           value->slot != write->place->slot && value->slot->writers >= ACCESS_APPOINTED;
}

static bool states_bound(const struct predicate *predicate, const struct step *write,
                         struct bound *bound)
{
    bool is_upper = is_outcome(predicate->left, write);
    const struct value *limit = uncast(is_upper ? predicate->right : predicate->left);

    *bound = (struct bound){write, predicate->check, limit, is_upper};
    return predicate->relation >= BELOW && (is_upper || is_outcome(predicate->right, write)) &&
           is_limit(limit, write) && steps_share_path(predicate->check, write);
}

/* Whether the write may raise what its place holds, or else lower it by a part that is chosen.
 * A signed change does not say which way it goes. */
static bool may_move(const struct step *write, bool up)
{
    struct tally tally;

    if (write_tallies(write, &tally))
        return tally.adds == up && !type_is_signed(tally.amount->type) &&
               (up || tally.amount->kind != VALUE_STATE);
    return write_is_setting(write);
}

/* Zero, the amount that is taken, and the range of a library's safe cast are no bounds. */
static bool may_be_limit(const struct value *value, const struct step *check,
                         const struct step *write)
{
    struct tally tally;

    return !value_is_number(value, 0) &&
           !(write_tallies(write, &tally) && value_same(value, tally.amount)) &&
           !(value_is_at_least(value, 0x1p60) && !check->node->source->audited);
}

static bool weighs(const struct predicate *predicate, const void *context)
{
    const struct step *write = context;
    const struct value *sides[] = {predicate->left, predicate->right};

    for (int i = 0; i < 2; i++)
        if (predicate->relation != UNEQUAL && may_be_limit(sides[!i], predicate->check, write) &&
            (value_contains(sides[i], value_plain(write->value)) ||
             value_reading(sides[i], write->place->slot)))
            return true;
    return false;
}

static bool reads(const struct entry *entry, const struct value *state)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (state->kind == VALUE_STATE && value_reading(check->value, state->slot))
            return true;
    return false;
}

static bool finds_no_account(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && !predicate->check->required &&
           type_is_address(predicate->left->type) && value_plain(predicate->left)->taint &&
           value_is_number(value_plain(predicate->right), 0);
}

/* A token's hook tells a mint by a payer of zero, which an account that holds tokens is not. */
static bool is_feasible(const struct step *step)
{
    if (!write_is_setting(step) && guard_before(step, finds_no_account, NULL))
        return false;

    g_autofree const struct step **conflicts = entry_conflicts(step->entry);

    return !conflicts[step->index];
}

static bool is_rival(const struct step *write, const struct step *keeper, const struct slot *slot)
{
    return write->place->slot == slot && write->entry != keeper->entry &&
           write->entry->kind != ENTRY_INTERNAL && !write->entry->is_opaque;
}

static void report(struct audit *audit, const char *check, const struct step *write,
                   const struct bound *bound)
{
    cJSON *finding = audit_report(
        audit, check, write, step_entry_site(write),
        "%s keeps `%s` %s `%s`, but %s changes `%s` with no such check.", bound->write->entry->name,
        bound->write->place->slot->name, bound->is_upper ? "within" : "from falling below",
        value_text(bound->limit), write->entry->name, write->place->slot->name);

    audit_evidence(finding, bound->check, "%s checks `%s`", bound->write->entry->name,
                   step_text(bound->check));
    audit_evidence(finding, write, "`%s` can break that bound", step_text(write));
}

/* Other ways to change what is bounded. */
static void check_writers(struct audit *audit, const struct bound *bound)
{
    const struct slot *slot = bound->write->place->slot;

    FOR_EACH (const struct step, write, slot->writes)
        if (is_rival(write, bound->write, slot) && may_move(write, bound->is_upper) &&
            write_is_setting(write) == write_is_setting(bound->write) &&
            (write_is_setting(write) || !write_sets_up(write)) &&
            !check_beside(write, weighs, write) && !reads(write->entry, bound->limit) &&
            is_feasible(write))
            report(audit, write_sets_up(write) ? "unbounded-setup" : "skipped-bound", write, bound);
}

/* Ways to move the limit past a setting, as when signers are removed from under a threshold.
 * Whoever sets a new limit outright means it for the settings to come. */
static void check_limit(struct audit *audit, const struct bound *bound)
{
    const struct value *limit = bound->limit;

    if (limit->kind != VALUE_STATE || !write_is_setting(bound->write) ||
        bound->write->place->count || outsider_can_reach(bound->write))
        return;
    FOR_EACH (const struct step, write, limit->slot->writes)
        if (is_rival(write, bound->write, limit->slot) && !write_sets_up(write) &&
            !write_is_setting(write) && may_move(write, !bound->is_upper) &&
            !entry_relies_on_slot(write->entry, bound->write->place->slot) &&
            !entry_writing(write->entry, bound->write->place->slot) && is_feasible(write))
            report(audit, "skipped-bound", write, bound);
}

void rule_skipped_bound(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) && entry->kind != ENTRY_CONSTRUCTOR)
        return;

    g_autoptr(GArray) requirements = entry_requirements(entry);
    struct bound bound;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *slot = write->place->slot;

        if (slot->is_unknown || write->value->integer || !type_bits(write->value->type))
            continue;
        FOR_EACH_PREDICATE(predicate, requirements)
        if (states_bound(predicate, write, &bound) && (!bound.is_upper || may_move(write, true))) {
            check_writers(audit, &bound);
            check_limit(audit, &bound);
        }
    }
}
