/* Numbers of two kinds that are taken for each other: seconds and blocks, or a vault's shares and
 * its assets. */
#include "analysis/ast/words.h"
#include "analysis/dataflow/formula.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"

#include <string.h>

enum measure { NO_MEASURE, SECONDS, BLOCKS, SHARES, ASSETS, SEVERAL };

enum { DEPTH_LIMIT = 4, WRITES_LIMIT = 8 };

static const char *const MEASURES[] = {
    [SECONDS] = "seconds", [BLOCKS] = "blocks", [SHARES] = "shares", [ASSETS] = "assets"};

/* What a number counts, and the value from which that is known. */
struct quantity {
    enum measure measure;
    const struct value *origin;
};

static const struct value *vault_of(struct quantity quantity)
{
    return quantity.measure >= SHARES ? value_plain(quantity.origin->step->call->receiver) : NULL;
}

static bool is_duration(const struct value *value)
{
    const char *unit = value->integer && value->node && value->node->kind == NODE_LITERAL
                           ? strrchr(node_text(value->node), ' ')
                           : NULL;

    return unit && word_among(unit + 1, "minutes hours days weeks");
}

/* Any token has balanceOf, so the interface must show this one to be a vault. */
static bool is_holding_of_shares(const struct value *value)
{
    const struct value *token = value->step->call->receiver;

    FOR_EACH (const struct entry, entry, value->step->entry->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (value_alike(value_plain(step->call->receiver), value_plain(token)) &&
                (token->taint == FROM_STATE || entry == value->step->entry) &&
                (call_is(step->call, ROLE_GIVES_SHARES) || call_is(step->call, ROLE_TAKES_SHARES)))
                return true;
    return false;
}

static enum measure own_measure(const struct value *value)
{
    if (value_is(value, OP_TIMESTAMP) || is_duration(value))
        return SECONDS;
    if (value_is(value, OP_BLOCK_NUMBER))
        return BLOCKS;
    if (value_replies_to(value, ROLE_GIVES_ASSETS))
        return ASSETS;
    if (value_replies_to(value, ROLE_GIVES_SHARES) ||
        (value_replies_to(value, ROLE_BALANCE) && is_holding_of_shares(value)))
        return SHARES;
    return NO_MEASURE;
}

static struct quantity joined(struct quantity one, struct quantity other)
{
    if (!one.measure || !other.measure)
        return one.measure ? one : other;
    return one.measure == other.measure ? one : (struct quantity){SEVERAL};
}

/* A sum, a difference or a choice counts what its parts do, and state what is written to it. */
static struct quantity quantity_of(const struct value *value, unsigned depth)
{
    value = value_plain(value);

    struct quantity quantity = {own_measure(value), value};
    if (quantity.measure || depth == DEPTH_LIMIT)
        return quantity;
    if (value_is_binary(value, OP_ADD) || value_is_binary(value, OP_SUB) ||
        value->kind == VALUE_PHI)
        for (unsigned i = 0; i < value->count; i++)
            quantity = joined(quantity, quantity_of(value->operands[i], depth + 1));
    if (value->kind == VALUE_STATE && value->slot->writes->len <= WRITES_LIMIT && depth < 2)
        FOR_EACH (const struct step, write, value->slot->writes)
            if (write->place->slot == value->slot && !value->slot->is_unknown)
                quantity = joined(quantity, quantity_of(write->value, 2));
    return quantity;
}

static bool clash(struct quantity one, struct quantity other)
{
    if (one.measure > other.measure)
        return clash(other, one);
    return (one.measure == SECONDS && other.measure == BLOCKS) ||
           (one.measure == SHARES && other.measure == ASSETS &&
            value_alike(vault_of(one), vault_of(other)));
}

static void add_origin(cJSON *finding, struct quantity quantity)
{
    g_autofree char *note = g_strdup_printf("this is a number of %s", MEASURES[quantity.measure]);

    audit_evidence_at(finding, quantity.origin->node, note);
}

/* The time and the height are often added up as a seed, where their units do not matter. */
static bool is_seed(const struct value *sum)
{
    return value_is(sum, OP_ADD) && value_plain(sum->operands[0])->kind != VALUE_STATE &&
           sum->operands[0]->taint && value_plain(sum->operands[1])->kind != VALUE_STATE &&
           sum->operands[1]->taint;
}

static void check_operation(struct audit *audit, const struct step *step, const struct value *value)
{
    struct quantity left = quantity_of(value->operands[0], 0);
    struct quantity right = left.measure ? quantity_of(value->operands[1], 0) : left;

    if (!clash(left, right) || (left.measure <= BLOCKS && is_seed(value)))
        return;

    cJSON *finding = audit_report(audit, "mixed-units", step, NULL,
                                  "`%s` treats a number of %s and a number of %s as alike.",
                                  step_text(step), MEASURES[left.measure], MEASURES[right.measure]);
    add_origin(finding, left);
    add_origin(finding, right);
}

static void check_argument(struct audit *audit, const struct step *step, enum role role,
                           enum measure wanted)
{
    const struct value *amount = call_marked(step->call, role, MARK_AMOUNT);
    struct quantity given = amount ? quantity_of(amount, 0) : (struct quantity){0};

    if (given.measure != (wanted == SHARES ? ASSETS : SHARES) ||
        !value_alike(vault_of(given), value_plain(step->call->receiver)))
        return;

    cJSON *finding = audit_report(audit, "mixed-units", step, NULL,
                                  "The vault's %s takes a number of %s, and is given one of %s.",
                                  step->call->name, MEASURES[wanted], MEASURES[given.measure]);
    add_origin(finding, given);
    audit_evidence(finding, step,
                   "it is taken for %s, which is right only while a share is worth "
                   "exactly one asset",
                   MEASURES[wanted]);
}

void rule_mixed_units(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step_computes(step, OP_ADD) || step_computes(step, OP_SUB) ||
            (step->kind == STEP_CHECK && op_is_ordering(step->value->op)))
            check_operation(audit, step, step->value);
        if (step->kind == STEP_CALL) {
            check_argument(audit, step, ROLE_TAKES_SHARES, SHARES);
            check_argument(audit, step, ROLE_TAKES_ASSETS, ASSETS);
        }
    }
}
