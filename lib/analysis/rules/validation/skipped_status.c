/* The functions that act on an item all ask what state it is in, but for one. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/condition.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/payments.h"

enum { LEAST_KEEPERS = 2 };

static bool is_about_argument(const struct value *place)
{
    return place->count && value_plain(place->operands[place->count - 1])->kind == VALUE_ARGUMENT;
}

static bool is_status(const struct slot *slot)
{
    return g_str_equal(slot->type, "bool") || g_str_has_prefix(slot->type, "enum ");
}

/* The check by which the entry insists on a state of the item that its caller names. */
static const struct step *insisting(const struct entry *entry, const struct slot *status)
{
    g_autoptr(GArray) conditions = entry_conditions(entry);

    for (unsigned i = 0; i < conditions->len; i++) {
        const struct condition *condition = &g_array_index(conditions, struct condition, i);

        if (condition->subject->slot == status)
            return condition->check;
    }
    return NULL;
}

/* One check for each function that makes it. */
static GPtrArray *keepers_of(const struct slot *status)
{
    GPtrArray *keepers = g_ptr_array_new();
    const struct entry *seen = NULL;

    FOR_EACH (const struct step, read, status->reads) {
        const struct step *check = read->entry != seen && entry_transacts(read->entry)
                                       ? insisting(read->entry, status)
                                       : NULL;

        seen = read->entry;
        if (check)
            g_ptr_array_add(keepers, (void *)check);
    }
    return keepers;
}

static bool is_part_of_item(const struct value *value, const void *context)
{
    const struct value *status = context;

    return value->kind == VALUE_STATE && value->count && value->slot != status->slot &&
           value_alike(value_plain(value->operands[value->count - 1]),
                       value_plain(status->operands[status->count - 1]));
}

/* A payment of what is stored for the item, which the entry leaves standing. */
static const struct step *settlement(const struct step *write)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, write->entry) {
        const struct value *owed = step_pays_out(step, &payment) && steps_share_path(step, write)
                                       ? value_find(payment.amount, is_part_of_item, write->place)
                                       : NULL;

        if (owed && !entry_writing(write->entry, owed->slot))
            return step;
    }
    return NULL;
}

/* Whether some check looks at state that the entry changes, and so may stop a second call. */
static bool has_other_latch(const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        FOR_EACH_STEP (check, STEP_CHECK, entry)
            if (write->place->count && value_reading(check->value, write->place->slot))
                return true;
    return false;
}

static bool is_fresh(const struct step *write)
{
    FOR_EACH_STEP (other, STEP_WRITE, write->entry)
        if (other != write && other->node == write->node)
            return true;
    return false;
}

void rule_skipped_status(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || entry->is_opaque)
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        const struct slot *status = write->place->slot;

        if (!is_status(status) || !write->value->integer || !is_about_argument(write->place) ||
            is_fresh(write) || entry_relies_on_slot(entry, status) || has_other_latch(entry))
            continue;

        g_autoptr(GPtrArray) keepers = keepers_of(status);
        const struct step *payment = settlement(write);
        if (keepers->len < (payment ? 1 : LEAST_KEEPERS) ||
            (!payment && (!g_str_has_prefix(status->type, "enum ") || !outsider_can_reach(write))))
            continue;

        cJSON *finding = audit_report(audit, "skipped-status", write, NULL,
                                      "%s sets `%s` without asking what it was, so it also acts on "
                                      "an item that is already settled.",
                                      entry->name, status->name);
        FOR_EACH (const struct step, check, keepers)
            audit_evidence(finding, check, "%s checks `%s`", check->entry->name, step_text(check));
        audit_evidence(finding, payment, "this payment is made again");
    }
}
