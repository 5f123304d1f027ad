/* A name that the caller picks and that can be used only once: the id of a record, or the salt of a
 * clone's address. Whoever sees the pending call can use it first, with terms of their own. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/estimate.h"
#include "analysis/security/toll.h"

static bool is_unbound(const struct value *value, const void *context)
{
    const struct call *creation = context;

    FOR_EACH (const struct value, argument, creation->arguments)
        if (value_contains(argument, value))
            return false;
    return (value_is(value, OP_SENDER) || value->kind == VALUE_ARGUMENT) &&
           !value_contains(creation->salt, value) && !value_contains(creation->data, value);
}

/* A call that tells the new contract something which its address does not depend on. */
static const struct step *setup_of(const struct step *creation)
{
    FOR_EACH_STEP (step, STEP_CALL, creation->entry) {
        const struct value *receiver = value_plain(step->call->receiver);

        if (receiver->step != creation || receiver->kind != VALUE_REPLY || step->call->is_view)
            continue;
        FOR_EACH (const struct value, argument, step->call->arguments)
            if (value_find(argument, is_unbound, creation->call))
                return step;
    }
    return NULL;
}

static void check_salt(struct audit *audit, const struct step *step)
{
    const struct value *salt = step->call->salt;

    if (!salt || !(salt->taint & FROM_ARGUMENT) || salt->taint & ~(FROM_ARGUMENT | FROM_UNKNOWN) ||
        step->access != ACCESS_ANYONE || step_needs_signature(step))
        return;

    const struct step *setup = setup_of(step);
    if (!setup)
        return;

    cJSON *finding = audit_report(audit, "taken-address", step, NULL,
                                  "The address that %s creates does not depend on who calls it, or "
                                  "on all that they ask for. Anyone can take it first.",
                                  step->entry->name);
    audit_evidence(finding, step,
                   "the attacker uses the same salt first, and the victim's call fails");
    audit_evidence(finding, setup,
                   "the contract at that address is set up on the attacker's terms");
}

static bool finds_free(const struct predicate *predicate, const void *context)
{
    const struct value *place = context, *state = value_plain(predicate->left);

    return predicate->check->required && predicate->relation == EQUAL &&
           value_is_number(value_plain(predicate->right), 0) && state->kind == VALUE_STATE &&
           state->count == 1 && state->slot->root == place->slot->root &&
           values_share_keys(state, place);
}

/* No record under that id has to be there already, as one does for a bid on an item. */
static bool finds_record(const struct predicate *predicate, const void *id)
{
    const struct value *state = value_plain(predicate_affirms(predicate));

    return predicate->check->required && state && state->kind == VALUE_STATE && state->count &&
           value_same(value_plain(state->operands[0]), id);
}

/* The caller opens a record of their own with any amount. An id that has a price is for sale. */
static void check_id(struct audit *audit, const struct step *write)
{
    const struct value *id =
        write->place->count == 1 ? value_plain(write->place->operands[0]) : NULL;

    if (!id || id->kind != VALUE_ARGUMENT || !(type_bits(id->type) || type_fixed_bytes(id->type)) ||
        write->access != ACCESS_ANYONE || !value_is_caller(value_plain(write->value)) ||
        !entry_takes_any_amount(write->entry))
        return;

    const struct step *check = guard_before(write, finds_free, write->place);
    if (!check || !dust_can_reach(write) || step_needs_signature(write) ||
        guard_before(write, finds_record, id))
        return;

    cJSON *finding =
        audit_report(audit, "taken-id", check, NULL,
                     "The caller of %s picks an id that must be new. Anyone can copy it "
                     "from the pending call, and use it first with the smallest amount.",
                     write->entry->name);
    audit_evidence(finding, write, "the attacker's record takes the id");
    audit_evidence(finding, check, "the victim's call then fails this check");
}

void rule_taken_first(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        check_salt(audit, step);
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        check_id(audit, write);
}
