/* Two functions do the same, and one of them leaves out a condition that the other insists on. */
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/condition.h"
#include "analysis/security/state/conduct.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/payments.h"

/* How many more kinds of effect a twin may have, such as spending an allowance. */
enum { EXTRA_DEEDS = 2 };

struct path {
    const struct entry *entry;
    GArray *deeds, *conditions;
    bool takes_funds; /* from a user */
};

static void path_clear(void *item)
{
    struct path *path = item;

    g_array_unref(path->deeds);
    g_array_unref(path->conditions);
}

static GArray *paths_of(const struct contract *contract)
{
    GArray *paths = g_array_new(false, false, sizeof(struct path));

    g_array_set_clear_func(paths, path_clear);
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_transacts(entry) && !entry->end->once && !entry->is_opaque) {
            struct path path = {entry, entry_deeds(entry), entry_conditions(entry),
                                outsider_can_reach(entry->end) && entry_is_paid(entry)};

            g_array_append_val(paths, path);
        }
    return paths;
}

static bool have_same_callers(const struct entry *one, const struct entry *other)
{
    const struct step *ours = one->end, *theirs = other->end;

    if (outsider_can_reach(ours) || outsider_can_reach(theirs))
        return outsider_can_reach(ours) && outsider_can_reach(theirs);
    return ours->gate && theirs->gate && value_alike(ours->gate->value, theirs->gate->value);
}

/* Whether `other` has every effect of `keeper`, and few more. */
static bool is_twin(const struct path *keeper, const struct path *other)
{
    unsigned count = keeper->deeds->len;
    unsigned extra = outsider_can_reach(other->entry->end) ? MIN(count - 1, EXTRA_DEEDS) : 0;

    return count && other->deeds->len >= count && other->deeds->len <= count + extra &&
           deeds_in_common(keeper->deeds, other->deeds) == count &&
           keeper->takes_funds == other->takes_funds &&
           have_same_callers(keeper->entry, other->entry);
}

static bool shares(const struct path *path, const struct condition *condition)
{
    for (unsigned i = 0; i < path->conditions->len; i++) {
        const struct condition *own = &g_array_index(path->conditions, struct condition, i);

        if (own->kind == condition->kind &&
            g_str_equal(condition_name(own), condition_name(condition)))
            return true;
    }
    return false;
}

/* Each of two sales may have a condition of its own. */
static bool has_own_condition(const struct path *path, const struct path *keeper)
{
    for (unsigned i = 0; i < path->conditions->len; i++)
        if (!shares(keeper, &g_array_index(path->conditions, struct condition, i)))
            return true;
    return false;
}

/* The first write of `other` that answers to one which the condition guards in `keeper`. If the
 * condition is about an account or an item, the write must be too, and `key` is set to its own. */
static const struct step *unguarded_write(const struct condition *condition,
                                          const struct path *keeper, const struct path *other,
                                          const struct value **key)
{
    const struct value *about = condition_key(condition);
    const struct step *first = NULL;

    for (unsigned i = 0; i < keeper->deeds->len; i++) {
        const struct deed *deed = &g_array_index(keeper->deeds, struct deed, i);
        const struct step *twin = deeds_find(other->deeds, deed->kind);

        if (deed->step->kind != STEP_WRITE || !condition_guards(condition, deed->step) ||
            (first && first->index < twin->index))
            continue;
        if (!about)
            first = twin;
        for (unsigned k = 0; k < MIN(deed->step->place->count, twin->place->count); k++)
            if (value_same(value_plain(deed->step->place->operands[k]), about) &&
                twin->place->operands[k]->taint & FROM_SENDER) {
                *key = value_plain(twin->place->operands[k]);
                first = twin;
            }
    }
    return first;
}

static void report(struct audit *audit, const struct condition *condition, const struct step *write,
                   const struct value *key)
{
    const struct step *check = condition->check;
    const struct node *site = step_entry_site(write);

    /* A function that is inherited as it stands has no line of its own in the project. */
    cJSON *finding =
        audit_report(audit, "skipped-check", write, site->source->audited ? site : step_site(check),
                     "%s makes a change that %s makes too, without its check of `%s`%s%s.",
                     write->entry->name, check->entry->name, condition_name(condition),
                     key ? " for " : "", key ? value_text(key) : "");
    audit_evidence(finding, check, "%s checks `%s`", check->entry->name, step_text(check));
    audit_evidence(finding, write, "%s changes `%s` whatever that check would say",
                   write->entry->name, write->place->slot->name);
}

/* A way out that has code of its own is left open on purpose, for emergencies. */
static bool is_emergency_exit(const struct condition *condition, const struct path *keeper,
                              const struct path *other)
{
    const struct step *ours = payout_after(keeper->entry->steps->pdata[0]);
    const struct step *theirs = payout_after(other->entry->steps->pdata[0]);

    return condition->kind == CONDITION_PAUSE && ours && theirs && !other->takes_funds &&
           step_site(ours) != step_site(theirs);
}

/* Whether the check looks at state that its own function changes. */
static bool tests_own_effect(const struct step *check)
{
    FOR_EACH_STEP (write, STEP_WRITE, check->entry)
        if (value_reading(check->value, write->place->slot))
            return true;
    return false;
}

/* What a twin does besides may be why it needs no permit, or may stop a second call. A bound on a
 * running total is for skipped_bound. */
static bool binds(const struct condition *condition, const struct path *keeper,
                  const struct path *other)
{
    bool does_more = other->deeds->len > keeper->deeds->len;

    if (tests_own_effect(condition->check))
        return !does_more && condition->kind != CONDITION_MAXIMUM &&
               condition->kind != CONDITION_MINIMUM;
    return condition->kind == CONDITION_PERMIT ? !does_more
                                               : !is_emergency_exit(condition, keeper, other);
}

static bool compare_twins(struct audit *audit, const struct path *keeper, const struct path *other)
{
    if (!is_twin(keeper, other) || has_own_condition(other, keeper))
        return false;
    for (unsigned i = 0; i < keeper->conditions->len; i++) {
        const struct condition *condition = &g_array_index(keeper->conditions, struct condition, i);
        const struct value *key = NULL;
        const struct step *write = unguarded_write(condition, keeper, other, &key);

        if (write && !entry_tests_for(other->entry, condition->subject, key) &&
            binds(condition, keeper, other)) {
            report(audit, condition, write, key);
            return true;
        }
    }
    return false;
}

/* Whether most of the project's own functions that users can call obey the pause. */
static bool is_widely_obeyed(const GArray *paths, const struct condition *pause)
{
    unsigned obeying = 0, all = 0;

    for (unsigned i = 0; i < paths->len; i++) {
        const struct path *path = &g_array_index(paths, struct path, i);

        if (outsider_can_reach(path->entry->end) && path->entry->function->source->audited) {
            all++;
            obeying += shares(path, pause);
        }
    }
    return obeying * 2 > all;
}

static const struct step *first_common_write(const struct path *keeper, const struct path *other)
{
    const struct step *first = NULL;

    for (unsigned i = 0; i < other->deeds->len; i++) {
        const struct deed *deed = &g_array_index(other->deeds, struct deed, i);

        if (deed->step->kind == STEP_WRITE && deeds_find(keeper->deeds, deed->kind) &&
            (!first || deed->step->index < first->index))
            first = deed->step;
    }
    return first;
}

/* A pause may leave a way out on purpose, but hardly a second way in. */
static bool compare_entrances(struct audit *audit, const GArray *paths, const struct path *keeper,
                              const struct path *other)
{
    const struct step *write =
        keeper->takes_funds && other->takes_funds ? first_common_write(keeper, other) : NULL;

    for (unsigned i = 0; write && i < keeper->conditions->len; i++) {
        const struct condition *pause = &g_array_index(keeper->conditions, struct condition, i);

        if (pause->kind == CONDITION_PAUSE && !entry_tests(other->entry, pause->subject) &&
            is_widely_obeyed(paths, pause)) {
            report(audit, pause, write, NULL);
            return true;
        }
    }
    return false;
}

void rule_skipped_check(struct audit *audit, const struct entry *entry)
{
    if (entry->kind != ENTRY_CONSTRUCTOR)
        return;

    g_autoptr(GArray) paths = paths_of(entry->contract);
    for (unsigned i = 0; i < paths->len; i++)
        for (unsigned j = 0; j < paths->len; j++) {
            const struct path *other = &g_array_index(paths, struct path, i);
            const struct path *keeper = &g_array_index(paths, struct path, j);

            if (i != j && keeper->conditions->len &&
                (compare_twins(audit, keeper, other) ||
                 compare_entrances(audit, paths, keeper, other)))
                break;
        }
}
