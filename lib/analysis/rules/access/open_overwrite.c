/* An entry notes its caller as the holder of an id that they pick, and does not ask whether it is
 * taken. A stranger then puts themselves in the place of another. */
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

static bool has_picked_keys(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (!caller_picks(place->operands[i]))
            return false;
    return place->count > 0;
}

static bool is_key(const struct value *value, const void *context)
{
    const struct value *place = context;

    for (unsigned i = 0; value->kind == VALUE_ARGUMENT && i < place->count; i++)
        if (value_contains(place->operands[i], value))
            return true;
    return false;
}

/* What is kept under one of the keys. A token's name or decimals say nothing of its holder. */
static bool is_record(const struct value *value, const void *place)
{
    bool is_lookup =
        value->kind == VALUE_STATE ||
        (value->kind == VALUE_REPLY && value->count > 1 && !step_is_effect(value->step));

    return is_lookup && value_trace(value, is_key, place);
}

/* The id is that of an NFT, which only its owner can hand in. */
static bool takes_in(const struct entry *entry, const struct value *place)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment) && value_find(payment.amount, is_key, place))
            return true;
    return false;
}

/* A check in another entry that admits only the account which this write notes. */
static const struct step *holders_check(const struct step *write)
{
    FOR_EACH (const struct step, read, write->place->slot->reads)
        FOR_EACH_STEP (check, STEP_CHECK, read->entry)
            if (read->entry != write->entry && check->required &&
                check->value->taint & FROM_CALLER && value_contains(check->value, read->value))
                return check;
    return NULL;
}

void rule_open_overwrite(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || audit_has_reported(audit))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->access != ACCESS_ANYONE || !value_is_caller(write->value) ||
            !has_picked_keys(write->place))
            continue;

        const struct step *check = holders_check(write);
        if (!check || entry_relies_on(entry, is_record, write->place) ||
            step_needs_signature(write) || takes_in(entry, write->place))
            continue;

        cJSON *finding = audit_report(audit, "open-overwrite", write, NULL,
                                      "%s never checks that its place in `%s` is vacant, so anyone "
                                      "can take the place of its holder.",
                                      entry->name, write->place->slot->name);
        audit_evidence(finding, write,
                       "the attacker names an id that is taken, and `%s` runs again",
                       step_text(write));
        audit_evidence(finding, check,
                       "the attacker now passes this check, and the victim fails it");
        return;
    }
}
