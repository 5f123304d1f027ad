/* A pool, lender, bridge or oracle calls back through a public function, whose arguments are to be
 * believed only if it really is that contract that calls, and on this contract's own request. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_caller(const struct value *value, const void *unused)
{
    (void)unused;
    return value_is(value, OP_SENDER);
}

static const struct step *open_effect(const struct entry *entry, enum access access)
{
    const struct step *first = NULL;
    struct payment payment;

    FOR_EACH (const struct step, step, entry->steps) {
        if (!step_is_effect(step) || (step->access > access && !caller_vouches_for_self(step)))
            continue;
        if (step_pays(step, &payment))
            return step;
        first = first ? first : step;
    }
    return first;
}

static bool is_set_around_call(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        FOR_EACH_STEP (call, STEP_CALL, write->entry)
            if (step_is_effect(call) && step_reaches(write, call))
                return true;
    return false;
}

/* A flag or hash set for the length of its own request serves as well. */
static bool expects_request(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate->left->kind == VALUE_STATE && !type_is_address(predicate->left->type) &&
           predicate->relation <= UNEQUAL && is_set_around_call(predicate->left->slot) &&
           (predicate->relation == UNEQUAL ? value_is_number(predicate->right, 0)
                                           : predicate->right->taint != 0);
}

/* Books that are kept under the party, or calls made on it or for it, answer for who it is. */
static bool acts_for(const struct step *step, const void *party)
{
    const struct call *call = step->call;

    for (unsigned i = 0; call && step_is_effect(step) && i < call->arguments->len; i++)
        if (value_trace(call_argument(call, i), value_is_same, party))
            return true;
    if (call)
        return step_is_effect(step) && value_trace(call->receiver, value_is_same, party);
    return step->kind == STEP_WRITE && (value_trace(step->place, value_is_same, party) ||
                                        value_trace(step->value, value_is_same, party));
}

static bool vets(const struct predicate *predicate, const void *party)
{
    return value_trace(predicate_affirms(predicate), value_is_same, party) &&
           !(predicate->right->taint & FROM_TX_ORIGIN);
}

static bool takes_account_of(const struct step *effect, const struct value *party)
{
    return party && barrier_of(effect, acts_for, vets, party);
}

/* The data is signed, or is held against what this contract has stored. */
static bool recognises(const struct predicate *predicate, const void *request)
{
    return predicate->relation <= UNEQUAL && predicate->left->kind != VALUE_REPLY &&
           predicate->left->kind != VALUE_SUCCESS &&
           (predicate->left->taint | predicate->right->taint) & (FROM_STATE | FROM_SIGNATURE) &&
           vets(predicate, request);
}

/* Some lenders call whichever recipient they are told to, and do not say who asked. */
static void check_request(struct audit *audit, const struct entry *entry)
{
    const struct value *request = entry_marked(entry, ROLE_CALLBACK, MARK_REQUEST);
    const struct step *effect = request ? open_effect(entry, ACCESS_PRIVILEGED) : NULL;

    if (!effect || !acts_for(effect, request) || guard_of(effect, recognises, request) ||
        guard_of(effect, expects_request, NULL))
        return;

    cJSON *finding =
        audit_report(audit, "unchecked-initiator", effect, step_entry_site(effect),
                     "%s never checks that this contract asked for the loan, so anyone can have "
                     "the trusted caller deliver one, with data of their own.",
                     entry->name);
    audit_evidence(finding, effect, "the contract acts on data that the attacker supplied");
}

static bool admits_messenger(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    const struct value *caller = value_plain(predicate->right);
    const struct node *type =
        caller->kind == VALUE_STATE
            ? contract_of_type(predicate->check->entry->contract->ast, caller->slot->type)
            : NULL;

    return predicate->relation == EQUAL && value_is_caller(predicate->left) && type &&
           contract_declares(type, ROLE_RELAYED_SENDER);
}

/* A bridge's messenger delivers anyone's message, and must be asked whose it is. */
static void check_messenger(struct audit *audit, const struct entry *entry)
{
    const struct step *gate =
        entry->end->gate ? guard_of(entry->end, admits_messenger, NULL) : NULL;
    const struct step *effect = gate ? open_effect(entry, ACCESS_PRIVILEGED) : NULL;

    if (!effect || entry->is_opaque || entry_calling(entry, ROLE_RELAYED_SENDER) ||
        step_is_earned(effect))
        return;

    cJSON *finding = audit_report(
        audit, "unchecked-initiator", effect, step_entry_site(effect),
        "%s never asks the bridge who sent the message, so anyone on the other chain can call it.",
        entry->name);
    audit_evidence(finding, gate, "the attacker's message passes, as the bridge delivers it");
    audit_evidence(finding, effect, "the contract acts on data that the attacker supplied");
}

void rule_open_callback(struct audit *audit, const struct entry *entry)
{
    /* Any token may call its hook, which is at fault only if it does not note which one did. */
    bool is_receiver = entry_is(entry, ROLE_RECEIVER_HOOK);

    if (!entry_is_callable(entry))
        return;
    check_messenger(audit, entry);
    if (!is_receiver && !entry_is(entry, ROLE_CALLBACK))
        return;

    const struct step *effect = open_effect(entry, ACCESS_ANYONE);
    const struct value *initiator = entry_marked(entry, ROLE_CALLBACK, MARK_INITIATOR);
    cJSON *finding = NULL;
    if (effect && is_receiver && takes_account_of(effect, entry_relies_on(entry, is_caller, NULL)))
        return;
    if (effect && (!is_receiver || effect->kind != STEP_WRITE || effect->place->count))
        finding = audit_report(audit, "open-callback", effect, step_entry_site(effect),
                               "%s does not check who calls it, so anyone can feed it made-up "
                               "arguments.",
                               entry->name);
    else if (initiator && (effect = open_effect(entry, ACCESS_PRIVILEGED)) &&
             !takes_account_of(effect, initiator) && !guard_of(effect, expects_request, NULL))
        finding =
            audit_report(audit, "unchecked-initiator", effect, step_entry_site(effect),
                         "%s never checks `%s`, so anyone can start a loan or a message that the "
                         "trusted caller delivers here, with data of the attacker's choice.",
                         entry->name, initiator->name);
    else
        check_request(audit, entry);
    audit_evidence(finding, effect, "the contract acts on data that the attacker supplied");
}
