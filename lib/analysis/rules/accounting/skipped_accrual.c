/* Interest and rewards accrue as (now - mark) * rate, after which the mark is moved up to now. Now
 * is the clock, or an index that only grows. A change of the rate that does not come after an
 * accrual applies to all the time since the mark. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/books/books.h"

enum { QUOTED = 2, FACTOR_DEPTH = 6 };

struct accrual {
    const struct step *product;
    const struct value *mark, *rate; /* both are state */
};

/* Whether the entry goes on to set the mark to what it was measured against. */
static bool is_moved_up(const struct value *mark, const struct value *now)
{
    FOR_EACH (const struct step, write, mark->slot->writes)
        if (write->entry == mark->step->entry && write->place->slot == mark->slot &&
            step_reaches(mark->step, write) &&
            (value_alike(value_plain(write->value), now) ||
             (now->taint & write->value->taint & (FROM_TIME | FROM_HEIGHT))))
            return true;
    return false;
}

static bool is_index(const struct value *now, const struct value *mark)
{
    return now->taint & FROM_STATE && !(now->taint & FROM_BALANCE) && mark->count;
}

/* The mark, if the value is what has passed since one, or a multiple of that. */
static const struct value *mark_within(const struct value *value, unsigned depth)
{
    value = value_formula(value);
    if (value_is_binary(value, OP_SUB)) {
        const struct value *now = value_plain(value->operands[0]);
        const struct value *mark = value_plain(value->operands[1]);

        return mark->kind == VALUE_STATE && !mark->slot->is_unknown &&
                       (now->taint & (FROM_TIME | FROM_HEIGHT) || is_index(now, mark)) &&
                       is_moved_up(mark, now)
                   ? mark
                   : NULL;
    }

    bool multiplies = value_is_binary(value, OP_MUL);
    if (depth == FACTOR_DEPTH || (!multiplies && !value_is_binary(value, OP_DIV)))
        return NULL;

    const struct value *mark = mark_within(value->operands[0], depth + 1);
    return mark || !multiplies ? mark : mark_within(value->operands[1], depth + 1);
}

static void add_rates(GArray *accruals, struct accrual accrual, const struct value *factor,
                      unsigned depth)
{
    factor = value_formula(factor);
    if (factor->kind == VALUE_STATE && !factor->slot->is_unknown && type_bits(factor->type)) {
        for (unsigned i = 0; i < accruals->len; i++) {
            const struct accrual *known = &g_array_index(accruals, struct accrual, i);

            if (known->mark->slot == accrual.mark->slot && known->rate->slot == factor->slot)
                return;
        }
        accrual.rate = factor;
        g_array_append_val(accruals, accrual);
    } else if (depth < FACTOR_DEPTH &&
               (value_is_binary(factor, OP_MUL) || value_is_binary(factor, OP_DIV) ||
                value_is_binary(factor, OP_ADD))) {
        add_rates(accruals, accrual, factor->operands[0], depth + 1);
        add_rates(accruals, accrual, factor->operands[1], depth + 1);
    }
}

static void find_accruals(GArray *accruals, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        unsigned sides = step_computes(step, OP_MUL) ? 2 : step_computes(step, OP_DIV);

        for (unsigned i = 0; i < sides && step->value->matters; i++) {
            const struct value *mark = mark_within(step->value->operands[i], 0);

            if (mark)
                add_rates(accruals, (struct accrual){step, mark}, step->value->operands[!i], 0);
        }
    }
}

/* A rate of one account counts for that account's mark alone, and a rate of all for a mark of all:
 * no function could bring every account up to date. */
static bool is_in_step(const struct accrual *accrual)
{
    return accrual->rate->slot != accrual->mark->slot &&
           (accrual->rate->count > 0) == (accrual->mark->count > 0) &&
           values_share_keys(accrual->rate, accrual->mark);
}

/* Whether the accrual has read the new rate, and not the old one. */
static bool comes_too_late(const struct step *write, const struct accrual *accrual)
{
    bool is_read_after = false;

    FOR_EACH (const struct step, read, accrual->rate->slot->reads) {
        if (read->entry != write->entry || read->node != accrual->rate->step->node)
            continue;
        if (step_reaches(read, write))
            return false;
        is_read_after |= step_reaches(write, read);
    }
    return is_read_after;
}

/* Keys that a loop or another contract gives are not compared. */
static bool are_two_parties(const struct value *one, const struct value *other)
{
    bool differ = false;

    for (unsigned i = 0; i < MIN(one->count, other->count); i++) {
        const struct value *keys[] = {value_plain(one->operands[i]),
                                      value_plain(other->operands[i])};

        differ |= !value_alike(keys[0], keys[1]) && type_is_address(keys[0]->type) &&
                  (keys[0]->kind == VALUE_ARGUMENT || value_is_caller(keys[0])) &&
                  (keys[1]->kind == VALUE_ARGUMENT || value_is_caller(keys[1]));
    }
    return differ;
}

static bool accrues(const struct step *write, const struct accrual *accrual)
{
    FOR_EACH (const struct step, moved, accrual->mark->slot->writes)
        if (steps_share_path(moved, write) && !are_two_parties(moved->place, write->place))
            return !comes_too_late(write, accrual);
    return false;
}

/* Nothing can have accrued to a record that is made here. */
static bool opens_record(const struct step *write)
{
    for (unsigned i = 0; i < write->place->count; i++)
        if (write->place->operands[i]->taint & FROM_STATE &&
            type_bits(write->place->operands[i]->type))
            return true;
    return false;
}

static bool is_contract(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && g_str_has_prefix(value->type, "contract ");
}

/* Where only another contract may call, it is up to that one to accrue first. */
static bool serves_contract(const struct step *write)
{
    return write->gate && value_find(write->gate->value, is_contract, NULL);
}

/* A setting has one writer, but a sum has many, and they tell whether it is meant to be a rate. */
static bool mostly_accrues(const struct accrual *accrual)
{
    g_autoptr(GHashTable) keeping = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) breaking = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct step, write, accrual->rate->slot->writes)
        if (step_is_routine(write))
            g_hash_table_add(accrues(write, accrual) ? keeping : breaking,
                             (void *)step_site(write));
    return g_hash_table_size(keeping) >= g_hash_table_size(breaking);
}

static void check_accrual(struct audit *audit, const struct accrual *accrual)
{
    const struct slot *rate = accrual->rate->slot;
    g_autoptr(GPtrArray) keepers = g_ptr_array_new();

    FOR_EACH (const struct step, write, rate->writes)
        if (keepers->len < QUOTED && step_is_routine(write) && accrues(write, accrual) &&
            (!keepers->len || ((struct step *)keepers->pdata[0])->entry != write->entry))
            g_ptr_array_add(keepers, (void *)write);

    FOR_EACH (const struct step, write, rate->writes) {
        if (write->place->slot != rate || !step_is_routine(write) || accrues(write, accrual) ||
            opens_record(write) || serves_contract(write) ||
            (slot_is_amount(rate) && !mostly_accrues(accrual)))
            continue;

        cJSON *finding = audit_report(audit, "skipped-accrual", write, step_entry_site(write),
                                      "%s changes `%s` without first settling what has accrued "
                                      "since `%s`, so the new value applies to the past.",
                                      write->entry->name, rate->name, accrual->mark->slot->name);
        audit_evidence(finding, write, "`%s` leaves `%s` behind", step_text(write),
                       accrual->mark->slot->name);
        audit_evidence(finding, accrual->product, "`%s` applies it to all that has passed",
                       step_text(accrual->product));
        FOR_EACH (const struct step, kept, keepers)
            audit_evidence(finding, kept, "%s does accrue when it changes `%s`", kept->entry->name,
                           rate->name);
    }
}

void rule_skipped_accrual(struct audit *audit, const struct entry *first)
{
    if (!entry_is_first(first))
        return;

    g_autoptr(GArray) accruals = g_array_new(false, false, sizeof(struct accrual));
    FOR_EACH (const struct entry, entry, first->contract->entries)
        find_accruals(accruals, entry);
    for (unsigned i = 0; i < accruals->len; i++)
        if (is_in_step(&g_array_index(accruals, struct accrual, i)))
            check_accrual(audit, &g_array_index(accruals, struct accrual, i));
}
