/* An initializer goes to whoever calls it first. Behind a proxy that is the deployer, but on the
 * implementation itself no one does, unless its constructor has used it up. If the owner can then
 * destroy the implementation, every proxy dies with it. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/security/toll.h"

static bool destroys(const struct step *step)
{
    bool delegates = step->call && step->call->kind == CALL_DELEGATE &&
                     step->call->receiver->transitive_taint & FROM_ARGUMENT;

    return (step->kind == STEP_DESTROY || delegates) &&
           !guard_of(step, predicate_needs_proxy, NULL);
}

/* A constructor that stores an address is not meant for a proxy, whose deployer would call the
 * initializer in the same transaction. */
static bool is_deployed_plainly(const struct contract *contract)
{
    FOR_EACH_STEP (write, STEP_WRITE, (const struct entry *)contract->entries->pdata[0]) {
        const struct slot *slot = write->place->slot;

        if (slot->variable && !(slot->variable->traits & IS_IMMUTABLE) &&
            slot->writers > ACCESS_APPOINTED && type_is_address(slot->type) &&
            write->value->taint & FROM_SENDER)
            return true;
    }
    return false;
}

static void explain(cJSON *finding, const struct step *write, const struct step *prize)
{
    audit_evidence(finding, write->once, "whoever calls %s first passes this check",
                   write->entry->name);
    audit_evidence(finding, write, "that caller puts their own address in `%s`",
                   write->place->slot->name);
    audit_evidence(finding, prize, "they can then reach `%s`", step_text(prize));
}

void rule_open_initializer(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->access != ACCESS_ANYONE || !write->once || step_initializes_proxy(write))
            continue;

        const struct step *prize = write_appoints(write);
        if (!prize || step_is_earned(write))
            continue;

        bool is_fatal = destroys(prize);
        explain(audit_report(audit,
                             is_fatal                               ? "seizable-implementation"
                             : is_deployed_plainly(entry->contract) ? "open-setup"
                                                                    : "open-initializer",
                             write, step_entry_site(write),
                             "The first to call %s sets `%s`, which decides who may call %s. "
                             "Neither a check of the caller nor the constructor prevents it.",
                             entry->name, write->place->slot->name, prize->entry->name),
                write, prize);
        if (is_fatal)
            explain(
                audit_report(audit, "seizable-implementation", prize, NULL,
                             "`%s` can destroy the contract, and is guarded only by `%s`, which "
                             "the first to call %s sets.",
                             step_text(prize), write->place->slot->name, entry->name),
                write, prize);
        return;
    }
}
