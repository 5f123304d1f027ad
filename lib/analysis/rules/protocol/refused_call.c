/* A call into one of the project's own contracts, whose check of the caller this one never passes.
 * In the callee, msg.sender is this contract and not the account that called it. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"

#include <string.h>

/* Why the account that the callee admits is not this contract. */
struct refusal {
    struct principal admitted;
    const struct step *witness;
    const char *reason;
};

static bool is_this(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is(value, OP_THIS);
}

static bool refuse(struct refusal *refusal, const struct step *witness, const char *reason)
{
    refusal->witness = witness;
    refusal->reason = reason;
    return true;
}

static bool calls_itself(const struct step *call, struct refusal *refusal)
{
    if (!value_is(call->call->receiver, OP_THIS))
        return false;
    FOR_EACH (const struct step, write, refusal->admitted.account->writes)
        if (value_find(write->value, is_this, NULL))
            return false;
    return refuse(refusal, call, "a call through `this` comes from the contract itself");
}

/* `IRouter router` is no seat for a contract that is no router. */
static bool is_of_another_type(const struct step *call, struct refusal *refusal)
{
    const struct slot *account = refusal->admitted.account;
    const struct node *type =
        contract_of_type(refusal->admitted.check->entry->contract->ast, account->type);
    unsigned missing = 0, present = 0;

    if (!type || !account->writes->len || contract_can_call_anything(call->entry->contract))
        return false;
    FOR_EACH (const struct node, item, type->items)
        if (item->kind == NODE_FUNCTION && item->traits & IS_EXPOSED &&
            !(item->traits & IS_CONSTRUCTOR))
            ++*(contract_member_for(call->entry->contract->node, item) ? &present : &missing);
    return missing && !present &&
           refuse(refusal, account->writes->pdata[0],
                  "that account is a contract of another type, with none of this one's functions");
}

/* The callee was made in this very call, so nobody has handed its seat on. */
static bool was_made_for_another(const struct step *call, struct refusal *refusal)
{
    const struct value *receiver = value_plain(call->call->receiver);
    const struct step *seating = NULL;

    if (receiver->kind != VALUE_REPLY || receiver->step->call->kind != CALL_CREATE)
        return false;
    FOR_EACH (const struct step, write, refusal->admitted.account->writes) {
        if (write->entry->kind == ENTRY_CONSTRUCTOR)
            seating = write;
        else if (write->once || write->access < ACCESS_APPOINTED)
            return false;
    }
    if (!seating || seating->value->kind != VALUE_ARGUMENT)
        return false;

    const struct value *given = call_argument(receiver->step->call, seating->value->position);
    return given && (value_is_caller(given) || given->kind == VALUE_ARGUMENT) &&
           refuse(refusal, receiver->step, "the callee is made here, and given another account");
}

/* The deployer's seat, or the one that decides who has the other. */
static bool outranks(const struct slot *account, const struct slot *other)
{
    struct principal setter;

    FOR_EACH (const struct step, write, other->writes)
        if (entry_admits_one(write->entry, &setter))
            return setter.account == account;
    FOR_EACH (const struct step, write, account->writes)
        if (write->entry->kind == ENTRY_CONSTRUCTOR && value_is_caller(write->value))
            return true;
    return false;
}

/* The callee keeps a seat for this contract, apart from its administrator's. A contract that fills
 * either seat is meant to be that administrator. */
static bool has_another_seat(const struct step *call, struct refusal *refusal)
{
    const struct slot *account = refusal->admitted.account;
    const struct contract *callee = refusal->admitted.check->entry->contract;
    struct principal seat = {0}, other;
    g_autoptr(GPtrArray) used = entries_called(call->entry->contract, callee);

    FOR_EACH (const struct entry, entry, used)
        if (entry_admits_one(entry, &other) && other.account != account &&
            outranks(account, other.account))
            seat = other;
    if (!seat.account || call_created_callee(call))
        return false;
    FOR_EACH (const struct entry, entry, used)
        if (entry_writing(entry, account) || entry_writing(entry, seat.account))
            return false;
    return refuse(refusal, seat.check, "this contract's other calls need it to be this account");
}

static bool refuses(const struct step *call, const struct entry *callee, struct refusal *refusal)
{
    return entry_admits_one(callee, &refusal->admitted) &&
           (calls_itself(call, refusal) || is_of_another_type(call, refusal) ||
            was_made_for_another(call, refusal) || has_another_seat(call, refusal));
}

void rule_refused_call(struct audit *audit, const struct entry *entry)
{
    if (!contract_is_deployable(entry->contract))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        struct refusal refusal = {0};
        unsigned refusals = 0;

        if (call->call->kind != CALL_FUNCTION)
            continue;
        FOR_EACH (const struct entry, callee, call_entries(call))
            refusals += refuses(call, callee, &refusal);
        if (!refusals || refusals < call_contracts(call)->len)
            continue;

        const struct step *check = refusal.admitted.check;
        cJSON *finding = audit_report(
            audit, "refused-call", call, NULL,
            "%s calls %s.%s, which admits only `%s`. That account is not %s, so the call fails.",
            entry->name, check->entry->contract->name, check->entry->name, refusal.admitted.name,
            entry->contract->name);
        audit_evidence(finding, call, "`%s` is called with %s as msg.sender", step_text(call),
                       entry->contract->name);
        audit_evidence(finding, check, "%s.%s admits only `%s`", check->entry->contract->name,
                       check->entry->name, refusal.admitted.name);
        audit_evidence(finding, refusal.witness, "%s", refusal.reason);
    }
}
