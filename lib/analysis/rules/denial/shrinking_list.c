/* A loop that counts its way up a list while it removes from that list. Each removal moves another
 * element into a place that the loop has passed, and leaves the list shorter than it was. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

/* It goes up by one in every round, whether or not something was removed. */
static bool is_counter(const struct value *value, const struct step *loop)
{
    if (value->kind != VALUE_PHI || value->step != loop || value->count != 2)
        return false;

    const struct value *next = value_plain(value->operands[1]);
    return value_is_binary(next, OP_ADD) && next->operands[0] == value &&
           value_is_number(next->operands[1], 1);
}

/* The read of the list's element at the counter. */
static const struct step *visit_of(const struct step *removal, const struct step *loop,
                                   const struct value *counter)
{
    const struct value *length = removal->place;

    FOR_EACH_STEP (read, STEP_READ, loop->entry) {
        const struct slot *element = read->place->slot;

        while (element && element->parent != length->slot->parent)
            element = element->parent;
        if (element && step_in_loop(read, loop) && read->place->count > length->count &&
            value_plain(read->place->operands[length->count]) == counter &&
            values_share_keys(read->place, length))
            return read;
    }
    return NULL;
}

static bool finds_match(const struct predicate *predicate, const void *loop)
{
    return predicate->relation == EQUAL && step_in_loop(predicate->check, loop) &&
           predicate->left->taint & FROM_STATE && predicate->right->taint & FROM_SENDER &&
           !(predicate->right->taint & FROM_STATE);
}

static bool changes_in(const struct value *value, const void *loop)
{
    return (value->kind == VALUE_STATE || value->kind == VALUE_PHI) &&
           step_in_loop(value->step, loop);
}

static void check_removal(struct audit *audit, const struct step *removal, const struct step *loop)
{
    const struct value *condition = loop->value;

    if (!condition || (condition->op != OP_LT && condition->op != OP_LE) ||
        !is_counter(value_plain(condition->operands[0]), loop) ||
        !step_leads_to_next_round(removal, loop))
        return;

    /* A search for one element misses nothing by going on, as long as it minds the new length. */
    const struct step *visit = visit_of(removal, loop, value_plain(condition->operands[0]));
    bool overruns = !value_find(condition->operands[1], changes_in, loop);
    if (!visit || (!overruns && guard_before(removal, finds_match, loop)))
        return;

    cJSON *finding = audit_report(
        audit, overruns ? "overrun-list" : "skipped-element", loop, NULL,
        overruns ? "%s removes from `%s` in a loop whose end was fixed beforehand, so it runs past "
                   "the end of the shorter list and reverts."
                 : "%s removes from `%s` in a loop and moves on, so it skips the element that "
                   "takes the removed one's place.",
        loop->entry->name, removal->place->slot->parent->name);
    audit_evidence(finding, removal, "the list becomes shorter, and its elements move");
    audit_evidence(finding, visit, "the next round reads the next place all the same");
}

void rule_shrinking_list(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!write->loop || !g_str_equal(write->place->slot->key, "length") ||
            !write_tallies(write, &tally) || tally.adds)
            continue;
        FOR_EACH_STEP (loop, STEP_LOOP, entry)
            if (step_in_loop(write, loop))
                check_removal(audit, write, loop);
    }
}
